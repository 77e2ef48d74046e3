// The explorer's frame: the search box, and the three screens under it.
import { make } from "../../report/templates/concordance.js";
import { addressOf, firstView, readAddress, textsAddress } from "./address.js";
import { findingsScreen } from "./findings.js";
import { Link } from "./link.js";
import { noticesBar } from "./notices.js";
import { button, counted, hint, problem, row, tabs } from "./parts.js";
import { WordState } from "./state.js";
import { textsScreen } from "./texts.js";
import { wordPage } from "./word.js";

const SEARCH_HELP =
  'Type a word or a phrase. "cars" in quotation marks is that form alone, car|carriage is either, ' +
  "motor* is any word that begins so, and car NEAR/5 horse is one within five words of the other.";
const SCREENS = ["Word", "Findings", "Texts"];

export class App {
  /** @type {import("./address.js").Choice | null} the texts that are open, or being opened */
  choice = null;
  /** @type {any} what Python said of them */
  about = null;
  /** @type {WordState | null} */
  word = null;
  screen = "Texts";
  #wordPage;
  #texts;
  #findings;
  #isRestoring = true;
  #search = make("input", {
    type: "search",
    ariaLabel: "Word or phrase",
    placeholder: "Look up a word or a phrase",
    disabled: true,
  });
  #name = make("span", { className: "hint" });
  #toast = make("div", { className: "toast", ariaLive: "polite" });
  #screens = tabs("Screens", SCREENS, (screen) => this.show(screen));

  constructor(model) {
    this.isAlone = model.get("isAlone");
    this.link = new Link(model);
    this.notices = noticesBar(this);
    const saving = make("span", { className: "hint saving-state", role: "status" });
    const alarm = make("div", { className: "alarm" });
    this.link.addEventListener("pending", () => {
      saving.textContent = this.link.pendingEdits ? `Saving ${counted(this.link.pendingEdits, "change")}…` : "";
    });
    this.link.addEventListener("lost", () => alarm.replaceChildren(problem(this.link.lost)));
    this.link.addEventListener("changed", () => this.word?.catchUp());
    addEventListener("focus", () => this.word?.catchUp());
    if (this.isAlone) addEventListener("popstate", () => this.#texts && this.#restore(readAddress()));

    const onsubmit = (event) => {
      event.preventDefault();
      if (this.#search.value.trim()) this.lookUp(this.#search.value.trim());
    };
    const form = make("form", { role: "search", onsubmit }, this.#search);
    const header = make("header", {}, make("b", {}, "lscnb"), this.#name, form, saving, this.#screens.bar);
    this.element = make(
      "div",
      { className: "lscnb-corpus mathjax_ignore" },
      alarm,
      header,
      this.notices.element,
      this.#screens.panel,
      this.#toast,
    );
    this.element.addEventListener("click", (event) => this.#followChart(event));
    this.element.addEventListener("keydown", (event) => this.#takeKey(event));
  }

  async start(word) {
    const { builtIn, choice } = await this.link.ask("start");
    const place = this.isAlone ? readAddress() : { word, choice: null };
    this.#texts = textsScreen(this, builtIn, place.choice ?? choice);
    this.show(this.screen);
    await this.#restore({ ...place, choice: place.choice ?? choice });
  }

  /** @param {Partial<ReturnType<typeof readAddress>>} place */
  async #restore({ choice, screen, word, view = firstView() }) {
    this.#isRestoring = true;
    if (choice?.source && textsAddress(choice) !== textsAddress(this.choice)) {
      this.show("Texts");
      await this.#texts.open(choice);
    }
    if (this.about) {
      // Someone may have chosen a screen while the texts were being read.
      const usual = this.screen === "Texts" && (word || !this.about.notes.length) ? "Word" : this.screen;
      if (!word) this.#closeWord();
      else if (word === this.word?.query) this.word.goTo(view);
      else this.lookUp(word, view);
      this.show(SCREENS.includes(screen) ? screen : usual);
    }
    this.#remember("replaceState");
    this.#isRestoring = false;
  }

  /** @param {"pushState" | "replaceState"} how */
  #remember(how = "pushState") {
    const address = addressOf(this.choice, this.screen, this.word?.query, this.word?.view);
    const isDue = how === "replaceState" || (!this.#isRestoring && address !== location.hash);
    if (this.isAlone && isDue) history[how](null, "", address);
  }

  #followChart(event) {
    const href = event.target.closest("a")?.getAttribute("href") ?? "";
    if (!href.startsWith("#usages?")) return;
    event.preventDefault();
    const { word, ...filters } = Object.fromEntries(new URLSearchParams(href.slice("#usages?".length)));
    if (word && word !== this.word.query) this.lookUp(word, { filters });
    else this.word.read(filters);
  }

  #takeKey(event) {
    event.stopPropagation(); // or JupyterLab takes the keys for itself, even Enter in a box
    if (event.target.matches("input:not([type=checkbox]), select, textarea") || event.ctrlKey || event.metaKey) return;
    if (event.key === "u" && this.screen === "Word") this.word?.undo(false);
    if (event.key === "/") {
      event.preventDefault();
      this.#search.select();
    }
  }

  #welcome() {
    const pinned = this.about.pinned.map((word) => button(word, () => this.lookUp(word)));
    const title = make("h2", {}, `${this.about.name}: ${this.about.size}`);
    return make("section", { className: "panel" }, title, make("p", {}, SEARCH_HELP), row(pinned));
  }

  #contents() {
    if (this.screen === "Texts") return this.#texts?.element ?? hint("Starting…");
    if (!this.about) return hint("Open some texts first.");
    return this.screen === "Findings" ? this.#findings.show() : (this.#wordPage ?? this.#welcome());
  }

  show(screen) {
    this.screen = screen;
    this.#screens.show(screen, this.#contents());
    this.#remember();
  }

  say(message) {
    this.#toast.replaceChildren(message);
    setTimeout(() => message.remove(), 8000);
  }

  #closeWord() {
    this.word?.close();
    this.word = this.#wordPage = null;
    this.#search.value = "";
  }

  /** @param {import("./address.js").Choice} choice */
  opening(choice) {
    this.#closeWord();
    this.#findings?.stop();
    this.choice = choice;
    this.about = null;
    this.#search.disabled = true;
    this.#name.textContent = "";
    this.notices.refresh();
  }

  opened(about) {
    this.about = about;
    this.#findings = findingsScreen(this);
    this.#name.textContent = about.name;
    this.notices.refresh();
    this.#search.disabled = false;
    this.#search.focus({ preventScroll: true });
    this.show(this.screen);
    // A word's senses are asked for in the same slot, and so go first.
    this.link.ask("prepare", {}, { slot: "senses" }).catch(() => {});
  }

  /** `finding` is the text of the finding that led here. */
  lookUp(query, view = {}, finding = "") {
    this.#closeWord();
    this.#search.value = query;
    this.word = new WordState(this, query, view);
    this.word.addEventListener("view", () => this.#remember());
    this.#wordPage = wordPage(this.word, finding);
    this.show("Word");
    if (this.element.getBoundingClientRect().top < 0) this.element.scrollIntoView();
  }
}

export default {
  render({ model, el }) {
    const app = new App(model);
    el.append(app.element);
    app.start(model.get("word"));
  },
};
