// The screen on which texts are brought in, and the one that lists what changed in them.

const UPLOAD_PIECE = 4e6; // bytes; Jupyter drops a message of over 10 MB

function textsScreen(app) {
  const { ask, choice } = app;
  const result = make("section", { className: "panel result" });
  const box = (name, values) => make("input", { value: choice[name], oninput: (event) => (choice[name] = event.target.value), ...values });
  const path = box("source", { placeholder: "a folder, a zip or a table", size: 42 });
  const columns = make("div", { className: "row" });

  const showColumns = (about) => {
    const hasTable = !about || Object.keys(about.roles).length > 0;
    const roles = hasTable ? [about?.roles.file ? "file" : "text", "date", "author"] : [];
    const headers = make("datalist", { id: `headers-${Math.random()}` }, (about?.headers ?? []).map((own) => new Option(own)));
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
      make("div", { className: "columns" }, table(about.sizes), make("div", { className: "wide" }, table(about.documents))),
      hint(`Your labels and files are saved in ${about.folder}.`),
    ];
  };
  const open = async () => {
    app.close();
    const about = await fill(result, (onProgress) => ask("open", { choice }, { onProgress }), describe);
    if (about) app.opened(about);
    return about;
  };
  const openOther = (source) => {
    Object.assign(choice, { source, columns: {} });
    path.value = source;
    showColumns();
    return open();
  };
  const upload = async ({ target }) => {
    const [file] = target.files;
    const send = async (onProgress) => {
      for (let offset = 0; ; offset += UPLOAD_PIECE) {
        onProgress("Uploading", offset, file.size);
        const buffers = [await file.slice(offset, offset + UPLOAD_PIECE).arrayBuffer()];
        const answer = await ask("upload", { name: file.name, offset, size: file.size }, { buffers });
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
    make(
      "div",
      { className: "row" },
      field("Language", box("language", { placeholder: "automatic, or en, de", size: 18 })),
      field("Periods", box("periods", { placeholder: "automatic, or 1850-1899 1900-1949, or 25", size: 38 })),
    ),
    columns,
    make("button", { className: "primary" }, "Read the texts"),
  );
  return { element: make("div", {}, form, result), open };
}

const LISTED_AT_ONCE = 50;

function findingsScreen(app) {
  const body = make("div");
  let by = "";
  let leads = "";

  const list = (findings) => {
    const item = ({ word, text, about }) =>
      make("li", {}, button(word, () => app.lookUp(word), { className: "link" }), ` ${text} `, make("span", { className: "hint" }, about));
    const items = make("ol", { className: "findings" });
    const more = button("Show more", () => {
      items.append(...findings.slice(items.children.length).slice(0, LISTED_AT_ONCE).map(item));
      more.hidden = items.children.length === findings.length;
    });
    more.click();
    return findings.length ? make("div", {}, items, more) : hint("None were found.");
  };
  const show = (state) => {
    if (state.error) return body.replaceChildren(problem({ message: state.error }), button("Try again", start));
    if (state.progress) {
      const isFirstList = state.progress[0].startsWith("The best leads");
      leads = isFirstList ? state.progress[0] : leads;
      const waiting = hint("Every word is being read, which takes some minutes the first time. You can search meanwhile.");
      return body.replaceChildren(waiting, progressBar(...(isFirstList ? [""] : state.progress)), make("p", {}, leads));
    }
    const kinds = tabs("Kinds of finding", Object.fromEntries(Object.entries(state.lists).map(([title, own]) => [title, () => list(own)])));
    kinds.bar.firstChild.click();
    body.replaceChildren(make("p", {}, state.summary), hint("These are leads, and some will be wrong. Click a word to read its sentences."), ...notes(state.notes), kinds.bar, kinds.panel);
  };
  const start = () => app.ask("findings", { by }).then(show, (error) => body.replaceChildren(problem(error)));
  const groups = Object.keys(app.about.columns).map((name) => [name, `groups by ${name}`]);
  const chooser = menu("Compare", [["", "earlier and later texts"], ...groups], by, (value) => ((by = value), (leads = ""), start()));
  return {
    element: make("section", { className: "panel" }, make("div", { className: "row" }, field("Compare", chooser)), body),
    start: () => body.querySelector(".tabs") || start(),
    hear: (state) => state.by === by && show(state),
  };
}
