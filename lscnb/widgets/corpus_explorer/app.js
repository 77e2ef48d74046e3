// The explorer's frame: the search box, and the three screens under it.

const SEARCH_HELP = 'Type a word or a phrase. "cars" in quotation marks is that form alone, car|carriage is either, and motor* is any word that begins so.';

function render({ model, el }) {
  // A reload starts a new kernel, so the tab itself remembers where it was.
  const key = model.get("launch") && `lscnb-${model.get("launch")}`;
  const before = JSON.parse((key && sessionStorage.getItem(key)) || "{}");
  const remember = (values) => key && sessionStorage.setItem(key, JSON.stringify(Object.assign(before, values)));

  const app = { ask: connect(model, (event) => app.findings?.hear(event)) };
  const search = make("input", { type: "search", ariaLabel: "Word or phrase", placeholder: "Look up a word or a phrase", disabled: true });
  const [name, toast] = [make("span", { className: "hint" }), make("div", { className: "toast", ariaLive: "polite" })];
  const needsTexts = (show) => () => (app.about ? show() : hint("Open some texts first."));
  const pinned = () => app.about.pinned.map((word) => button(word, () => app.lookUp(word)));
  const welcome = () => make("section", { className: "panel" }, make("h2", {}, `${app.about.name}: ${app.about.size}`), make("p", {}, SEARCH_HELP), make("div", { className: "row" }, pinned()));
  const screens = tabs("Screens", {
    Word: needsTexts(() => app.page?.element ?? welcome()),
    Findings: needsTexts(() => (app.findings.start(), app.findings.element)),
    Texts: () => app.texts.element,
  });

  app.say = (message) => {
    toast.replaceChildren(message);
    setTimeout(() => message.remove(), 8000);
  };
  app.close = () => {
    Object.assign(app, { about: null, page: null, findings: null });
    Object.assign(search, { value: "", disabled: true });
    name.textContent = "";
  };
  app.opened = (about) => {
    app.about = about;
    app.findings = findingsScreen(app);
    name.textContent = about.name;
    search.disabled = false;
    search.focus({ preventScroll: true });
    remember({ choice: app.choice, query: "" });
  };
  app.lookUp = (query, filters) => {
    search.value = query;
    app.page = wordPage(app, query);
    app.page.load(filters);
    screens.choose("Word");
    remember({ query });
    if (root.getBoundingClientRect().top < 0) root.scrollIntoView();
  };

  const onsubmit = (event) => (event.preventDefault(), search.value.trim() && app.lookUp(search.value.trim()));
  const root = make("div", { className: "lscnb-corpus mathjax_ignore" }, make("header", {}, make("b", {}, "lscnb"), name, make("form", { role: "search", onsubmit }, search), screens.bar), screens.panel, toast);
  root.addEventListener("click", (event) => {
    const href = event.target.closest("a")?.getAttribute("href") ?? "";
    if (!href.startsWith("#usages?")) return;
    event.preventDefault();
    app.page.showUsages(Object.fromEntries(new URLSearchParams(href.slice(8))));
  });
  root.addEventListener("keydown", (event) => {
    event.stopPropagation(); // or JupyterLab takes the keys for itself, even Enter in a box
    if (event.target.matches("input:not([type=checkbox]), select") || event.ctrlKey || event.metaKey) return;
    if (event.key === "/") (event.preventDefault(), search.select());
    if (event.key === "u") app.page?.undo();
  });
  el.append(root);

  app.ask("start").then(async ({ builtIn, choice }) => {
    const query = before.query || model.get("word");
    Object.assign(app, { builtIn, choice: before.choice ?? choice });
    app.texts = textsScreen(app);
    screens.choose("Texts");
    const about = app.choice.source && (await app.texts.open());
    if (about && query) app.lookUp(query);
    else if (about && !about.notes.length) screens.choose("Word");
  });
}

export default { render };
