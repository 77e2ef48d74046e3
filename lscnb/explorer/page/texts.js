// The screen on which texts are brought in.
import { make } from "../../report/templates/concordance.js";
import { button, field, fill, hint, problem, row, suggestionsFor, table } from "./parts.js";

/** @typedef {import("./address.js").Choice} Choice */

const UPLOAD_PIECE = 4e6; // bytes; Jupyter drops a message of over 10 MB

function asBase64(blob) {
  const reader = new FileReader();
  reader.readAsDataURL(blob);
  return new Promise((resolve) => {
    reader.onload = () => resolve(String(reader.result).split("base64,")[1] ?? "");
  });
}

function description(about) {
  const taken = Object.entries(about.roles).map(([role, header]) => `${role} from “${header}”`);
  return [
    make("h2", {}, about.name),
    make("p", {}, `${about.size}. ${about.dates} The language is ${about.language || "not known"}.`),
    taken.length && make("p", {}, `Columns taken: ${taken.join(", ")}.`),
    make("div", { className: "wide" }, table(about.sizes)),
    hint(about.quality),
    make("div", { className: "wide" }, table(about.documents)),
    hint(`Your labels and files are saved in ${about.folder}.`),
  ];
}

/** @param {import("./app.js").App} app @param {Choice} first */
export function textsScreen(app, builtIn, first) {
  const result = make("section", { className: "panel result" });
  const columns = make("div", { className: "row" });
  const boxes = {
    source: make("input", { placeholder: "a folder, a zip or a table", size: 42 }),
    language: make("input", { placeholder: "automatic, or en, de", size: 18 }),
    periods: make("input", { placeholder: "automatic, or 1850-1899 1900-1949, or 25", size: 38 }),
    metadata: make("input", { placeholder: "automatic, or the path of a table about the files", size: 42 }),
  };
  let headers = {};

  const showColumns = (about = null) => {
    const hasTable = !about || Object.keys(about.roles).length > 0;
    const roles = hasTable ? [about?.roles.file || boxes.metadata.value ? "file" : "text", "date", "author"] : [];
    const fields = roles.flatMap((role) => {
      const input = make("input", {
        value: headers[role] ?? "",
        placeholder: about?.roles[role] ?? "automatic",
        size: 14,
      });
      input.oninput = () => Object.assign(headers, { [role]: input.value.trim() });
      return [field(`Column of the ${role}`, input), suggestionsFor(input, about?.headers)];
    });
    columns.replaceChildren(...fields);
  };
  /** @param {Partial<Choice>} choice */
  const setForm = (choice) => {
    for (const [name, box] of Object.entries(boxes)) if (box.value !== choice[name]) box.value = choice[name] ?? "";
    headers = { ...choice.columns };
    showColumns();
  };
  /** @returns {Choice} */
  const chosen = () => {
    const { source, language, periods, metadata } = boxes;
    return {
      source: source.value,
      language: language.value,
      periods: periods.value,
      metadata: metadata.value,
      columns: { ...headers },
    };
  };
  // What was set for the open texts must not apply to others.
  let openSource = first.source;
  boxes.source.oninput = () => {
    if (!openSource || openSource === boxes.source.value) return;
    openSource = "";
    setForm({ source: boxes.source.value });
  };
  boxes.metadata.onchange = () => showColumns();

  const open = async (choice = chosen()) => {
    setForm(choice);
    app.opening(choice);
    let canRestore = false;
    const failed = (error) => {
      canRestore = error.canRestore;
      throw error;
    };
    const about = await fill(
      result,
      (onProgress) => app.link.ask("open", { choice }, { onProgress }).catch(failed),
      description,
    );
    const restore = () =>
      app.link.edit("restore", { choice }).then(
        () => open(),
        (error) => result.replaceChildren(problem(error)),
      );
    if (canRestore) result.append(button("Restore my judgments", restore, { className: "primary" }));
    openSource = about ? choice.source : "";
    if (!about) return;
    showColumns(about);
    app.opened(about);
  };
  const openOther = (source) => {
    boxes.source.value = source;
    boxes.source.dispatchEvent(new Event("input"));
    return open();
  };
  const upload = async ({ target }) => {
    const [file] = target.files;
    const send = async (onProgress) => {
      for (let offset = 0; ; offset += UPLOAD_PIECE) {
        onProgress("Uploading", offset, file.size);
        const content = await asBase64(file.slice(offset, offset + UPLOAD_PIECE));
        const answer = await app.link.ask("upload", { name: file.name, offset, size: file.size, content });
        if (offset + UPLOAD_PIECE >= file.size) return answer;
      }
    };
    const saved = file && (await fill(result, send, () => []));
    target.value = "";
    if (saved) openOther(saved.path);
  };
  const onsubmit = (event) => {
    event.preventDefault();
    open();
  };

  setForm(first);
  const corpora = Object.entries(builtIn).map(([name, about]) =>
    make(
      "li",
      {},
      button(name, () => openOther(name)),
      ` ${about}`,
    ),
  );
  const form = make(
    "form",
    { className: "panel", onsubmit },
    make("h2", {}, "Bring your texts"),
    make("ul", { className: "plain" }, corpora),
    row(
      field("Path", boxes.source),
      field("Or upload a table or a zip", make("input", { type: "file", onchange: upload })),
    ),
    row(field("Language", boxes.language), field("Periods", boxes.periods), field("Metadata", boxes.metadata)),
    columns,
    make("button", { className: "primary" }, "Read the texts"),
  );
  return { element: make("div", {}, form, result), open };
}
