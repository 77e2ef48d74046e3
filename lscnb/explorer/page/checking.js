// The tab in which a random sample is read, to measure the sorting.
import { make } from "../../report/templates/concordance.js";
import { lineList } from "./lines.js";
import { button, counted, field, fill, hint, link, row } from "./parts.js";

/** @param {import("./state.js").WordState} word */
export function checkingPanel(word) {
  const [verdict, sent, list] = [
    make("div", { className: "verdict", role: "status" }),
    make("div", { className: "sheet" }),
    lineList(word.app),
  ];
  const onLabel = (usage, sense) => word.edit("check", { rows: [usage.row], sense });
  const reader = ([name, answers]) => {
    const remove = () =>
      confirm(`Take back all answers of ${name}, for every word?`) &&
      word.app.notices.settle("remove_reader", { reader: name });
    return hint(
      `${name}: ${counted(answers, "answer")}. `,
      link("Remove", remove, { ariaLabel: `Remove the reader ${name}` }),
    );
  };
  const makeSheet = (reader, advice) =>
    fill(
      sent,
      () => word.ask("sheet", { reader }, { shows: null }),
      ({ path }) => hint(advice(path)),
    );
  const listDisputes = () =>
    makeSheet("", (path) => `Write the sense that you agree on in the column “sense” of ${path}, and save it.`);
  const show = (answer) => {
    const senses = [...word.choices, { id: answer.cannotTell, name: answer.cannotTell }];
    const isNew = !list.element.firstChild;
    const lines = list.show(answer.lines, { senses, onLabel });
    if (isNew) lines.find(({ usage }) => !usage.label)?.element.focus({ preventScroll: true });
    return [
      make("p", {}, answer.accuracy),
      answer.agreement && make("p", {}, answer.agreement),
      answer.disputed > 0 && button(`Make a sheet of the ${counted(answer.disputed, "disagreement")}`, listDisputes),
      answer.readers.map(reader),
    ];
  };
  const refresh = async () => {
    if (!(await fill(verdict, (onProgress) => word.ask("checks", {}, { onProgress }), show, { keep: true })))
      list.show([]);
  };
  const name = make("input", { placeholder: "their name", size: 16 });
  const invite = () => {
    if (!name.value.trim()) return name.focus();
    makeSheet(name.value.trim(), (path) => `Send them ${path}, and put it back there when it is filled in.`);
  };
  const about = hint(
    "These usages were drawn at random. Answer them from the top, and skip none. Only this tells how accurate the sorting is. The key 0 takes an answer back.",
  );
  return {
    element: make(
      "div",
      {},
      about,
      verdict,
      row(field("A second reader", name), button("Make their sheet", invite)),
      sent,
      list.element,
    ),
    refresh,
  };
}
