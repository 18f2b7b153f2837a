/** A step's sliders and choices, and the Play and Step buttons of a slider that stands for time. */

export class Knobs {
  /** The request for the next frame, while a slider plays. */
  #frame = null;

  /** @param {import("./canvas.js").Canvas} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    canvas.panel.addEventListener("input", ({ target }) => {
      this.#pause();
      this.#turn(target, target.value);
    });
    canvas.panel.addEventListener("click", ({ target }) => {
      if (!target.dataset.act) return;
      const [slider, playing] = [target.parentElement.querySelector("input"), this.#frame !== null];
      this.#pause();
      if (target.dataset.act === "step") this.#turn(slider, slider.valueAsNumber + Number(slider.step));
      else if (!playing) this.#play(slider, target);
    });
  }

  update() {
    if (!this.button?.isConnected || this.canvas.knobs[this.slider.name] !== this.slider.valueAsNumber) this.#pause();
    for (const input of this.canvas.panel.querySelectorAll("input")) {
      const value = this.canvas.knobs[input.name];
      if (input.type === "radio") input.checked = Number(input.value) === value;
      else input.value = value;
    }
  }

  /** The input rounds the value to its own stops and limits. */
  #turn(input, value) {
    input.value = value;
    if (this.canvas.knobs[input.name] === Number(input.value)) return;
    this.canvas.knobs[input.name] = Number(input.value);
    this.canvas.ask("edited", input.name);
    this.canvas.draw();
  }

  #play(slider, button) {
    const [low, high, step] = [slider.min, slider.max, slider.step].map(Number);
    const from = slider.valueAsNumber < high ? slider.valueAsNumber : low;
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return this.#turn(slider, high);
    const began = performance.now();
    const advance = () => {
      this.#turn(slider, from + step * Math.floor(((performance.now() - began) / 1000) * slider.dataset.pace + 0.5));
      if (slider.valueAsNumber < high && slider.isConnected) this.#frame = requestAnimationFrame(advance);
      else this.#pause();
    };
    Object.assign(this, { slider, button });
    button.textContent = "Pause";
    advance();
  }

  #pause() {
    cancelAnimationFrame(this.#frame);
    this.#frame = null;
    if (this.button) this.button.textContent = "Play";
  }
}
