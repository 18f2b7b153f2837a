/**
 * Hands edits to Python, which owns the state.
 *
 * Python's boxes are taken back only once it has seen every edit; otherwise a late rerun would pull a box back.
 */

const QUIET = 250; // milliseconds after the last key before the edit is sent

export class Sync {
  /** Every change that Python hasn't confirmed. Each message repeats them, since Streamlit may deliver only the last. */
  #changes = {};
  #unsent = false;
  #awaited = null;
  #timer;

  /** @param {import("./canvas.js").Canvas} canvas */
  constructor(canvas) {
    this.canvas = canvas;
  }

  record(name, value) {
    this.#changes[name] = value;
    this.#unsent = true;
  }

  send() {
    clearTimeout(this.#timer);
    if (!this.#unsent) return;
    this.#unsent = false;
    this.#awaited = Math.random().toString(36).slice(2);
    this.canvas.component.setStateValue("edit", { token: this.#awaited, changes: { ...this.#changes } });
  }

  sendSoon() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.send(), QUIET);
  }

  /** Whether Python is up to date, given the token of the last edit that it saw. */
  settle(token) {
    if (this.#unsent || (this.#awaited && token !== this.#awaited)) return false;
    this.#changes = {};
    this.#awaited = null;
    return true;
  }
}
