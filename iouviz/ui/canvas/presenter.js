/** Presenter mode, and type as large as the screen has room for. */

import { add, set } from "./dom.js";
import { whileShown } from "./steps.js";

const SMALLEST_TYPE = 14;

export class Presenter {
  /** @param {import("./canvas.js").Canvas} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    this.holder = canvas.stage.parentElement;
    const modes = this.holder.querySelector(".modes");
    this.notes = Object.assign(add(modes, "button", { "aria-pressed": false }), { textContent: "Text" });
    this.toggle = add(modes, "button");
    this.toggle.addEventListener("click", () => this.#present(!this.presenting));
    this.notes.addEventListener("click", () => {
      set(this.notes, { "aria-pressed": this.holder.toggleAttribute("data-text") });
      this.#fitType();
    });
    whileShown(canvas, "keydown", ({ key }) => key === "Escape" && this.presenting && this.#present(false));
    // In full screen the browser keeps Escape for itself.
    whileShown(canvas, "fullscreenchange", () => !document.fullscreenElement && this.presenting && this.#present(false));
    // Some clickers send arrows, which a box or slider just dragged would take for itself.
    this.holder.addEventListener("click", ({ detail }) => this.presenting && detail && setTimeout(() => canvas.root.activeElement?.blur()));
    new ResizeObserver(() => this.#fitType()).observe(this.holder);
  }

  #present(on) {
    this.canvas.ask("go", undefined, on);
    // The holder itself, so that full screen ends when the lesson leaves the page. Where it is refused, the window will do.
    if (on) this.holder.requestFullscreen?.().catch(() => {});
    else if (document.fullscreenElement) document.exitFullscreen();
  }

  update({ look }) {
    this.presenting = look === "presenting";
    this.toggle.textContent = this.presenting ? "Exit" : "Present";
    this.notes.hidden = !this.presenting;
    // After this frame's values are in their slots.
    queueMicrotask(() => this.#fitType());
  }

  #fitType() {
    const side = this.holder.querySelector(".side");
    if (!side) return;
    side.style.fontSize = "";
    const overflows = () => side.scrollHeight > side.clientHeight + 1 || side.scrollWidth > side.clientWidth + 1;
    for (let size = parseFloat(getComputedStyle(side).fontSize); size > SMALLEST_TYPE && overflows(); ) {
      size *= 0.95;
      side.style.fontSize = `${size}px`;
    }
  }
}
