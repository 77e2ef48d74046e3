// The screen on which texts are brought in.

const UPLOAD_PIECE = 4e6; // bytes; Jupyter drops a message of over 10 MB

function asBase64(blob) {
  const reader = new FileReader();
  reader.readAsDataURL(blob);
  return new Promise((resolve) => (reader.onload = () => resolve(reader.result.split("base64,")[1] ?? "")));
}

function textsScreen(app) {
  const { ask, choice } = app;
  const result = make("section", { className: "panel result" });
  const box = (name, values) => make("input", { value: choice[name], oninput: (event) => (choice[name] = event.target.value), ...values });
  const language = box("language", { placeholder: "automatic, or en, de", size: 18 });
  const periods = box("periods", { placeholder: "automatic, or 1850-1899 1900-1949, or 25", size: 38 });
  const path = box("source", { placeholder: "a folder, a zip or a table", size: 42 });
  let openSource = choice.source;
  // What was set for the open texts must not apply to others.
  path.oninput = () => {
    choice.source = path.value;
    if (!openSource || openSource === path.value) return;
    openSource = language.value = periods.value = "";
    Object.assign(choice, { columns: {}, language: "", periods: "" });
    showColumns();
  };
  const columns = make("div", { className: "row" });

  const showColumns = (about) => {
    const hasTable = !about || Object.keys(about.roles).length > 0;
    const roles = hasTable ? [about?.roles.file ? "file" : "text", "date", "author"] : [];
    const headers = make("datalist", { id: `headers-${Math.random()}` }, (about?.headers ?? []).map((header) => new Option(header)));
    const boxes = roles.map((role) => {
      const input = make("input", { value: choice.columns[role] ?? "", placeholder: about?.roles[role] ?? "automatic", size: 14 });
      input.oninput = () => (choice.columns[role] = input.value.trim());
      input.setAttribute("list", headers.id);
      return field(`Column of the ${role}`, input);
    });
    columns.replaceChildren(...boxes, headers);
  };
  const describe = (about) => {
    showColumns(about);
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
  };
  const open = async () => {
    app.close();
    let canRestore = false;
    const request = (onProgress) => ask("open", { choice }, { onProgress }).catch((error) => ((canRestore = error.canRestore), Promise.reject(error)));
    const about = await fill(result, request, describe);
    const restore = () => ask.edit("restore", { choice }).then(open, (error) => result.replaceChildren(problem(error)));
    if (canRestore) result.append(button("Restore my judgments", restore, { className: "primary" }));
    openSource = about ? choice.source : "";
    if (about) app.opened(about);
    return about;
  };
  const openOther = (source) => {
    path.value = source;
    path.oninput();
    return open();
  };
  const upload = async ({ target }) => {
    const [file] = target.files;
    const send = async (onProgress) => {
      for (let offset = 0; ; offset += UPLOAD_PIECE) {
        onProgress("Uploading", offset, file.size);
        const content = await asBase64(file.slice(offset, offset + UPLOAD_PIECE));
        const answer = await ask("upload", { name: file.name, offset, size: file.size, content });
        if (offset + UPLOAD_PIECE >= file.size) return answer;
      }
    };
    const saved = file && (await fill(result, send, () => []));
    target.value = "";
    if (saved) openOther(saved.path);
  };

  showColumns();
  const builtIn = Object.entries(app.builtIn).map(([name, about]) => make("li", {}, button(name, () => openOther(name)), ` ${about}`));
  const form = make(
    "form",
    { className: "panel", onsubmit: (event) => (event.preventDefault(), open()) },
    make("h2", {}, "Bring your texts"),
    make("ul", { className: "plain" }, builtIn),
    make("div", { className: "row" }, field("Path", path), field("Or upload a table or a zip", make("input", { type: "file", onchange: upload }))),
    row(field("Language", language), field("Periods", periods)),
    columns,
    make("button", { className: "primary" }, "Read the texts"),
  );
  return { element: make("div", {}, form, result), open };
}
