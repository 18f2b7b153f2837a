/** Guess the IoU: the canvas, with a form in its panel that answers a round or goes on to the next. */

import { mount } from "./canvas.js";

class QuizForm {
  /** @param {import("./canvas.js").Canvas} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    const { panel, root } = canvas;
    panel.addEventListener("input", ({ target }) => {
      for (const twin of panel.querySelectorAll("input")) if (twin !== target) twin.value = target.value;
    });
    // A number typed at the slider goes into the field beside it.
    panel.addEventListener("keydown", ({ target, key }) => {
      if (target.type !== "range" || !/^[\d.]$/.test(key)) return;
      target.form.elements.guess.value = "";
      target.form.elements.guess.focus();
    });
    panel.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#submit(event.target);
    });
    // The second half of a double click, like a key held down, would skip whatever came next.
    panel.addEventListener("click", (event) => event.detail > 1 && event.target.closest("button") && event.preventDefault());
    root.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || (event.target.closest("button") && !event.repeat)) return;
      event.preventDefault();
      if (!event.repeat) panel.querySelector("form").requestSubmit();
    });
  }

  #submit(form) {
    const { sync, data } = this.canvas;
    sync.record("submit", { turn: data.turn, guess: form.elements.guess?.valueAsNumber });
    sync.send();
  }

  /** An edit says which turn it belongs to, since it may reach Python after that turn is over. */
  edited(name) {
    const { sync, data, boxes } = this.canvas;
    sync.record("drag", { turn: data.turn, box: boxes[name] });
    return true;
  }

  update(data) {
    if (this.turn === data.turn) return;
    this.turn = data.turn;
    this.canvas.boxes = { ...data.boxes };
    // Once drawn, since B has no handle until then. The slider takes the focus without raising a phone's keyboard.
    queueMicrotask(() => {
      const { panel, stage } = this.canvas;
      const first = data.locked.includes("b") ? panel.querySelector("input, button") : stage.querySelector(".body");
      first?.focus({ preventScroll: true });
    });
  }
}

export default (component) => mount(component, [QuizForm]);
