// Lines that can be read in context, ticked and labelled, by mouse or by keyboard.

const FIRST_REACH = 500; // characters of a passage on either side

function passageOf(app, usage) {
  const box = make("div", { className: "passage", onclick: (event) => event.stopPropagation() });
  const load = (reach) =>
    fill(
      box,
      () => app.ask("passage", { id: usage.id, length: [...usage.word].length, reach }, { slot: usage.id }),
      (text) => [make("p", { dir: "auto" }, markedSentence(text)), button("Wider", () => load(3 * reach)), copyButton({ ...text, source: usage.source })],
      { keep: true },
    );
  load(FIRST_REACH);
  return box;
}

// With `senses`, each line has a button for each. `onLabel` is told of every click, at once.
function lineList(app, usages, { senses = [], onLabel, ticked } = {}) {
  const line = (usage) => {
    const chips = senses.map(({ name, colour }, number) => {
      const chip = button(name, () => label(usage.label === name ? "" : name), { className: "chip", tabIndex: -1, title: `${name}: press ${number + 1}` });
      chip.style.setProperty("--sense", colour ?? "#555");
      return chip;
    });
    const mark = () =>
      chips.forEach((chip) => {
        chip.ariaPressed = chip.textContent === usage.label;
        chip.classList.toggle("sorted", !usage.label && chip.textContent === usage.sense);
      });
    const label = (sense) => {
      usage.label = sense;
      mark();
      onLabel(usage.row, sense);
    };
    const tick = ticked && make("input", { type: "checkbox", ariaLabel: "Tick this usage", tabIndex: -1, checked: ticked.has(usage.row) });
    if (tick) tick.onchange = () => ticked.toggle(usage.row);
    const element = usageLine(usage, [], tick, usage.word_class && make("span", {}, usage.word_class), make("span", { className: "chips" }, chips));
    const toggle = () => (element.querySelector(".passage")?.remove() ?? 0, (element.ariaExpanded = element.ariaExpanded !== "true") && element.append(passageOf(app, usage)));
    element.firstChild.onclick = () => getSelection().isCollapsed && toggle();
    element.onkeydown = (event) => {
      const next = () => element.nextElementSibling?.focus();
      const keys = {
        ...Object.fromEntries(senses.slice(0, 9).map(({ name }, number) => [number + 1, () => (label(name), next())])),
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
    mark();
    // A new sorting changes a line in place, so that no click or keystroke falls between two versions of it.
    const update = ({ sense }) => (Object.assign(usage, { sense }), mark());
    return Object.assign(element, { tabIndex: 0, usage, update, toggle });
  };
  return make("ol", { className: "usages" }, usages.map(line));
}

const KEYS = "Click a line for its passage. Keys: ↑ ↓ move, 1 to 9 label, 0 takes a label back, Enter opens, x ticks, c copies, u undoes.";

function concordancePanel(app, page) {
  const { about } = app;
  const view = { filters: {}, order: "date", page: 0 };
  const [controls, body] = [make("div", { className: "row filters" }), make("div")];
  const request = () => app.ask("lines", { query: page.query, ...view });

  const change = (values) => (Object.assign(view, { page: 0 }, values), load());
  const filter = (name, value) => change({ filters: Object.fromEntries(Object.entries({ ...view.filters, [name]: value }).filter(([, own]) => own)) });
  const showControls = () => {
    const choose = (name, label, values) => values.length > 0 && menu(label, [["", `any ${label}`], ...values], view.filters[name] ?? "", (value) => filter(name, value));
    const year = (name) => make("input", { type: "number", ariaLabel: `${name} year`, placeholder: `${name} year`, value: view.filters[name] ?? "", onchange: (event) => filter(name, event.target.value) });
    const orders = ["date", "left word", "right word", "most typical", "least certain"].map((own) => [own, `by ${own}`.replace(/by (most|least)(.*)/, "$1$2 first")]);
    const focused = controls.contains(document.activeElement) && document.activeElement.ariaLabel;
    const parts = [
      menu("order", orders, view.order, (order) => change({ order })),
      choose("sense", "sense", page.senses.map((own) => own.name)),
      choose("word_class", "word class", page.classes),
      choose("period", "period", about.periods),
      ...(about.hasYears ? [year("from"), year("to")] : []),
      ...Object.entries(about.columns).map(([name, values]) => choose(name, name, values)),
      Object.keys(view.filters).length > 0 && button("Clear the filters", () => change({ filters: {} }), { className: "link" }),
    ];
    controls.replaceChildren(...parts.filter(Boolean));
    [...controls.children].find((own) => focused && own.ariaLabel === focused)?.focus();
  };
  const show = ({ lines, total, page: number, size }) => {
    const pages = Math.max(1, Math.ceil(total / size));
    const turn = (label, to) => button(label, () => change({ page: to }), { disabled: to < 0 || to >= pages });
    const jump = make("input", { type: "number", min: 1, max: pages, value: number + 1, ariaLabel: "page", onchange: () => change({ page: jump.valueAsNumber - 1 || 0 }) });
    const isOfSample = ("sense" in view.filters || "word_class" in view.filters) && page.read < page.total;
    const status = make("span", { role: "status" }, counted(total, "usage"), isOfSample ? ", among those that were read" : "");
    const pager = make("div", { className: "row pager" }, status, turn("Previous", number - 1), jump, `of ${pages.toLocaleString("en")}`, turn("Next", number + 1));
    const list = lineList(app, lines, { senses: page.senses, ticked: page.ticked, onLabel: (row, sense) => page.edit("label", { rows: [row], sense }) });
    // Senses arrive while someone is reading, so their open passages and their place are kept.
    for (const old of body.querySelectorAll(".usage")) {
      const same = [...list.children].find((line) => line.usage.row === old.usage.row);
      if (old.ariaExpanded === "true") same?.toggle();
      if (old === document.activeElement) queueMicrotask(() => same?.focus({ preventScroll: true }));
    }
    return [pager, list, hint(KEYS)];
  };
  const load = () => (showControls(), fill(body, request, show, { keep: true }));
  const update = async () => {
    const { lines } = await app.ask("lines", { query: page.query, ...view }, { slot: "update" });
    for (const line of body.querySelectorAll(".usage")) line.update(lines.find((own) => own.row === line.usage.row) ?? line.usage);
  };
  return { element: make("div", {}, controls, body), view, load, update, change };
}

function checkingPanel(app, page) {
  const [verdict, body] = [make("div", { className: "verdict", role: "status" }), make("div")];
  const reader = make("input", { placeholder: "their name", size: 16 });
  const request = (name, slot) => (onProgress) => app.ask("checks", { query: page.query, reader: name }, { onProgress, slot });
  const sum = (answer) => [make("p", {}, answer.accuracy), answer.agreement && make("p", {}, answer.agreement), answer.sheet && hint(`Send them ${answer.sheet}, and put it back there when it is filled in.`)];
  const refresh = (name = "") => fill(verdict, request(name, "accuracy"), sum, { keep: true });
  const onLabel = (row, sense) => page.edit("check", { rows: [row], sense }).then(() => refresh());
  const show = (answer) => {
    verdict.replaceChildren(...sum(answer).filter(Boolean));
    const senses = answer.senses.map((name) => page.senses.find((own) => own.name === name) ?? { name });
    return lineList(app, answer.lines, { senses, onLabel });
  };
  fill(body, request("", "checks"), (answer) => show({ ...answer, notes: answer.notes.splice(0) })).then(() => {
    [...body.querySelectorAll(".usage")].find((line) => !line.usage.label)?.focus({ preventScroll: true });
    page.loadSenses();
  });
  const invite = make("div", { className: "row" }, field("A second reader", reader), button("Make their sheet", () => reader.value.trim() && refresh(reader.value.trim())));
  return make("div", {}, hint("These usages were drawn at random. Answer them from the top, and skip none. Only this tells how accurate the sorting is."), verdict, invite, body);
}
