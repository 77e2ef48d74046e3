// The tab from which figures, tables and quotations are taken away.
import { make } from "../../report/templates/concordance.js";
import { button, download, field, fill, hint, row } from "./parts.js";

const WORDINGS = { title: "Title of the figure", x: "Label below it", y: "Label beside it" };

/** @param {import("./state.js").WordState} word */
export function savingPanel(word) {
  const [choices, said] = [make("div"), make("div", { role: "status" })];
  const wording = {};
  const boxes = Object.entries(WORDINGS).map(([name, label]) => {
    const box = make("input", { placeholder: "automatic", size: name === "title" ? 40 : 20 });
    box.oninput = () => Object.assign(wording, { [name]: box.value.trim() });
    return field(label, box);
  });
  const take = ({ paths, files }) => {
    for (const [name, content] of files)
      download(
        name,
        Uint8Array.from(atob(content), (character) => character.charCodeAt(0)),
      );
    return hint(`Saved as ${paths.join(" and ")}.`);
  };
  const save = (label, what, ariaLabel = label) => {
    const { filters, order } = word.view;
    const request = (onProgress) =>
      word.ask("save", { what, filters, order, rows: [...word.ticked], wording }, { shows: null, onProgress });
    return button(label, () => fill(said, request, take), { ariaLabel });
  };
  const formats = (what) =>
    ["pdf", "svg", "png"].map((kind) => save(kind.toUpperCase(), `${what}.${kind}`, `${what} as ${kind}`));
  const line = (label, ...parts) => row(make("b", {}, label), ...parts);
  const refresh = () => {
    const quotations = word.ticked.size ? "The ticked quotations" : "First and typical quotations";
    const isFiltered = Object.values(word.view.filters).some(Boolean);
    choices.replaceChildren(
      line("The senses, at print size", formats("senses"), save("Their numbers", "shares")),
      word.app.about.hasYears ? line("The frequency, at print size", formats("frequency")) : "",
      line("The concepts of this word", formats("concepts"), save("Their rates", "rates")),
      line("The counts by document", save("Table of documents", "documents")),
      line(
        "The usages",
        save("Spreadsheet", "table"),
        isFiltered && hint("Only those that the filters under Read keep."),
      ),
      line(quotations, save("Word file", "quotations"), hint("It ends with a methods paragraph.")),
      line(
        "The pinned words",
        save("Report", "report"),
        hint(word.app.about.pinned.join(", ") || "None is pinned yet."),
      ),
    );
  };
  return { element: make("div", { className: "saving" }, row(boxes), choices, said), refresh };
}
