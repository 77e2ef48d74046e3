// The tabs beside the concordance. Each has an `element`, and a `refresh` for when it is shown.

const CHARTED_WORDS = 6;

function similarPanel(app, page) {
  const [starts, choices, body] = [row(), make("div"), make("div")];
  let words = [];
  const showUsages = (filters = {}) => {
    const request = () => app.ask("similar_lines", { query: page.query, words, filters });
    fill(body, request, (answer) => [chart(answer.chart), lineList(app, answer.lines)], { keep: true });
  };
  const choice = ([word, total]) => {
    const tick = make("input", { type: "checkbox", checked: words.includes(word) });
    tick.onchange = () => {
      words = tick.checked ? [...words, word] : words.filter((other) => other !== word);
      showUsages();
    };
    return make("label", { className: "inline" }, tick, ` ${word} `, make("span", { className: "hint" }, `about ${total.toLocaleString("en")}`));
  };
  const show = (answer) => {
    words = answer.words.slice(0, CHARTED_WORDS).map(([word]) => word);
    showUsages();
    return [row(answer.words.map(choice)), hint("The numbers of other words are estimated from samples. Click a point to read its usages.")];
  };
  const follow = (sense, rows = []) => {
    body.replaceChildren();
    fill(choices, (onProgress) => app.ask("similar", { query: page.query, sense, rows }, { onProgress }), show);
  };
  const refresh = () => {
    const senses = page.senses.filter(isRealSense).map(({ id, name }) => button(name, () => follow(id)));
    const ticked = page.ticked.size ? [button(`the ${counted(page.ticked.size, "ticked usage")}`, () => follow("", [...page.ticked]))] : [];
    starts.replaceChildren("Which other words carried the meaning of", ...senses, ...ticked);
  };
  return { element: make("div", {}, starts, choices, body), refresh, follow, showUsages };
}

function groupsPanel(app, page) {
  const columns = Object.keys(app.about.columns);
  if (!columns.length) return { element: hint("These texts have no column, such as an author, by which to group them."), refresh() {} };
  const body = make("div");
  let [column, pair] = [columns[0], []];
  const show = (answer) => {
    pair = answer.pair;
    const side = (label, number) => field(label, menu(label, answer.names, pair[number], (name) => ((pair[number] = name), refresh())));
    return [
      row(side("Compare", 0), side("With", 1)),
      make("p", { className: "gap" }, answer.gap),
      make("div", { className: "columns" }, answer.charts.map(chart)),
      hint("The 95% intervals of the rates allow for differences between authors."),
      make("div", { className: "tall" }, table(answer.table)),
    ];
  };
  const refresh = () => fill(body, () => app.ask("groups", { query: page.query, column, pair }), show, { keep: true });
  const chooser = menu("Group by", columns, column, (name) => (([column, pair] = [name, []]), refresh()));
  return { element: make("div", {}, row(field("Group by", chooser)), body), refresh };
}

function checkingPanel(app, page) {
  const [verdict, body] = [make("div", { className: "verdict", role: "status" }), make("div")];
  const onLabel = (row, sense) => page.edit("check", { rows: [row], sense });
  const show = (answer) => {
    const senses = [...page.choices(), { id: answer.cannotTell, name: answer.cannotTell }];
    const isNew = !body.firstChild;
    showLines(app, body, answer.lines, { senses, onLabel });
    if (isNew) [...body.querySelectorAll(".usage")].find((line) => !line.usage.label)?.focus({ preventScroll: true });
    if (!page.isAllSorted) page.loadSenses();
    const sheet = answer.sheet && hint(`Send them ${answer.sheet}, and put it back there when it is filled in.`);
    const remove = (reader) => confirm(`Take back all answers of ${reader}, for every word?`) && app.notices.settle("remove_reader", { reader });
    const readers = answer.readers.map(([reader, answers]) => hint(`${reader}: ${counted(answers, "answer")}. `, button("Remove", () => remove(reader), { className: "link", ariaLabel: `Remove the reader ${reader}` })));
    return [make("p", {}, answer.accuracy), answer.agreement && make("p", {}, answer.agreement), readers, sheet];
  };
  const refresh = (reader = "") => fill(verdict, (onProgress) => app.ask("checks", { query: page.query, reader }, { onProgress }), show, { keep: true });
  const name = make("input", { placeholder: "their name", size: 16 });
  const invite = row(field("A second reader", name), button("Make their sheet", () => refresh(name.value.trim())));
  const about = hint("These usages were drawn at random. Answer them from the top, and skip none. Only this tells how accurate the sorting is.");
  return { element: make("div", {}, about, verdict, invite, body), refresh };
}

function savingPanel(app, page) {
  const [choices, said] = [make("div"), make("div", { role: "status" })];
  const download = ({ name, path, content }) => {
    const bytes = Uint8Array.from(atob(content), (character) => character.charCodeAt(0));
    make("a", { href: URL.createObjectURL(new Blob([bytes])), download: name }).click();
    return hint(`Saved as ${path}.`);
  };
  const save = (label, what, ariaLabel = label) => {
    const { filters, order } = page.view;
    const request = (onProgress) => app.ask("save", { what, query: page.query, filters, order, rows: [...page.ticked] }, { onProgress });
    return button(label, () => fill(said, request, download), { ariaLabel });
  };
  const formats = (what) => ["pdf", "svg", "png"].map((kind) => save(kind.toUpperCase(), `${what}.${kind}`, `${what} as ${kind}`));
  const line = (label, ...parts) => row(make("b", {}, label), ...parts);
  const refresh = () => {
    const quotations = page.ticked.size ? "The ticked quotations" : "First and typical quotations";
    choices.replaceChildren(
      line("The senses, at print size", formats("senses"), save("Their numbers", "shares")),
      app.about.hasYears ? line("The frequency, at print size", formats("frequency")) : "",
      line("The usages, as they are filtered", save("Spreadsheet", "table")),
      line(quotations, save("Word file", "quotations"), hint("It ends with a methods paragraph.")),
      line("The pinned words", save("Report", "report"), hint(app.about.pinned.join(", ") || "None is pinned yet.")),
    );
  };
  return { element: make("div", { className: "saving" }, choices, said), refresh };
}
