// One word's page: its frequency, senses and collocates, over the panels in which it is read.

function similarPanel(app, page, from) {
  const [choices, body] = [make("div"), make("div")];
  let words = [];
  const load = (filters = {}) => fill(body, () => app.ask("similar_lines", { words, filters }), ({ chart: markup, lines }) => [chart(markup), lineList(app, lines)], { keep: true });
  const choice = ([word, total]) => {
    const tick = make("input", { type: "checkbox", checked: words.includes(word) });
    tick.onchange = () => ((words = tick.checked ? [...words, word] : words.filter((own) => own !== word)), load());
    return make("label", { className: "inline" }, tick, ` ${word} `, make("span", { className: "hint" }, `about ${total.toLocaleString("en")}`));
  };
  const show = (answer) => {
    words = answer.words.slice(0, answer.charted).map(([word]) => word);
    load();
    const part = answer.share < 0.99 && hint(`${Math.round(100 * answer.share)}% of the vocabulary has been read so far, so words may be missing, and unrelated ones listed in their place.`);
    return [make("div", { className: "row" }, answer.words.map(choice)), part, hint("The numbers are estimated from samples. Click a point to read its usages.")];
  };
  const follow = (sense, rows = []) => {
    body.replaceChildren();
    fill(choices, (onProgress) => app.ask("similar", { query: page.query, sense, rows }, { onProgress }), show);
  };
  const starts = page.senses.filter((own) => own.name !== "other").map(({ name }) => button(name, () => follow(name)));
  const fromTicked = page.ticked.size > 0 && button(`the ${counted(page.ticked.size, "ticked usage")}`, () => follow("", [...page.ticked]));
  if (from) follow(from);
  const element = make("div", {}, make("div", { className: "row" }, "Which other words carried the meaning of", starts, fromTicked), choices, body);
  return Object.assign(element, { showUsages: load });
}

function groupsPanel(app, page) {
  const columns = Object.keys(app.about.columns);
  if (!columns.length) return hint("These texts have no column, such as an author, by which to group them.");
  const body = make("div");
  const show = ({ charts, table: rows }) => [make("div", { className: "columns" }, charts.map(chart)), make("div", { className: "tall" }, table(rows))];
  const load = (column) => fill(body, () => app.ask("groups", { query: page.query, column }), show);
  load(columns[0]);
  return make("div", {}, make("div", { className: "row" }, field("Group by", menu("Group by", columns, columns[0], load)), hint("The charts show the groups that use it most. Findings compares groups in all words.")), body);
}

function savingPanel(app, page, concordance) {
  const said = make("div", { role: "status" });
  const download = ({ name, path, buffers }) => {
    make("a", { href: URL.createObjectURL(new Blob(buffers)), download: name }).click();
    return hint(`Saved as ${path}.`);
  };
  const { filters, order } = concordance.view;
  const save = (label, what, name = label) =>
    button(label, () => fill(said, (onProgress) => app.ask("save", { what, query: page.query, filters, order, rows: [...page.ticked] }, { onProgress }), download), { ariaLabel: name });
  const formats = (what) => ["pdf", "svg", "png"].map((kind) => save(kind.toUpperCase(), `${what}.${kind}`, `${what} as ${kind}`));
  const row = (label, ...parts) => make("div", { className: "row" }, make("b", {}, label), ...parts);
  return make(
    "div",
    { className: "saving" },
    row("The senses, at print size", formats("senses"), save("Their numbers", "shares")),
    app.about.hasYears && row("The frequency, at print size", formats("frequency")),
    row("The usages, as they are filtered", save("Spreadsheet", "table")),
    row(page.ticked.size ? "The ticked quotations" : "First and typical quotations", save("Word file", "quotations"), hint("It ends with a methods paragraph.")),
    row("The pinned words", save("Report", "report"), hint(app.about.pinned.join(", ") || "None is pinned yet.")),
    said,
  );
}

function senseRow(page, { name, colour, usages }, showSimilar) {
  const box = make("input", { defaultValue: name, ariaLabel: `Name of ${name}`, title: "Type a new name, and press Enter", readOnly: name === "other" });
  box.onchange = () => {
    box.defaultValue = box.value;
    page.edit("rename", { old: name, new: box.value });
  };
  const others = page.senses.map((own) => own.name).filter((own) => own !== name);
  const dot = make("i");
  dot.style.background = colour;
  const actions = name !== "other" && [
    menu(`Merge ${name} into`, [["", "Merge"], ...others], "", (other) => page.edit("rename", { old: name, new: other })),
    button("Split", () => page.edit("split", { sense: name }), { ariaLabel: `Split ${name}` }),
    button("Follow", () => showSimilar(name), { ariaLabel: `Follow ${name}`, title: "Find other words with this meaning" }),
  ];
  return make("li", {}, dot, box, make("span", { className: "hint" }, usages.toLocaleString("en")), actions || []);
}

function wordPage(app, query) {
  const { ask } = app;
  const page = { query, senses: [], classes: [], read: 0, total: 0, ticked: new Set() };
  const [frequency, senses, collocates] = ["frequency", "senses", "collocates"].map((className) => make("div", { className }));
  const concordance = concordancePanel(app, page);
  const panels = tabs("Ways to study it", {
    Read: () => concordance.element,
    "Other words": (from) => similarPanel(app, page, from),
    Groups: () => groupsPanel(app, page),
    Check: () => checkingPanel(app, page),
    Save: () => savingPanel(app, page, concordance),
  });
  const showPanel = (name, ...args) => (panels.choose(name, ...args), panels.bar.scrollIntoView({ block: "start", behavior: "smooth" }));

  const newSense = make("input", { ariaLabel: "New sense for the ticked usages", placeholder: "Tick usages, then name a new sense", size: 32, disabled: true });
  newSense.onchange = () => {
    page.edit("label", { rows: [...page.ticked], sense: newSense.value }, { reloads: true });
    page.ticked.clear();
    Object.assign(newSense, { value: "", disabled: true });
  };
  page.ticked.toggle = (row) => (page.ticked.delete(row) || page.ticked.add(row), (newSense.disabled = !page.ticked.size));

  const showSenses = (answer) => {
    const isSame = JSON.stringify([answer.senses.map((own) => own.name), answer.read]) === JSON.stringify([page.senses.map((own) => own.name), page.read]);
    Object.assign(page, { senses: answer.senses, classes: answer.classes, read: answer.read });
    if (!answer.senses.some((own) => own.name === concordance.view.filters.sense)) delete concordance.view.filters.sense;
    isSame && !page.isStale ? concordance.update() : concordance.load();
    page.isStale = false;
    const rest = answer.read < page.total && hint(`From a sample of ${counted(answer.read, "usage")}. `, !answer.goesOn && button("Read them all", () => page.loadSenses(true), { className: "link" }));
    const rows = answer.senses.map((own) => senseRow(page, own, (from) => showPanel("Other words", from)));
    return [chart(answer.chart), make("ul", { className: "plain sense-list" }, rows), make("div", { className: "row" }, newSense, button("Undo", page.undo), rest)];
  };
  const isTyping = () => [...senses.querySelectorAll("input:focus")].some((box) => box.value !== box.defaultValue);
  let sensesAsked = 0;
  page.loadSenses = async (everything = false) => {
    const turn = ++sensesAsked;
    const request = async (onProgress) => {
      const answer = await ask("senses", { query, everything }, { onProgress });
      // A redraw would take away a name that is being typed. A newer answer replaces this one.
      while (isTyping() || turn < sensesAsked) await new Promise((go) => turn === sensesAsked && setTimeout(go, 200));
      return answer;
    };
    const answer = await fill(senses, request, showSenses, { keep: page.senses.length > 0 });
    if (answer?.goesOn && !everything) page.loadSenses(true);
  };
  // Every edit has a slot of its own, so that none is ever dropped.
  page.edit = (action, args, { reloads = false } = {}) =>
    ask(action, { query, ...args }, { slot: null })
      .then(() => (page.isStale ||= reloads), (error) => (app.say(problem(error)), (page.isStale = true)))
      .then(() => app.page === page && void page.loadSenses());
  page.undo = () =>
    ask("undo", {}, { slot: null }).then(
      ({ what, endsChecking }) => {
        app.say(hint(`Undid ${what}.`));
        page.isStale = true;
        // Check would draw the sample again, and earlier steps could never be reached.
        if (endsChecking && panels.chosen() === "Check") panels.choose("Read");
        panels.chosen() === "Check" ? panels.choose("Check") : page.loadSenses();
      },
      (error) => app.say(problem(error)),
    );

  const beside = make("input", { ariaLabel: "Add words to the chart", placeholder: "Add words to the chart, with commas", size: 34 });
  const plot = make("div");
  let ownChart = "";
  beside.onchange = () => {
    const queries = [query, ...beside.value.split(",").map((own) => own.trim()).filter(Boolean)];
    fill(plot, () => (queries.length > 1 ? ask("compare", { queries }) : { chart: ownChart }), (answer) => chart(answer.chart));
  };
  const pin = button("Pin", async () => showPin((app.about.pinned = (await ask("pin", { query, is_pinned: pin.ariaPressed !== "true" })).pinned)), { title: "Keep it for the report" });
  const showPin = (pinned) => Object.assign(pin, { ariaPressed: pinned.includes(query), textContent: pinned.includes(query) ? "Pinned" : "Pin" });
  const showCollocates = ({ periods }) =>
    make("dl", {}, periods.map(([period, words]) => make("div", {}, make("dt", {}, period), make("dd", {}, words.length ? words.map((word) => button(word, () => app.lookUp(word), { className: "link" })) : "too few usages"))));

  const show = (answer) => {
    if (!answer.total) {
      const nearest = answer.nearest.map((word) => button(word, () => app.lookUp(word)));
      return make("section", { className: "panel" }, make("h2", {}, `“${query}” is not in these texts`), nearest.length > 0 && make("div", { className: "row" }, "The nearest forms are", nearest));
    }
    page.total = answer.total;
    plot.replaceChildren(chart((ownChart = answer.chart)));
    frequency.replaceChildren(plot, beside);
    showPin(app.about.pinned);
    panels.choose("Read");
    concordance.load();
    fill(collocates, () => ask("collocates", { query }), showCollocates);
    page.loadSenses();
    const part = (title, ...children) => make("section", { className: "panel" }, make("h3", {}, title), ...children);
    return [
      make("div", { className: "row title" }, make("h2", { dir: "auto" }, query), hint(`${counted(answer.total, "occurrence")} in ${counted(answer.documents, "document")}`), pin),
      make("div", { className: "columns" }, part("How often", frequency, make("h3", {}, "Found near"), collocates), part("In which senses", senses)),
      make("section", { className: "panel" }, panels.bar, panels.panel),
    ];
  };
  page.showUsages = ({ word, ...filters }) => {
    if (filters.similar) return panels.panel.firstChild.showUsages(filters);
    if (word !== query && app.page.query.split("/")[0] !== word) return app.lookUp(word, filters);
    showPanel("Read");
    concordance.change({ filters });
  };
  page.element = make("div", { className: "word" });
  ask.forget("senses", "lines", "update", "collocates", "similar", "similar_lines", "checks", "accuracy", "groups", "compare");
  page.load = (filters = {}) => ((concordance.view.filters = filters), fill(page.element, () => ask("word", { query }), show));
  return page;
}
