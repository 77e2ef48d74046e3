// What waits for the user: files and readers in their folder, and judgments that lost their usage.
import { make, markedSentence, usageLine } from "../../report/templates/concordance.js";
import { button, counted, hint, notes, problem, row } from "./parts.js";

/** @param {import("./app.js").App} app */
export function noticesBar(app) {
  const element = make("div", { className: "notices" });
  const settle = async (action, args) => {
    const answer = await app.link.edit(action, args).catch((error) => app.say(problem(error)));
    if (answer?.notes.length) app.say(make("div", {}, notes(answer.notes)));
    await refresh();
    app.word?.catchUp();
  };
  const item = ({ text, file, reader, asks_reader: asksReader }) => {
    const name = make("input", { ariaLabel: `Reader of ${file}`, placeholder: "whose: a name, or me", size: 18 });
    const take = () =>
      asksReader && !name.value.trim() ? name.focus() : settle("take_in", { file, reader: name.value });
    const ofFile = file ? [asksReader && name, button("Take them in", take)] : [];
    const ofReader = reader
      ? [
          button(`Remove ${reader}`, () => settle("remove_reader", { reader })),
          button("They are a real reader", () => settle("keep_reader", { reader })),
        ]
      : [];
    return make("div", { className: "note row" }, make("span", {}, text), ...ofFile, ...ofReader);
  };
  let shown = "[]";
  const refresh = async () => {
    const { notices } = app.about ? await app.link.ask("notices").catch(() => ({})) : { notices: [] };
    // A redraw would take away a name that is being typed.
    if (!notices || shown === JSON.stringify(notices)) return;
    shown = JSON.stringify(notices);
    element.replaceChildren(...notices.map(item));
  };
  addEventListener("focus", refresh); // as after saving a sheet in another window
  return { element, refresh, settle };
}

/** @param {import("./state.js").WordState} word */
export function unplacedList(word, { usages, total }) {
  if (!total) return [];
  const item = (usage) => {
    const { id, judgments, likely } = usage;
    const place = (label, row) => button(label, () => word.edit("place", { id, row }));
    const ticked = () =>
      word.ticked.size === 1
        ? word.edit("place", { id, row: [...word.ticked][0] })
        : word.app.say(hint("Tick one line below first."));
    const choices = likely.map((line) => usageLine(line, "", place("It is this one", line.row)));
    const actions = row(make("b", {}, judgments), button("It is the ticked line", ticked), place("Discard", null));
    return make(
      "li",
      {},
      make("p", { dir: "auto" }, markedSentence(usage), " ", make("span", { className: "hint" }, usage.source)),
      actions,
      make("ol", { className: "usages" }, choices),
    );
  };
  const title = make("h3", {}, `${counted(total, "judged usage")} to place`);
  const about = hint(
    "The texts have changed, and it is not sure where these now are. Until you place them, they count for no usage.",
  );
  return make(
    "section",
    { className: "panel unplaced" },
    title,
    about,
    make("ul", { className: "plain" }, usages.map(item)),
    total > usages.length && hint("More follow when these are done."),
  );
}
