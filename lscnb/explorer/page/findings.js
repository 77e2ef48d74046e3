// The screen that lists what changed. It asks again and again until the scan has finished.
import { make } from "../../report/templates/concordance.js";
import { assistantPanel } from "./assistant.js";
import { button, field, hint, link, menu, notes, problem, progressBar, row, tabs } from "./parts.js";

const LISTED_AT_ONCE = 50;
const POLL = 1500; // milliseconds

export const moveLine = ([name, shares]) =>
  make("span", { className: "move" }, make("span", {}, shares), make("q", { dir: "auto" }, name));

/** @param {import("./app.js").App} app */
export function findingsScreen(app) {
  const body = make("div");
  let by = "";
  let chosenList = "";
  let timer = 0;

  // A word opens at what its finding is about.
  const viewOf = ({ neighbour }, kind) => {
    if (neighbour) return { filters: { collocate: neighbour } };
    if (by) return { tab: "Groups", column: by };
    return kind === "frequency" ? { tab: "Documents" } : null;
  };
  const wordLink = (finding, kind) =>
    link(finding.word, () => {
      const view = viewOf(finding, kind);
      app.lookUp(finding.word, view ?? {}, view ? finding.text : "");
    });
  const list = ({ kind, about, findings }) => {
    const item = (finding) =>
      make(
        "li",
        {},
        wordLink(finding, kind),
        ` ${finding.text} `,
        finding.moves.map(moveLine),
        make("span", { className: "hint" }, finding.about),
      );
    const items = make("ol", { className: "findings" });
    const more = button("Show more", () => {
      items.append(...findings.slice(items.children.length).slice(0, LISTED_AT_ONCE).map(item));
      more.hidden = items.children.length === findings.length;
    });
    more.click();
    return make("div", {}, hint(about), items, more);
  };
  const showLeads = ({ progress: [label, done, total], leads }) => {
    const item = (lead) => make("li", {}, wordLink(lead, ""), ` ${lead.text}`);
    const waiting = hint(
      "The texts are being scanned, and changes of sense appear here as they are confirmed. You can search meanwhile.",
    );
    const bar = progressBar(label, done, total);
    if (body.querySelector(".leads")?.children.length === leads.length) body.querySelector(".working").replaceWith(bar);
    else body.replaceChildren(waiting, bar, make("ul", { className: "findings leads" }, leads.map(item)));
  };
  const showLists = ({ lists, summary, cautions }) => {
    const choose = (title) => {
      const listed = lists.find((other) => other.title === title) ?? lists[0];
      chosenList = listed.title;
      kinds.show(chosenList, list(listed));
    };
    const kinds = tabs(
      "Kinds of finding",
      lists.map(({ title }) => title),
      choose,
    );
    if (lists.length) choose(chosenList);
    const advice = hint("These are leads, and some will be wrong. Click a word to read its sentences.");
    body.replaceChildren(make("p", {}, summary), advice, ...notes(cautions), kinds.bar, kinds.panel);
  };
  const load = async (retries = false) => {
    clearTimeout(timer);
    const state = await app.link.ask("findings", { by, retries }).catch((error) => ({ error: error.message }));
    if (state.error)
      return body.replaceChildren(
        problem({ message: state.error }),
        button("Try again", () => load(true)),
      );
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
  const help = make(
    "details",
    { ontoggle: assistant.refresh },
    make("summary", {}, "Have a language model read the findings"),
    assistant.element,
  );
  const element = make("section", { className: "panel" }, row(field("Compare", chooser)), help, body);
  return {
    show() {
      load();
      return element;
    },
    stop() {
      clearTimeout(timer);
      app.link.forget("findings");
    },
  };
}
