// The tab that follows a meaning to other words, and sums their senses as a concept.
import { make } from "../../report/templates/concordance.js";
import { lineList } from "./lines.js";
import { button, chart, counted, field, fill, hint, link, menu, problem, row, suggestionsFor } from "./parts.js";
import { isRealSense } from "./senses.js";

/** @typedef {import("./state.js").WordState} WordState */

/** @param {WordState} word */
function conceptsPanel(word) {
  const { app } = word;
  const body = make("div", { className: "concepts" });
  const sense = menu("Sense to add", [], "", () => {});
  const name = make("input", { placeholder: "a name, old or new", size: 22 });
  const names = suggestionsFor(name);
  const add = () =>
    name.value.trim()
      ? word.edit("set_concept", { concept: name.value, sense: sense.value, is_member: true })
      : name.focus();
  const member =
    (concept) =>
    ({ query, sense, name, usages, basis }) => {
      const remove = () =>
        app.link
          .edit("set_concept", { query, concept, sense, is_member: false })
          .then(refresh, (error) => app.say(problem(error)));
      const read = link(counted(usages, "usage"), () => app.lookUp(query, { filters: { sense, counted: "yes" } }));
      return make(
        "li",
        {},
        make("b", {}, query),
        `: ${name}, `,
        read,
        ` ${basis}. `,
        link("Remove", remove, { ariaLabel: `Remove ${query} from ${concept}` }),
      );
    };
  const show = ({ concepts }) => {
    names.replaceChildren(...concepts.map((concept) => new Option(concept.name)));
    return concepts.map((concept) => [
      make("h3", {}, concept.name),
      chart(concept.chart),
      make("ul", { className: "plain" }, concept.members.map(member(concept.name))),
    ]);
  };
  const refresh = () => {
    const [chosen, senses] = [sense.value, word.senses.filter(isRealSense)];
    sense.replaceChildren(...senses.map(({ id, name }) => new Option(name, id, false, id === chosen)));
    sense.disabled = addButton.disabled = !senses.length;
    fill(body, (onProgress) => word.ask("concepts", {}, { onProgress }), show, { keep: true });
  };
  const addButton = button("Add it to the concept", add);
  const about = hint("A concept's curve is the sum of the senses that you add to it, each from its own word's table.");
  return {
    element: make(
      "div",
      {},
      about,
      row(field(`A sense of ${word.query}`, sense), field("Concept", name), names, addButton),
      body,
    ),
    refresh,
  };
}

/** @param {WordState} word */
export function otherWordsPanel(word) {
  const [starts, leads, concepts] = [row(), make("div", { className: "leads" }), conceptsPanel(word)];
  const lead = ([lemma, usages]) => {
    const lines = lineList(word.app);
    lines.show(usages);
    return [
      make(
        "h3",
        {},
        link(lemma, () => word.app.lookUp(lemma, { tab: "Other words" })),
      ),
      lines.element,
    ];
  };
  const show = ({ words }) => [
    hint(
      words.length
        ? "These are the nearest words, even if none is close. Read their sentences. If one has the meaning, open it and add that sense to a concept."
        : "No other word was found near it.",
    ),
    ...words.map(lead),
  ];
  const follow = (sense, rows = []) =>
    fill(leads, (onProgress) => word.ask("similar", { sense, rows }, { shows: null, onProgress }), show);
  const refresh = () => {
    const senses = word.senses.filter(isRealSense).map(({ id, name }) => button(name, () => follow(id)));
    const ticked = word.ticked.size
      ? [button(`the ${counted(word.ticked.size, "ticked usage")}`, () => follow("", [...word.ticked]))]
      : [];
    starts.replaceChildren("Which other words are used like", ...senses, ...ticked);
    concepts.refresh();
  };
  return {
    element: make("div", { className: "columns" }, make("div", {}, starts, leads), concepts.element),
    refresh,
    follow,
  };
}
