// A word's senses: their chart, their list, its rules and its history.
import { make } from "../../report/templates/concordance.js";
import { button, chart, counted, field, figure, fill, hint, link, menu, row } from "./parts.js";

/** @typedef {import("./state.js").WordState} WordState */
/** @typedef {import("./state.js").Sense} Sense */

export const isRealSense = ({ id }) => /^\d+$/.test(id);

/** A row is made once and then updated, so that a redraw never takes away a name that is being typed.
 * @param {WordState} word @param {Sense} sense */
function senseRow(word, sense, follow) {
  const { id } = sense;
  let version = 0;
  const dot = make("i");
  dot.style.background = sense.colour;
  const name = make("input", { dir: "auto", title: "Type a new name, and press Enter", readOnly: !isRealSense(sense) });
  name.onchange = async () => {
    if (!(await word.edit("rename", { sense: id, name: name.value }))) name.value = sense.name;
  };
  const usages = link("", () => word.read(id === "not counted" ? { sense: id } : { sense: id, counted: "yes" }));
  const sources = make("span", { className: "hint" });
  const merge = button("Merge", () => word.edit("rename", { sense: id, name: target.value }), { hidden: true });
  const target = menu("", [], "", (value) => {
    merge.hidden = !value;
  });
  const split = button("Split", async () => {
    const question = `Checks do not say which part they meant, so this takes back ${counted(sense.checks, "check")} of “${sense.name}”. Split it?`;
    if (sense.checks && !confirm(question)) return;
    split.disabled = true; // until the senses have been drawn again
    split.disabled = Boolean(await word.edit("split", { sense: id, version, checks: sense.checks }));
  });
  const others = button("Follow", () => follow(id), { title: "Find other words with this meaning" });
  const earliest = make("input", {
    className: "year",
    placeholder: "not before",
    inputMode: "numeric",
    title: "Type the first year in which this sense can occur, and press Enter",
    hidden: !word.app.about.hasYears,
  });
  earliest.onchange = async () => {
    if (!/^-?\d{1,4}$/.test(earliest.value.trim())) return word.app.say(hint("Type a year, such as 1895."));
    const filters = { last_year: String(Number(earliest.value) - 1) };
    if (await word.edit("add_rule", { filters, sense: id, never: true })) earliest.value = "";
  };
  const labelThem = button("Label them", () =>
    word.goTo({ tab: "Read", order: "least certain", page: 0, filters: { sense: id } }),
  );
  const element = make(
    "li",
    {},
    make("div", {}, dot, name, usages, id === "unsorted" && labelThem),
    isRealSense(sense) && make("div", {}, sources, earliest, target, merge, split, others),
  );

  const update = (now) => {
    if (name.value === sense.name || document.activeElement !== name) name.value = now.name;
    sense = now;
    version = word.judged.version;
    usages.textContent = figure(sense.usages);
    sources.textContent = [sense.definition, sense.sources].filter(Boolean).join(" · ");
    const [chosen, names] = [target.value, word.choices.filter((other) => other.id !== id).map((other) => other.name)];
    target.replaceChildren(new Option("Merge into", ""), ...names.map((other) => new Option(other, other)));
    target.value = names.includes(chosen) ? chosen : "";
    merge.hidden = !target.value;
    split.disabled = false;
    name.ariaLabel = `Name of ${sense.name}`;
    earliest.ariaLabel = `First possible year of ${sense.name}`;
    usages.ariaLabel = `Read ${sense.name}`;
    target.ariaLabel = `Merge ${sense.name} into`;
    for (const control of [merge, split, others]) control.ariaLabel = `${control.textContent} ${sense.name}`;
  };
  return { element, update };
}

/** @param {WordState} word */
function senseList(word, follow) {
  const element = make("ul", { className: "plain sense-list" });
  const rows = new Map();
  const draw = () => {
    for (const [id, old] of rows) {
      if (word.senses.some((sense) => sense.id === id)) continue;
      old.element.remove();
      rows.delete(id);
    }
    for (const [place, sense] of word.senses.entries()) {
      if (!rows.has(sense.id)) {
        rows.set(sense.id, senseRow(word, sense, follow));
        element.insertBefore(rows.get(sense.id).element, element.children[place] ?? null);
      }
      rows.get(sense.id).update(sense);
    }
  };
  return { element, draw };
}

/** @param {WordState} word */
function ruleList(word, rules) {
  const item = ({ id, rule, usages, columns, filters }) => {
    const moves = columns.flatMap((column) => [
      link(`Use the column ${column}`, () => word.edit("move_rule", { id, column })),
      " or ",
    ]);
    const covered = usages ? link(counted(usages, "usage"), () => word.read(filters)) : "0 usages";
    return make(
      "li",
      {},
      `Rule: ${rule} (`,
      covered,
      "). ",
      moves,
      link("Remove", () => word.edit("remove_rule", { id })),
    );
  };
  return make("ul", { className: "plain rules" }, rules.map(item));
}

/** @param {WordState} word */
function definitionsForm(word) {
  const text = make("textarea", {
    rows: 3,
    cols: 56,
    placeholder: "river: the land beside a stream\nmoney: a firm that lends money",
  });
  const save = async () => {
    if (await word.edit("define", { text: text.value })) text.value = "";
  };
  const about = hint(
    "Until you have named or labelled a sense, these replace the ones that were found. Later they are added.",
  );
  return make(
    "details",
    {},
    make("summary", {}, "Type your own senses"),
    about,
    row(field("A name, a colon and a definition on each line", text), button("Sort into these", save)),
  );
}

/** @param {WordState} word */
function historyBar(word) {
  const [undo, redo] = [false, true].map((isRedo) => button("", () => word.undo(isRedo), { className: "history" }));
  const show = (control, label, what) =>
    Object.assign(control, { textContent: `${label} ${what}`.trim(), title: what, disabled: !what });
  word.addEventListener("history", () => {
    show(undo, "Undo", word.judged.undo);
    show(redo, "Redo", word.judged.redo);
  });
  return row(undo, redo);
}

/** @param {WordState} word */
export function sensesPanel(word, follow) {
  const [plot, below, sorting] = [make("div"), make("div"), make("div")];
  const list = senseList(word, follow);
  const sortAll = () =>
    fill(
      sorting,
      (onProgress) => word.ask("sort_all", {}, { shows: null, onProgress }),
      () => [],
    );
  const show = (answer) => {
    word.senses = answer.senses;
    word.classes = answer.classes;
    word.isAllSorted = answer.isAllSorted;
    list.draw();
    const sample = link(counted(answer.sorted, "usage"), () => word.read({ counted: "yes" }));
    const parts = [
      ...answer.remarks.map((remark) => hint(remark)),
      !answer.isAllSorted && hint("From a sample of ", sample, ". ", link("Sort them all", sortAll)),
      ruleList(word, answer.rules),
      answer.labelAccuracy && make("p", { className: answer.isSorterPoor ? "note" : "hint" }, answer.labelAccuracy),
    ];
    below.replaceChildren(...parts.filter(Boolean));
    return chart(answer.chart);
  };
  const refresh = async () => {
    const answer = await fill(plot, (onProgress) => word.ask("senses", {}, { onProgress }), show, { keep: true });
    if (answer) return true;
    word.senses = [];
    list.draw();
    below.replaceChildren();
    return false;
  };
  return {
    element: make(
      "div",
      { className: "senses" },
      plot,
      list.element,
      below,
      sorting,
      definitionsForm(word),
      historyBar(word),
    ),
    refresh,
  };
}
