// The tabs that count a word by document and by group.
import { make } from "../../report/templates/concordance.js";
import { chart, field, figure, fill, hint, link, menu, row, table } from "./parts.js";

/** @typedef {import("./state.js").WordState} WordState */

const DOCUMENTS_AT_ONCE = 50;

/** A cell is a text, or a number with the filters of the lines that it counts.
 * @param {WordState} word */
function linkedTable(word, rows) {
  const cell = (value) => (Array.isArray(value) ? link(figure(value[0]), () => word.read(value[1])) : value);
  return table(rows.map((cells) => cells.map(cell)));
}

/** @param {WordState} word */
export function documentsPanel(word) {
  const body = make("div");
  let [period, most] = ["", DOCUMENTS_AT_ONCE];
  const line = ({ document, reference, period, usages, isCounted }) => {
    const tick = make("input", { type: "checkbox", checked: isCounted, ariaLabel: `Count ${reference}` });
    tick.onchange = async () => {
      if (!(await word.edit("count_document", { document, is_counted: tick.checked }))) tick.checked = isCounted;
    };
    return [tick, reference, period, isCounted ? [usages, { document }] : `${figure(usages)}, left out`];
  };
  const more = () => {
    most *= 4;
    refresh();
  };
  const show = ({ periods, documents, total }) => [
    make("div", { className: "tall periods" }, linkedTable(word, periods)),
    hint(
      "Untick a document to leave it out of this word's counts, senses, verdict and files. The methods paragraph then names it.",
    ),
    make(
      "div",
      { className: "documents" },
      linkedTable(word, [["counted", "document", "period", "usages"], ...documents.map(line)]),
    ),
    total > documents.length && link(`Show more of the ${figure(total)}`, more),
  ];
  const refresh = () => fill(body, () => word.ask("documents", { period, most }), show, { keep: true });
  const chooser = menu("Documents of", [["", "any period"], ...word.app.about.periods], "", (value) => {
    period = value;
    refresh();
  });
  return { element: make("div", {}, row(field("Documents of", chooser)), body), refresh };
}

/** @param {WordState} word */
export function groupsPanel(word) {
  const columns = Object.keys(word.app.about.columns);
  if (!columns.length)
    return { element: hint("These texts have no column, such as an author, by which to group them."), refresh() {} };
  const body = make("div");
  let pair = [];
  const show = (answer) => {
    pair = answer.pair;
    const choose = (number) => (name) => {
      pair[number] = name;
      refresh();
    };
    const side = (label, number) => field(label, menu(label, answer.names, pair[number], choose(number)));
    return [
      row(side("Compare", 0), side("With", 1)),
      make("p", { className: "gap" }, answer.gap),
      make("div", { className: "columns" }, answer.charts.map(chart)),
      hint(
        "The 95% intervals of the rates allow for differences between authors. With few authors they are very wide.",
      ),
      make("div", { className: "tall" }, linkedTable(word, answer.table)),
    ];
  };
  const chooser = menu("Group by", columns, columns[0], (column) => word.goTo({ column }));
  const refresh = () => {
    chooser.value = columns.includes(word.view.column) ? word.view.column : columns[0];
    fill(body, () => word.ask("groups", { column: chooser.value, pair }), show, { keep: true });
  };
  return { element: make("div", {}, row(field("Group by", chooser)), body), refresh };
}
