// The page's link to Python.

const LOST =
  "The connection to lscnb is gone, so nothing more can be saved. Start it again, and open the address that it prints.";

/**
 * Of the requests in one slot only the newest is answered, so a slow answer never replaces a newer one.
 * It has the events "pending", "lost", and "changed" for an edit in another tab.
 */
export class Link extends EventTarget {
  pendingEdits = 0;
  /** @type {Error | null} */
  lost = null;
  #page = crypto.randomUUID?.() ?? Math.random();
  #number = 0;
  #waiting = new Map();
  #model;

  constructor(model) {
    super();
    this.#model = model;
    model.on("msg:custom", (message) => this.#receive(message));
    model.on("comm:close", () => {
      this.lost = new Error(LOST);
      for (const request of this.#waiting.values()) request.reject(this.lost);
      this.dispatchEvent(new Event("lost"));
    });
    addEventListener("beforeunload", (event) => this.pendingEdits && event.preventDefault());
  }

  #receive({ id, isChanged, progress, error, canRestore, answer, notes }) {
    if (isChanged) return this.dispatchEvent(new Event("changed"));
    const [slot, request] = [...this.#waiting].find(([, waiting]) => waiting.id === id) ?? [];
    if (!request) return;
    if (progress) return request.onProgress?.(...progress);
    this.#waiting.delete(slot);
    if (error) request.reject(Object.assign(new Error(error), { canRestore }));
    else request.resolve({ ...answer, notes });
  }

  /**
   * @param {string} action
   * @param {object} args
   * @param {{slot?: string, onProgress?: Function}} options
   * @returns {Promise<any>}
   */
  ask(action, args = {}, { slot = action, onProgress } = {}) {
    return new Promise((resolve, reject) => {
      if (this.lost) return reject(this.lost);
      const id = `${this.#page}-${++this.#number}`;
      this.#waiting.set(slot, { id, resolve, reject, onProgress });
      this.#model.send({ action, arguments: args, id, slot: `${this.#page}-${slot}` });
    });
  }

  /** Every edit has a slot of its own, so that none is ever dropped. */
  edit(action, args) {
    const count = (step) => {
      this.pendingEdits += step;
      this.dispatchEvent(new Event("pending"));
    };
    count(1);
    return this.ask(action, args, { slot: `edit-${this.#number}` }).finally(() => count(-1));
  }

  /** Stops waiting for the requests in these slots, and lets Python give up their work. */
  forget(...slots) {
    for (const slot of slots) {
      if (this.#waiting.delete(slot) && !this.lost)
        this.#model.send({ action: "forget", slot: `${this.#page}-${slot}` });
    }
  }
}
