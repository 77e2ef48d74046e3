// The state of one word's page. Its parts are drawn from this, and change it only through its methods.
import { make } from "../../report/templates/concordance.js";
import { firstView } from "./address.js";
import { hint, notes, problem } from "./parts.js";

/** @typedef {import("./address.js").View} View */
/** @typedef {{id: string, name: string, colour: string, usages: number, checks: number, sources: string, definition: string}} Sense */
/** @typedef {{version: number, counts: number, undo: string, redo: string}} Judged `counts` is the last version that changed what is counted */

/**
 * Every answer says which version of the word's judgments it shows. Once a newer one is known, older
 * answers are dropped, and the event "counts" or "senses" has the parts ask again. The other events
 * are "view" and "history".
 */
export class WordState extends EventTarget {
  /** @type {Sense[]} */
  senses = [];
  /** @type {string[]} */
  classes = [];
  isAllSorted = false;
  /** @type {Set<number>} */
  ticked = new Set();
  /** @type {Judged | null} */
  judged = null;
  /** @type {Judged | null} */
  #drawn = null;
  #slots = new Set();
  #lastEdit = Promise.resolve();
  #isClosed = false;

  /** @param {import("./app.js").App} app @param {string} query @param {Partial<View>} view */
  constructor(app, query, view) {
    super();
    this.app = app;
    this.query = query;
    /** @type {View} */
    this.view = { ...firstView(), ...view };
  }

  /** The senses that a usage can be given. */
  get choices() {
    return this.senses.filter(({ id }) => id !== "unsorted");
  }

  #tell(event) {
    if (!this.#isClosed) this.dispatchEvent(new Event(event));
  }

  /** @param {Partial<View>} view */
  goTo(view) {
    this.view = { ...this.view, ...view };
    this.#tell("view");
  }

  /** Shows the lines that a number counts. */
  read(filters) {
    this.goTo({ ...firstView(), filters });
    this.#tell("scroll");
  }

  /** @param {Judged} judged */
  #learn(judged) {
    if (judged.version >= (this.judged?.version ?? 0)) this.judged = judged;
    this.#tell("history");
    const before = this.#drawn;
    if (this.app.link.pendingEdits || this.judged.version === before.version) return;
    this.#drawn = this.judged;
    this.#tell(this.judged.counts === before.counts ? "senses" : "counts");
  }

  /**
   * @param {string} action
   * @param {object} args
   * @param {{shows?: "version" | "counts" | null, onProgress?: Function}} options what the answer must be up to date with
   */
  async ask(action, args = {}, { shows = "version", onProgress } = {}) {
    const never = new Promise(() => {});
    if (this.#isClosed) return never;
    this.#slots.add(action);
    const answer = await this.app.link.ask(action, { query: this.query, ...args }, { onProgress });
    this.#drawn ??= answer.judgedBefore;
    this.#learn(answer.judged);
    return shows && answer.judgedBefore[shows] < this.judged[shows] ? never : answer;
  }

  /** Finds out whether another tab, a sheet or the assistant has changed the judgments. */
  catchUp() {
    return this.ask("history", {}, { shows: null }).catch(() => {});
  }

  /** Resolves to the answer once the change is saved, or to nothing if it was not. */
  edit(action, args = {}) {
    const saved = (answer) => {
      if (answer.notes.length) this.app.say(make("div", {}, notes(answer.notes)));
      this.#learn(answer.judged);
      return answer;
    };
    const refused = (error) => {
      this.app.say(problem(error));
      this.catchUp();
    };
    const edit = this.app.link.edit(action, { query: this.query, ...args }).then(saved, refused);
    this.#lastEdit = edit;
    return edit;
  }

  /** Python refuses it if the step is no longer the one that this page names. */
  async undo(redo) {
    await this.#lastEdit;
    if (!this.judged) return;
    const answer = await this.edit("undo", { redo, version: this.judged.version });
    if (answer) this.app.say(hint(`${redo ? "Redid" : "Undid"} ${answer.what}.`));
  }

  close() {
    this.#isClosed = true;
    this.app.link.forget(...this.#slots);
  }
}
