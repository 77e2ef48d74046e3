// Lines that can be read in context, ticked and labelled, by mouse or by keyboard.

const FIRST_REACH = 500; // characters of a passage on either side

function passageOf(app, { document, place, word, source }) {
  const box = make("div", { className: "passage", onclick: (event) => event.stopPropagation() });
  const load = (reach) =>
    fill(
      box,
      () => app.ask("passage", { document, start: place, end: place + [...word].length, reach }, { slot: `${document}:${place}` }),
      (text) => [make("p", { dir: "auto" }, markedSentence(text)), button("Wider", () => load(3 * reach)), copyButton({ ...text, source })],
      { keep: true },
    );
  load(FIRST_REACH);
  return box;
}

// With `senses`, a line has a button for each. It shows a label only once `onLabel` has saved it.
function labelledLine(app, usage, { senses = [], onLabel, ticked, onTick }) {
  const keyOf = ({ id }) => (/^[1-9]$/.test(id) ? id : { other: "o", "cannot tell": "?" }[id]);
  const chips = senses.map((sense) => {
    const title = sense.name + (keyOf(sense) ? `: press ${keyOf(sense)}` : "");
    const chip = button(sense.name, () => label(usage.label === sense.id ? "" : sense.id), { className: "chip", tabIndex: -1, title, value: sense.id });
    chip.style.setProperty("--sense", sense.colour ?? "#555");
    return chip;
  });
  const how = make("span");
  const update = (values) => {
    Object.assign(usage, values);
    how.textContent = usage.sense === "unsorted" ? "unsorted" : ({ rule: "by a rule", assistant: "by the assistant", check: "checked" }[usage.decided_by] ?? "");
    for (const chip of chips) {
      chip.ariaPressed = chip.value === usage.label;
      chip.classList.toggle("sorted", !usage.label && chip.value === usage.sense);
    }
  };
  const label = async (id) => {
    element.ariaBusy = "true";
    if (await onLabel(usage.row, id, usage)) update({ label: id });
    element.ariaBusy = "false";
  };
  const tick = ticked && make("input", { type: "checkbox", ariaLabel: "Tick this usage", tabIndex: -1, checked: ticked.has(usage.row) });
  if (tick) tick.onchange = () => (tick.checked ? ticked.add(usage.row) : ticked.delete(usage.row), onTick());
  const element = usageLine(usage, "", tick, make("span", {}, usage.word_class), how, make("span", { className: "chips" }, chips));
  const toggle = () => {
    const open = element.querySelector(".passage");
    open ? open.remove() : usage.document && element.append(passageOf(app, usage));
  };
  element.firstChild.onclick = () => getSelection().isCollapsed && toggle();
  element.onkeydown = (event) => {
    const next = () => element.nextElementSibling?.focus();
    const keys = {
      ...Object.fromEntries(senses.map((sense) => [keyOf(sense), () => (label(sense.id), next())])),
      0: () => senses.length && label(""),
      ArrowDown: next,
      ArrowUp: () => element.previousElementSibling?.focus(),
      Enter: toggle,
      x: () => tick && tick.click(),
      c: () => element.querySelector(".copy").click(),
    };
    if (event.target !== element || event.ctrlKey || event.metaKey || event.altKey || !keys[event.key]) return;
    event.preventDefault();
    keys[event.key]();
  };
  update({});
  return Object.assign(element, { tabIndex: 0, usage, update, toggle });
}

const lineList = (app, usages, options = {}) => make("ol", { className: "usages" }, usages.map((usage) => labelledLine(app, usage, options)));

// The same lines change in place, so that no click or keystroke falls between two versions of them.
function showLines(app, box, usages, options) {
  const layout = JSON.stringify([usages.map(({ row }) => row), options.senses.map(({ id, name }) => [id, name])]);
  const old = [...box.querySelectorAll(".usage")];
  if (box.layout === layout) return old.forEach((line, number) => line.ariaBusy !== "true" && line.update(usages[number]));
  const list = lineList(app, usages, options);
  const same = (line) => [...list.children].find(({ usage }) => usage.row === line?.usage.row);
  const focused = same(old.find((line) => line === document.activeElement));
  for (const line of old) if (line.querySelector(".passage")) same(line)?.toggle();
  Object.assign(box, { layout }).replaceChildren(list);
  focused?.focus({ preventScroll: true });
}

const KEYS = "Click a line for its passage. Keys: ↑ ↓ move, 1 to 9 label, 0 takes a label back, Enter opens, x ticks, c copies, u undoes.";
const ORDERS = ["date", "left word", "right word", "most typical", "least certain"];

// The controls are made once, so that none is replaced while someone is typing in it.
function filterBar(app, page, change) {
  const { about } = app;
  const filter = (name, value) => change({ filters: Object.fromEntries(Object.entries({ ...page.view.filters, [name]: value }).filter(([, set]) => set)) });
  const choice = (name, label, values) => [name, menu(label, [["", `any ${label}`], ...values], "", (value) => filter(name, value))];
  const typed = (name, label, type) => [name, make("input", { type, size: 26, ariaLabel: label, placeholder: label, onchange: ({ target }) => filter(name, target.value.trim()) })];
  const controls = Object.fromEntries([
    typed("near", "with this word or pattern", "search"),
    choice("sense", "sense", []),
    choice("word_class", "word class", []),
    choice("period", "period", about.periods),
    ...(about.hasYears ? [typed("first_year", "from year", "number"), typed("last_year", "to year", "number")] : []),
    ...Object.entries(about.columns).map(([name, values]) => choice(`column:${name}`, name, values)),
  ]);
  const orders = ORDERS.map((order) => [order, /^(most|least)/.test(order) ? `${order} first` : `by ${order}`]);
  const order = menu("order", orders, "date", (value) => change({ order: value }));
  const clear = button("", () => change({ filters: {} }), { className: "link" });
  const offer = (select, options) => select.replaceChildren(select.firstChild, ...options.map(([value, text]) => new Option(text, value)));
  const refresh = () => {
    const { filters } = page.view;
    offer(controls.sense, page.senses.map(({ id, name }) => [id, name]));
    offer(controls.word_class, page.classes.map((name) => [name, name]));
    for (const [name, control] of Object.entries(controls)) {
      if (!control.matches("input:focus")) control.value = filters[name] ?? "";
    }
    order.value = page.view.order;
    clear.hidden = !Object.keys(filters).length;
    clear.textContent = `Clear the filters${filters.form ? ` (written “${filters.form}”)` : ""}`;
  };
  return { element: make("div", { className: "row filters" }, order, Object.values(controls), clear), refresh };
}

// Gives a sense to the ticked lines, or to all that the filters leave, as labels or as a rule.
function bulkBar(page, untick) {
  const senses = make("datalist", { id: `senses-${Math.random()}` });
  const name = make("input", { ariaLabel: "Sense for these lines", placeholder: "a sense, old or new", size: 22 });
  name.setAttribute("list", senses.id);
  const apply = (action, args) => async () => {
    if (!name.value.trim()) return name.focus();
    if (await page.edit(action, { sense: name.value.trim(), filters: page.view.filters, ...args() })) untick();
  };
  const labelTicked = button("", apply("label", () => ({ rows: [...page.ticked], filters: undefined })));
  const labelAll = button("", apply("label_all", () => ({})));
  const always = button("Rule: always this sense", apply("add_rule", () => ({ never: false })));
  const never = button("Rule: never this sense", apply("add_rule", () => ({ never: true })));
  let total = 0;
  const refresh = (shown = total) => {
    total = shown;
    const filters = Object.keys(page.view.filters);
    senses.replaceChildren(...page.choices().map((sense) => new Option(sense.name)));
    Object.assign(labelTicked, { textContent: `Label the ${page.ticked.size} ticked`, hidden: !page.ticked.size });
    Object.assign(labelAll, { textContent: `Label all ${total.toLocaleString("en")}`, disabled: !filters.length || !total });
    always.disabled = never.disabled = labelAll.disabled || filters.includes("sense") || filters.includes("word_class");
    always.title = never.title = "A rule takes the filters above, except those of sense and word class";
  };
  return { element: make("div", { className: "row filters" }, name, senses, labelTicked, labelAll, always, never), refresh };
}

function concordancePanel(app, page) {
  const [pager, body] = [make("div"), make("div")];
  const change = (values) => {
    Object.assign(page.view, { page: 0 }, values);
    app.remember();
    refresh();
  };
  const filters = filterBar(app, page, change);
  const bulk = bulkBar(page, () => {
    page.ticked.clear();
    for (const tick of body.querySelectorAll("input")) tick.checked = false;
  });
  // A checked usage keeps its answer from the check, so a click on it changes that answer.
  const onLabel = (row, sense, usage) => page.edit(usage.decided_by === "check" ? "check" : "label", { rows: [row], sense });
  const show = ({ lines, total, page: number, size }) => {
    const pages = Math.max(1, Math.ceil(total / size));
    const turn = (label, to) => button(label, () => change({ page: to }), { disabled: to < 0 || to >= pages });
    const jump = make("input", { type: "number", min: 1, max: pages, value: number + 1, ariaLabel: "page" });
    jump.onchange = () => change({ page: jump.valueAsNumber - 1 || 0 });
    const isOfSample = ["sense", "word_class"].some((name) => name in page.view.filters) && !page.isAllSorted;
    const status = make("span", { role: "status" }, counted(total, "usage"), isOfSample && ", among those that were sorted");
    showLines(app, body, lines, { senses: page.choices(), ticked: page.ticked, onTick: () => bulk.refresh(), onLabel });
    bulk.refresh(total);
    // Lines outside the sample get their senses once the encoder has read them.
    const unread = lines.filter((line) => line.sense === "").map(({ row }) => row);
    if (unread.length) app.ask("read", { query: page.query, rows: unread }).then(refresh, () => {});
    return make("div", { className: "row pager" }, status, turn("Previous", number - 1), jump, `of ${pages.toLocaleString("en")}`, turn("Next", number + 1));
  };
  const refresh = () => {
    filters.refresh();
    fill(pager, () => app.ask("lines", { query: page.query, ...page.view }), show, { keep: true });
  };
  return { element: make("div", {}, filters.element, bulk.element, pager, body, hint(KEYS)), refresh };
}
