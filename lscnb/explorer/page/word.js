// One word's page: its frequency, verdict, senses and collocates, over the tabs in which it is read.

function formList(app, page, { forms, moreForms, related }) {
  const form = ([written, usages, isCounted]) => {
    const tick = make("input", { type: "checkbox", checked: isCounted, ariaLabel: `Count ${written}` });
    tick.onchange = () => page.edit("count_form", { form: written, is_counted: tick.checked });
    const read = button(written, () => page.showUsages({ form: written }), { className: "link" });
    return make("span", {}, tick, " ", read, ` ${usages.toLocaleString("en")}`);
  };
  const others = related.map((word) => button(word, () => app.lookUp(`${page.query}|"${word}"`), { className: "link", title: "Add it to the search" }));
  return [forms.map(form), moreForms > 0 && `and ${counted(moreForms, "rarer form")}`, others.length > 0 && ["Not counted:", ...others]];
}

function collocateList(app, { periods }) {
  const link = ([word, together]) => button(`${word} ${together}`, () => app.page.showUsages({ near: word }), { className: "link" });
  const period = ([name, words]) => make("div", {}, make("dt", {}, name), make("dd", {}, words.length ? words.map(link) : "too few usages"));
  return make("dl", {}, periods.map(period));
}

function pinButton(app, query) {
  const show = () => {
    const isPinned = app.about.pinned.includes(query);
    Object.assign(pin, { ariaPressed: isPinned, textContent: isPinned ? "Pinned" : "Pin" });
  };
  const toggle = async () => {
    app.about.pinned = (await app.ask.edit("pin", { query, is_pinned: pin.ariaPressed !== "true" })).pinned;
    show();
  };
  const pin = button("Pin", () => toggle().catch((error) => app.say(problem(error))), { title: "Keep it for the report" });
  show();
  return pin;
}

function wordPage(app, query, place) {
  const { ask } = app;
  const page = { query, senses: [], classes: [], isAllSorted: false, total: 0, ticked: new Set(), tab: "Read" };
  page.view = { filters: {}, order: "date", page: 0 };
  page.choices = () => page.senses.filter(({ id }) => id !== "unsorted");
  page.element = make("div", { className: "word" });
  const box = (className) => make("div", { className });
  const [plot, senses, collocates, verdict, forms] = ["plot", "senses", "collocates", "word-verdict", "row forms"].map(box);
  const size = hint();
  const unplaced = make("div");
  page.say = (text) => app.say(hint(text));

  const panels = {
    Read: concordancePanel(app, page),
    Assistant: assistantPanel(app, { word: query, onRead: () => page.loadSenses() }),
    "Other words": similarPanel(app, page),
    Groups: groupsPanel(app, page),
    Check: checkingPanel(app, page),
    Save: savingPanel(app, page),
  };
  const open = ([name, panel]) => [name, () => ((page.tab = name), page.total && panel.refresh(), panel.element)];
  const tabBar = tabs("Ways to study it", Object.fromEntries(Object.entries(panels).map(open)), () => app.page === page && app.remember());
  const scrollToTabs = () => tabBar.bar.scrollIntoView({ block: "start", behavior: "smooth" });
  page.goTo = ({ tab = "Read", order = "date", filters = {} }) => {
    Object.assign(page.view, { order, filters, page: 0 });
    tabBar.choose(tab in panels ? tab : "Read");
  };
  page.showUsages = ({ word = query, ...filters }) => {
    if (filters.similar) return panels["Other words"].showUsages(filters);
    if (word !== query) return app.lookUp(word, { filters });
    page.goTo({ filters });
    scrollToTabs();
  };
  page.follow = (sense) => {
    tabBar.choose("Other words");
    panels["Other words"].follow(sense);
    scrollToTabs();
  };

  const showVerdict = ({ summary, moves, details, verdict: kind }) => [
    make("p", {}, kind === "changed" && make("b", {}, "changed: "), summary),
    ...moves.map(moveLine),
    details && hint(details),
  ];
  const showSenses = (answer) => {
    Object.assign(page, { senses: answer.senses, classes: answer.classes, isAllSorted: answer.isAllSorted });
    if (!answer.senses.some(({ id }) => id === page.view.filters.sense)) delete page.view.filters.sense;
    panels[page.tab].refresh();
    return sensesView(app, page, answer);
  };
  const isTyping = () => [...senses.querySelectorAll(".sense-list input:focus")].some((input) => input.value !== input.defaultValue);
  let timesAsked = 0;
  page.loadSenses = async (everything = false) => {
    const turn = ++timesAsked;
    const request = async (onProgress) => {
      const answer = await ask("senses", { query, everything }, { onProgress });
      // A redraw would take away a name that is being typed. A newer answer replaces this one.
      while (isTyping() || turn < timesAsked) await new Promise((go) => turn === timesAsked && setTimeout(go, 200));
      return answer;
    };
    const answer = await fill(senses, request, showSenses, { keep: page.senses.length > 0 });
    if (!answer) return;
    fill(unplaced, () => ask("unplaced", { query }), (found) => unplacedList(page, found), { keep: true });
    app.notices.refresh();
    fill(verdict, () => ask("verdict", { query }), showVerdict, { keep: true });
    app.scanIfAlone();
  };
  // Resolves to the answer once the change is saved, or to nothing if it was not.
  page.edit = async (action, args) => {
    const answer = await ask.edit(action, { query, ...args }).catch((error) => app.say(problem(error)));
    if (answer?.notes.length) app.say(make("div", {}, notes(answer.notes)));
    if (app.page !== page || ask.isLost || ask.pendingEdits()) return answer;
    if (["count_form", "undo"].includes(action)) ask("word", { query }).then(showCounts, () => {});
    else page.loadSenses();
    return answer;
  };
  page.undo = async (redo) => {
    const answer = await page.edit("undo", { redo });
    if (answer) app.say(hint(`${redo ? "Redid" : "Undid"} ${answer.what}.`));
  };

  const beside = make("input", { ariaLabel: "Add words to the chart", placeholder: "Add words to the chart, with commas", size: 34 });
  let chartAlone = "";
  beside.onchange = () => {
    const queries = [query, ...beside.value.split(",").map((word) => word.trim()).filter(Boolean)];
    fill(plot, () => (queries.length > 1 ? ask("compare", { queries }) : { chart: chartAlone }), (answer) => chart(answer.chart));
  };
  const showCounts = (answer) => {
    page.total = answer.total;
    chartAlone = answer.chart;
    size.textContent = `${counted(answer.total, "occurrence")} in ${counted(answer.documents, "document")}`;
    plot.replaceChildren(chart(answer.chart));
    forms.replaceChildren(...formList(app, page, answer).flat().filter(Boolean));
    panels[page.tab].refresh();
    fill(collocates, () => ask("collocates", { query }), (found) => collocateList(app, found));
    page.loadSenses();
  };
  const show = (answer) => {
    const part = (title, ...children) => make("section", { className: "panel" }, make("h3", {}, title), ...children);
    if (!answer.forms.length) {
      const nearest = answer.nearest.map((word) => button(word, () => app.lookUp(word)));
      const title = make("h2", {}, `“${query}” is not in these texts`);
      return make("section", { className: "panel" }, title, nearest.length > 0 && row("The nearest forms are", nearest));
    }
    showCounts(answer);
    const frequency = part("How often", make("div", { className: "frequency" }, plot, beside), make("h3", {}, "Found near"), collocates);
    return [
      make("div", { className: "row title" }, make("h2", { dir: "auto" }, query), size, pinButton(app, query), forms),
      verdict,
      unplaced,
      make("div", { className: "columns" }, frequency, part("In which senses", senses)),
      make("section", { className: "panel" }, tabBar.bar, tabBar.panel),
    ];
  };

  ask.forget("senses", "unplaced", "verdict", "read", "lines", "collocates", "similar", "similar_lines", "checks", "groups", "compare");
  page.goTo(place);
  fill(page.element, () => ask("word", { query }), show);
  return page;
}
