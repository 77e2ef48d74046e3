// The tab in which a word's lines are filtered, read and labelled.
import { make } from "../../report/templates/concordance.js";
import { lineList } from "./lines.js";
import { button, counted, figure, fill, hint, link, menu, suggestionsFor } from "./parts.js";

/** @typedef {import("./state.js").WordState} WordState */

const KEYS =
  "Click a line for its passage. Keys: ↑ ↓ move, 1 to 9 label, 0 takes a label back, Enter opens, x ticks, c copies, u undoes.";
const ORDERS = ["date", "left word", "right word", "most typical", "least certain"];

/** The controls are made once, so that none is replaced while someone is typing in it.
 * @param {WordState} word */
function filterBar(word) {
  const { about } = word.app;
  const filter = (name, value) => {
    // A sense's count opens only the counted usages, and choosing another sense lifts that.
    const lifted = name === "sense" && { counted: "" };
    const filters = Object.entries({ ...word.view.filters, ...lifted, [name]: value }).filter(([, set]) => set);
    word.goTo({ page: 0, filters: Object.fromEntries(filters) });
  };
  const choice = (name, label, values) => [
    name,
    menu(label, [["", `any ${label}`], ...values], "", (value) => filter(name, value)),
  ];
  const typed = (name, label, type) => [
    name,
    make("input", {
      type,
      size: 26,
      ariaLabel: label,
      placeholder: label,
      onchange: ({ target }) => filter(name, target.value.trim()),
    }),
  ];
  /** @type {Record<string, any>} */
  const controls = Object.fromEntries([
    typed("near", "with this word or pattern", "search"),
    choice("sense", "sense", []),
    choice("word_class", "word class", []),
    choice("period", "period", about.periods),
    ...(about.hasYears ? [typed("first_year", "from year", "number"), typed("last_year", "to year", "number")] : []),
    ...Object.entries(about.columns).map(([name, values]) => choice(`column:${name}`, name, values)),
  ]);
  const orders = ORDERS.map((order) => [order, /^(most|least)/.test(order) ? `${order} first` : `by ${order}`]);
  const order = menu("order", orders, "date", (value) => word.goTo({ page: 0, order: value }));
  const clear = link("Clear the filters", () => word.goTo({ page: 0, filters: {} }));
  const offer = (select, options) =>
    select.replaceChildren(select.firstChild, ...options.map(([value, text]) => new Option(text, value)));
  let shown = {};
  const refresh = () => {
    const { filters } = word.view;
    offer(
      controls.sense,
      word.senses.map(({ id, name }) => [id, name]),
    );
    offer(
      controls.word_class,
      word.classes.map((name) => [name, name]),
    );
    for (const [name, control] of Object.entries(controls)) {
      // A box keeps what is being typed in it, until its filter changes.
      if (!control.matches("input:focus") || filters[name] !== shown[name]) control.value = filters[name] ?? "";
    }
    shown = filters;
    order.value = word.view.order;
    clear.hidden = !Object.keys(filters).length;
  };
  return { element: make("div", { className: "row filters" }, order, Object.values(controls), clear), refresh };
}

/** Gives a sense to the ticked lines, or to all that the filters leave, as labels or as a rule.
 * @param {WordState} word */
function bulkBar(word) {
  const name = make("input", { ariaLabel: "Sense for these lines", placeholder: "a sense, old or new", size: 22 });
  const senses = suggestionsFor(name);
  let shown = { total: 0, canBeRule: false, filters: {} };
  const apply = (action, args) => async () => {
    if (!name.value.trim()) return name.focus();
    if (await word.edit(action, { sense: name.value.trim(), ...args() })) word.ticked.clear();
  };
  const labelTicked = button(
    "",
    apply("label", () => ({ rows: [...word.ticked] })),
  );
  const labelAll = button(
    "",
    apply("label_all", () => ({ filters: shown.filters, total: shown.total })),
  );
  const title = "A rule takes the filters of words, years, periods and columns";
  const always = button(
    "Rule: always this sense",
    apply("add_rule", () => ({ filters: shown.filters, never: false })),
    { title },
  );
  const never = button(
    "Rule: never this sense",
    apply("add_rule", () => ({ filters: shown.filters, never: true })),
    { title },
  );
  const refresh = (now = shown) => {
    shown = now;
    senses.replaceChildren(...word.choices.map((sense) => new Option(sense.name)));
    Object.assign(labelTicked, { textContent: `Label the ${word.ticked.size} ticked`, hidden: !word.ticked.size });
    labelAll.textContent = `Label all ${figure(shown.total)}`;
    labelAll.disabled = !Object.keys(shown.filters).length || !shown.total;
    always.disabled = never.disabled = labelAll.disabled || !shown.canBeRule;
  };
  refresh();
  return {
    element: make("div", { className: "row filters" }, name, senses, labelTicked, labelAll, always, never),
    refresh,
  };
}

/** @param {WordState} word */
export function readingPanel(word) {
  const [pager, lines, filters, bulk] = [make("div"), lineList(word.app), filterBar(word), bulkBar(word)];
  // A checked usage keeps its answer from the check, so a click on it changes that answer.
  const onLabel = (usage, sense) =>
    word.edit(usage.decided_by === "check" ? "check" : "label", { rows: [usage.row], sense });
  const show = (answer) => {
    const { total, page, size, which } = answer;
    const pages = Math.max(1, Math.ceil(total / size));
    const turn = (label, to) =>
      button(label, () => word.goTo({ page: to }), { disabled: to < 0 || to >= pages, ariaLabel: label });
    const jump = make("input", { type: "number", min: 1, max: pages, value: page + 1, ariaLabel: "page" });
    jump.onchange = () => word.goTo({ page: Math.floor(jump.valueAsNumber - 1) || 0 });
    lines.show(answer.lines, { senses: word.choices, ticked: word.ticked, onTick: () => bulk.refresh(), onLabel });
    bulk.refresh(answer);
    // Lines outside the sample get their senses once the encoder has read them.
    const unread = answer.lines.filter((line) => line.sense === "").map(({ row }) => row);
    if (unread.length) word.ask("read", { rows: unread }, { shows: null }).then(refresh, () => {});
    const status = make("span", { role: "status" }, [counted(total, "usage"), ...which].join(", "));
    return make(
      "div",
      { className: "row pager" },
      status,
      turn("Previous", page - 1),
      jump,
      `of ${figure(pages)}`,
      turn("Next", page + 1),
    );
  };
  const refresh = async () => {
    const { order, page } = word.view;
    filters.refresh();
    if (await fill(pager, () => word.ask("lines", { filters: word.view.filters, order, page }), show, { keep: true }))
      return;
    if (!word.app.link.lost) lines.show([]); // without Python, the last lines can at least be read
    bulk.refresh({ total: 0, canBeRule: false, filters: {} });
  };
  return { element: make("div", {}, filters.element, bulk.element, pager, lines.element, hint(KEYS)), refresh };
}
