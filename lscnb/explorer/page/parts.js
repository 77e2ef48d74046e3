// The small parts that all the page's screens are made of.
import { make } from "../../report/templates/concordance.js";

export const row = (...parts) => make("div", { className: "row" }, ...parts);
export const button = (label, onclick, values = {}) => make("button", { type: "button", onclick, ...values }, label);
export const link = (label, onclick, values = {}) => button(label, onclick, { className: "link", ...values });
export const hint = (...parts) => make("p", { className: "hint" }, ...parts);
export const problem = (error) => make("p", { className: "problem", role: "alert" }, error.message);
export const notes = (texts = []) => texts.map((text) => make("p", { className: "note" }, text));
export const field = (label, control) => make("label", {}, make("span", {}, label), control);
export const figure = (number) => number.toLocaleString("en");
export const counted = (number, noun) => `${figure(number)} ${noun}${number === 1 ? "" : "s"}`;
// Charts are drawn in Python, which escapes all the text in them.
export const chart = (markup) => make("div", { innerHTML: markup });

export function menu(label, options, value, onchange) {
  const choices = options.map((option) =>
    Array.isArray(option) ? new Option(option[1], option[0]) : new Option(option, option),
  );
  const select = make("select", { ariaLabel: label, onchange: () => onchange(select.value) }, choices);
  select.value = value;
  return select;
}

/** Gives a text box a list of suggestions. Returns that list, which must be on the page too. */
export function suggestionsFor(input, texts = []) {
  const list = make(
    "datalist",
    { id: `list-${Math.random()}` },
    texts.map((text) => new Option(text)),
  );
  input.setAttribute("list", list.id);
  return list;
}

export function table(rows) {
  const line = (tag) => (cells) =>
    make(
      "tr",
      {},
      cells.map((cell) => make(tag, { dir: "auto" }, cell)),
    );
  return make("table", {}, make("thead", {}, line("th")(rows[0])), make("tbody", {}, rows.slice(1).map(line("td"))));
}

export function download(name, content) {
  make("a", { href: URL.createObjectURL(new Blob([content])), download: name }).click();
}

export function progressBar(label, done = 0, total = 0) {
  const said = label.startsWith("Embedding") ? "The model is reading" : label || "Working";
  return make(
    "p",
    { className: "hint working" },
    make("progress", total ? { max: total, value: done } : {}),
    ` ${said}`,
  );
}

/** Fills a box with what `show` makes of an answer, with a bar meanwhile, or with the error. */
export async function fill(box, request, show, { keep = false } = {}) {
  const bar = make("div", { className: "working" });
  box.ariaBusy = "true";
  if (keep) box.querySelector(":scope > .working")?.remove();
  else box.replaceChildren();
  box.append(bar);
  // Loading a model reports no progress, and a quick answer should not make the page flicker.
  setTimeout(() => bar.firstChild || bar.append(progressBar("")), 1500);
  try {
    const answer = await request(
      (label, done, total) => (label || !keep) && bar.replaceChildren(progressBar(label, done, total)),
    );
    const focused = box.contains(document.activeElement) && document.activeElement.ariaLabel;
    box.replaceChildren(...[show(answer)].flat(2).filter(Boolean), ...notes(answer.notes));
    if (focused)
      [...box.querySelectorAll("[aria-label]")]
        .find((control) => control.ariaLabel === focused)
        ?.focus({ preventScroll: true });
    return answer;
  } catch (error) {
    box.replaceChildren(problem(error));
  } finally {
    box.ariaBusy = "false";
  }
}

/** A row of tabs over one panel. A click calls `onChoose`, which is to call `show`. */
export function tabs(label, names, onChoose) {
  const buttons = names.map((name) => button(name, () => onChoose(name), { role: "tab" }));
  const bar = make("div", { className: "tabs", role: "tablist", ariaLabel: label }, buttons);
  const panel = make("div", { role: "tabpanel" });
  const show = (name, element) => {
    for (const tab of buttons) tab.ariaSelected = String(tab.textContent === name);
    if (panel.firstChild !== element) panel.replaceChildren(element);
  };
  return { bar, panel, show };
}
