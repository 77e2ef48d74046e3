// Lines that can be read in context, ticked and labelled, by mouse or by keyboard.
import { copyButton, make, markedSentence, usageLine } from "../../report/templates/concordance.js";
import { button, fill } from "./parts.js";

/** @typedef {import("./app.js").App} App */
/** @typedef {{senses?: {id: string, name: string, colour?: string}[], onLabel?: Function, ticked?: Set<number>, onTick?: Function}} Options */

const FIRST_REACH = 500; // characters of a passage on either side
const DECIDERS = { rule: "by a rule", assistant: "by the assistant", check: "checked" };

/** @param {App} app */
function passageOf(app, { document, place, word, source }) {
  const box = make("div", { className: "passage", onclick: (event) => event.stopPropagation() });
  const load = (reach) =>
    fill(
      box,
      () =>
        app.link.ask(
          "passage",
          { document, start: place, end: place + [...word].length, reach },
          { slot: `${document}:${place}` },
        ),
      (text) => [
        make("p", { dir: "auto" }, markedSentence(text)),
        button("Wider", () => load(3 * reach)),
        copyButton({ ...text, source }),
      ],
      { keep: true },
    );
  load(FIRST_REACH);
  return box;
}

const keyOf = ({ id }) => (/^[1-9]$/.test(id) ? id : ({ other: "o", "cannot tell": "?" }[id] ?? ""));

/** Cuts the quotations that stand for senses to the words nearest the bracket, if they still differ. */
function shortNames(senses) {
  const short = senses.map(({ name }) => name.match(/(\S+ ){0,2}\S*\[.+\]\S*( \S+){0,2}/)?.[0] ?? name);
  return new Set(short).size === short.length ? short : senses.map(({ name }) => name);
}

/** With `senses`, a line has a button for each. It shows a label only once `onLabel` has saved it.
 * @param {App} app @param {any} usage @param {Options} options */
function labelledLine(app, usage, { senses = [], onLabel, ticked, onTick }) {
  // A check is taken back only by the key 0, since a gap in the random sample widens the intervals.
  const choose = (id) => (usage.label === id ? usage.decided_by !== "check" && label("") : label(id));
  const names = shortNames(senses);
  const chips = senses.map((sense, number) => {
    const title = sense.name + (keyOf(sense) && `: press ${keyOf(sense)}`);
    const chip = button(names[number], () => choose(sense.id), {
      className: "chip",
      tabIndex: -1,
      title,
      value: sense.id,
      ariaLabel: sense.name,
    });
    chip.dataset.key = keyOf(sense);
    chip.style.setProperty("--sense", sense.colour ?? "#555");
    return chip;
  });
  const how = make("span");
  const wordClass = make("span");
  const update = (values) => {
    Object.assign(usage, values);
    how.textContent = usage.sense === "unsorted" ? "unsorted" : (usage.sense && DECIDERS[usage.decided_by]) || "";
    wordClass.textContent = usage.word_class ?? "";
    if (tick) tick.checked = ticked.has(usage.row);
    for (const chip of chips) {
      chip.ariaPressed = String(chip.value === usage.label);
      chip.classList.toggle("sorted", !usage.label && chip.value === usage.sense);
    }
  };
  const label = async (id) => {
    element.ariaBusy = "true";
    if (await onLabel(usage, id)) update({ label: id });
    element.ariaBusy = "false";
  };
  const onchange = () => {
    ticked[tick.checked ? "add" : "delete"](usage.row);
    onTick();
  };
  const tick = ticked && make("input", { type: "checkbox", ariaLabel: "Tick this usage", tabIndex: -1, onchange });
  const element = usageLine(usage, "", tick, wordClass, how, make("span", { className: "chips" }, chips));
  const toggle = () => {
    const open = element.querySelector(".passage");
    if (open) open.remove();
    else if (usage.document) element.append(passageOf(app, usage));
  };
  element.querySelector("p").onclick = () => getSelection().isCollapsed && toggle();
  element.onkeydown = (event) => {
    const focus = (line) => line?.focus();
    const next = () => focus(element.nextElementSibling);
    const labelAndGo = (id) => () => {
      label(id);
      next();
    };
    const keys = {
      ...Object.fromEntries(senses.map((sense) => [keyOf(sense), labelAndGo(sense.id)])),
      0: () => senses.length && label(""),
      ArrowDown: next,
      ArrowUp: () => focus(element.previousElementSibling),
      Enter: toggle,
      x: () => tick?.click(),
      c: () => element.querySelector(".copy").dispatchEvent(new Event("click")),
    };
    if (event.target !== element || event.ctrlKey || event.metaKey || event.altKey || !keys[event.key]) return;
    event.preventDefault();
    keys[event.key]();
  };
  update({});
  element.tabIndex = 0;
  return { element, usage, update, toggle };
}

/** The same lines change in place, so that no click or keystroke falls between two versions of them.
 * @param {App} app */
export function lineList(app) {
  const element = make("ol", { className: "usages" });
  let [lines, layout] = [[], ""];
  /** @param {Options} options */
  const show = (usages, options = {}) => {
    const [old, oldLayout] = [lines, layout];
    layout = JSON.stringify([usages.map(({ row }) => row), options.senses?.map(({ id, name }) => [id, name])]);
    if (layout === oldLayout) {
      for (const [number, line] of old.entries()) if (line.element.ariaBusy !== "true") line.update(usages[number]);
      return lines;
    }
    lines = usages.map((usage) => labelledLine(app, usage, options));
    const same = (line) => lines.find(({ usage }) => usage.row === line?.usage.row);
    const focused = same(old.find((line) => line.element === document.activeElement));
    for (const line of old) if (line.element.querySelector(".passage")) same(line)?.toggle();
    element.replaceChildren(...lines.map((line) => line.element));
    focused?.element.focus({ preventScroll: true });
    return lines;
  };
  return { element, show };
}
