// The explorer's frame: the search box, the three screens under it, and the page's address.

const SEARCH_HELP =
  'Type a word or a phrase. "cars" in quotation marks is that form alone, car|carriage is either, ' +
  "motor* is any word that begins so, and car NEAR/5 horse is one within five words of the other.";

// The address holds the screen, the word, its tab, and the order and filters of its lines.
function addressOf(app, screen) {
  const { query, tab, view } = app.page ?? {};
  const filters = Object.entries(view?.filters ?? {}).map(([name, value]) => [`f.${name}`, value]);
  const parts = [["screen", screen], ["word", query], ["tab", tab], ["order", view?.order], ...filters];
  return `#${new URLSearchParams(parts.filter(([, value]) => value))}`;
}

function readAddress() {
  const parts = [...new URLSearchParams(location.hash.slice(1))];
  const filters = parts.filter(([name]) => name.startsWith("f.")).map(([name, value]) => [name.slice(2), value]);
  return { ...Object.fromEntries(parts), filters: Object.fromEntries(filters) };
}

function render({ model, el }) {
  const isAlone = model.get("isAlone");
  const saving = make("span", { className: "hint saving-state", role: "status" });
  const alarm = make("div", { className: "alarm" });
  const app = {
    isAlone,
    ask: connect(model, {
      onPending: (edits) => (saving.textContent = edits ? `Saving ${counted(edits, "change")}…` : ""),
      onLost: (error) => alarm.replaceChildren(problem(error)),
    }),
  };
  app.notices = noticesBar(app);
  const search = make("input", { type: "search", ariaLabel: "Word or phrase", placeholder: "Look up a word or a phrase", disabled: true });
  const name = make("span", { className: "hint" });
  const toast = make("div", { className: "toast", ariaLive: "polite" });
  const needsTexts = (show) => () => (app.about ? show() : hint("Open some texts first."));
  const welcome = () => {
    const pinned = app.about.pinned.map((word) => button(word, () => app.lookUp(word)));
    const title = make("h2", {}, `${app.about.name}: ${app.about.size}`);
    return make("section", { className: "panel" }, title, make("p", {}, SEARCH_HELP), row(pinned));
  };
  const screens = tabs(
    "Screens",
    {
      Word: needsTexts(() => app.page?.element ?? welcome()),
      Findings: needsTexts(() => app.findings.show()),
      Texts: () => app.texts?.element ?? hint("Starting…"),
    },
    () => app.remember(),
  );

  let isRestoring = true;
  app.remember = () => {
    const address = addressOf(app, screens.chosen());
    if (isAlone && !isRestoring && address !== location.hash) history.pushState(null, "", address);
  };
  const restore = ({ screen = "Word", word, ...place }) => {
    isRestoring = true;
    if (word && word === app.page?.query) app.page.goTo(place);
    else if (word) app.lookUp(word, place);
    else app.page = null;
    screens.choose(screen);
    isRestoring = false;
  };
  app.say = (message) => {
    toast.replaceChildren(message);
    setTimeout(() => message.remove(), 8000);
  };
  app.close = () => {
    app.findings?.stop();
    Object.assign(app, { about: null, page: null, findings: null });
    Object.assign(search, { value: "", disabled: true });
    name.textContent = "";
    app.notices.refresh();
  };
  const storage = `lscnb${location.search}`;
  app.opened = (about) => {
    Object.assign(app, { about, findings: null });
    app.findings = findingsScreen(app);
    name.textContent = about.name;
    app.notices.refresh();
    search.disabled = false;
    search.focus({ preventScroll: true });
    if (isAlone) sessionStorage.setItem(storage, JSON.stringify(app.choice));
    // A word's senses are asked for in the same slot, and so go first.
    app.ask("prepare", {}, { slot: "senses" }).then(app.scanIfAlone, () => {});
  };
  app.scanIfAlone = () => isAlone && app.findings?.start();
  app.lookUp = (query, place = {}) => {
    search.value = query;
    app.page = wordPage(app, query, place);
    screens.choose("Word");
    if (root.getBoundingClientRect().top < 0) root.scrollIntoView();
  };

  const onsubmit = (event) => {
    event.preventDefault();
    if (search.value.trim()) app.lookUp(search.value.trim());
  };
  const form = make("form", { role: "search", onsubmit }, search);
  const header = make("header", {}, make("b", {}, "lscnb"), name, form, saving, screens.bar);
  const root = make("div", { className: "lscnb-corpus mathjax_ignore" }, alarm, header, app.notices.element, screens.panel, toast);
  root.addEventListener("click", (event) => {
    const href = event.target.closest("a")?.getAttribute("href") ?? "";
    if (!href.startsWith("#usages?")) return;
    event.preventDefault();
    app.page.showUsages(Object.fromEntries(new URLSearchParams(href.slice(8))));
  });
  root.addEventListener("keydown", (event) => {
    event.stopPropagation(); // or JupyterLab takes the keys for itself, even Enter in a box
    if (event.target.matches("input:not([type=checkbox]), select, textarea") || event.ctrlKey || event.metaKey) return;
    if (event.key === "u" && screens.chosen() === "Word") app.page?.undo(false);
    if (event.key === "/") {
      event.preventDefault();
      search.select();
    }
  });
  el.append(root);
  if (isAlone) addEventListener("popstate", () => app.about && restore(readAddress()));

  app.ask("start").then(async ({ builtIn, choice }) => {
    const earlier = isAlone && JSON.parse(sessionStorage.getItem(storage));
    Object.assign(app, { builtIn, choice: earlier || choice });
    app.texts = textsScreen(app);
    screens.choose(screens.chosen() ?? "Texts");
    const about = app.choice.source && (await app.texts.open());
    // Someone may have chosen a screen while the texts were being read.
    const screen = screens.chosen() !== "Texts" ? screens.chosen() : about?.notes?.length ? "Texts" : "Word";
    const place = isAlone ? readAddress() : { word: model.get("word") };
    if (about) restore({ screen: place.word ? "Word" : screen, ...place });
    isRestoring = false;
  });
}
