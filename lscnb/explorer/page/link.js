// The page's link to Python, and the small parts that all its screens are made of.

// Of the requests in one slot only the newest is answered, so a slow answer never replaces a newer one.
function connect(model, { onPending, onLost }) {
  const page = crypto.randomUUID?.() ?? Math.random();
  const waiting = new Map();
  const lost = new Error("The connection to lscnb is gone, so nothing more can be saved. Start it again, and open the address that it prints.");
  let [number, edits] = [0, 0];
  model.on("msg:custom", (message) => {
    const [slot, request] = [...waiting].find(([, { id }]) => id === message.id) ?? [];
    if (!request) return;
    if (message.progress) return request.onProgress?.(...message.progress);
    waiting.delete(slot);
    if (message.error) request.reject(Object.assign(new Error(message.error), { canRestore: message.canRestore }));
    else request.resolve({ ...message.answer, notes: message.notes });
  });
  model.on("comm:close", () => {
    ask.isLost = true;
    waiting.forEach((request) => request.reject(lost));
    onLost(lost);
  });
  const ask = (action, args = {}, { slot = action, onProgress } = {}) =>
    new Promise((resolve, reject) => {
      if (ask.isLost) return reject(lost);
      const id = `${page}-${++number}`;
      slot ??= id;
      waiting.set(slot, { id, resolve, reject, onProgress });
      model.send({ action, arguments: args, id, slot: `${page}-${slot}` });
    });
  // Every edit has a slot of its own, so that none is ever dropped.
  ask.edit = (action, args) => {
    onPending(++edits);
    return ask(action, args, { slot: null }).finally(() => onPending(--edits));
  };
  ask.pendingEdits = () => edits;
  ask.forget = (...slots) => slots.forEach((slot) => waiting.delete(slot));
  addEventListener("beforeunload", (event) => edits && event.preventDefault());
  return ask;
}

const row = (...parts) => make("div", { className: "row" }, ...parts);
const button = (label, onclick, values = {}) => make("button", { type: "button", onclick, ...values }, label);
const hint = (...parts) => make("p", { className: "hint" }, parts);
const problem = (error) => make("p", { className: "problem", role: "alert" }, error.message);
const notes = (texts = []) => texts.map((text) => make("p", { className: "note" }, text));
const field = (label, control) => make("label", {}, make("span", {}, label), control);
const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
// Charts are drawn in Python, which escapes all the text in them.
const chart = (markup) => make("div", { innerHTML: markup });

function menu(label, options, value, onchange) {
  const choices = options.map((option) => (Array.isArray(option) ? new Option(option[1], option[0]) : new Option(option, option)));
  return Object.assign(make("select", { ariaLabel: label, onchange: (event) => onchange(event.target.value) }, choices), { value });
}

function table([header, ...rows]) {
  const line = (tag) => (cells) => make("tr", {}, cells.map((cell) => make(tag, { dir: "auto" }, cell)));
  return make("table", {}, make("thead", {}, line("th")(header)), make("tbody", {}, rows.map(line("td"))));
}

function progressBar(label, done, total) {
  const said = label.startsWith("Embedding") ? "The model is reading" : label || "Working";
  return make("p", { className: "hint working" }, make("progress", total ? { max: total, value: done } : {}), ` ${said}`);
}

// Fills a box with what `show` makes of an answer, with a bar meanwhile, or with the error.
async function fill(box, request, show, { keep = false } = {}) {
  const bar = make("div");
  box.ariaBusy = "true";
  keep ? box.querySelector(":scope > .working")?.remove() : box.replaceChildren();
  box.append(Object.assign(bar, { className: "working" }));
  // Loading a model reports no progress, and a quick answer should not make the page flicker.
  setTimeout(() => bar.firstChild || bar.append(progressBar("")), 1500);
  try {
    const answer = await request((...progress) => (progress[0] || !keep) && bar.replaceChildren(progressBar(...progress)));
    box.replaceChildren(...[show(answer)].flat(2).filter(Boolean), ...notes(answer.notes));
    return answer;
  } catch (error) {
    box.replaceChildren(problem(error));
  } finally {
    box.ariaBusy = "false";
  }
}

// A row of tabs over one panel. `panels` has a function for each name, which is called when it is chosen.
function tabs(label, panels, onChoose) {
  const bar = make("div", { className: "tabs", role: "tablist", ariaLabel: label });
  const panel = make("div", { role: "tabpanel" });
  const choose = (name) => {
    for (const tab of bar.children) tab.ariaSelected = tab.textContent === name;
    const shown = panels[name]();
    if (panel.firstChild !== shown) panel.replaceChildren(shown);
    onChoose?.();
  };
  bar.append(...Object.keys(panels).map((name) => button(name, () => choose(name), { role: "tab" })));
  return { bar, panel, choose, chosen: () => bar.querySelector('[aria-selected="true"]')?.textContent };
}
