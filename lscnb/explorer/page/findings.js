// The screen that lists what changed. It asks again and again until the scan has finished.

const LISTED_AT_ONCE = 50;
const POLL = 1500; // milliseconds

const moveLine = ([name, shares]) => make("span", { className: "move" }, make("span", {}, shares), make("q", { dir: "auto" }, name));

function findingsScreen(app) {
  const body = make("div");
  let [by, timer, isStarted, chosenList] = ["", null, false, null];

  const wordLink = (word) => button(word, () => app.lookUp(word), { className: "link" });
  const list = ({ about, findings }) => {
    const item = ({ word, text, moves, about }) => make("li", {}, wordLink(word), ` ${text} `, moves.map(moveLine), make("span", { className: "hint" }, about));
    const items = make("ol", { className: "findings" });
    const more = button("Show more", () => {
      items.append(...findings.slice(items.children.length).slice(0, LISTED_AT_ONCE).map(item));
      more.hidden = items.children.length === findings.length;
    });
    more.click();
    return make("div", {}, hint(about), items, more);
  };
  const showLeads = ({ progress, leads }) => {
    const item = (lead) => make("li", {}, wordLink(lead.split(": ")[0]), ` ${lead.slice(lead.indexOf(": ") + 2)}`);
    const waiting = hint("Changes of sense appear here as they are confirmed. You can search meanwhile.");
    const shown = body.querySelector(".leads");
    const items = shown?.children.length === leads.length ? shown : make("ul", { className: "findings leads" }, leads.map(item));
    if (items === shown) body.querySelector(".working").replaceWith(progressBar(...progress));
    else body.replaceChildren(waiting, progressBar(...progress), items);
  };
  const showLists = ({ lists, summary, cautions }) => {
    const panels = Object.fromEntries(lists.map((listed) => [listed.title, () => list(listed)]));
    const kinds = tabs("Kinds of finding", panels, () => (chosenList = kinds.chosen()));
    if (lists.length) kinds.choose(chosenList in panels ? chosenList : lists[0].title);
    const advice = hint("These are leads, and some will be wrong. Click a word to read its sentences.");
    body.replaceChildren(make("p", {}, summary), advice, ...notes(cautions), kinds.bar, kinds.panel);
  };
  const load = async (retries = false) => {
    clearTimeout(timer);
    isStarted = true;
    const state = await app.ask("findings", { by, retries }).catch((error) => ({ error: error.message }));
    if (state.error) return body.replaceChildren(problem({ message: state.error }), button("Try again", () => load(true)));
    if (state.lists) return showLists(state);
    showLeads(state);
    timer = setTimeout(load, POLL);
  };

  const groups = Object.keys(app.about.columns).map((name) => [name, `groups by ${name}`]);
  const chooser = menu("Compare", [["", "earlier and later texts"], ...groups], by, (value) => {
    by = value;
    body.replaceChildren(progressBar("Starting"));
    load();
  });
  const assistant = assistantPanel(app, { onRead: () => load() });
  const help = make("details", { ontoggle: assistant.refresh }, make("summary", {}, "Have a language model read the findings"), assistant.element);
  const element = make("section", { className: "panel" }, row(field("Compare", chooser)), help, body);
  return {
    show: () => (load(), element),
    start: () => isStarted || load(),
    stop: () => (clearTimeout(timer), app.ask.forget("findings")),
  };
}
