/** The bar that leads through a lesson, the keys of a clicker, and what each step remembers. */

import { add, set } from "./dom.js";

const PAGE_KEYS = { PageDown: 1, PageUp: -1 };
const ARROW_KEYS = { ArrowRight: 1, ArrowLeft: -1 };
const PRESENTER_KEYS = { ArrowDown: 1, ArrowUp: -1 };

/** Each step's boxes and knobs as they were left. Python needs none of it, so a drag costs the server nothing. */
const leftAs = (window.iouvizSteps ??= new Map());

const BAR = `
  <button data-go="list">Lessons</button>
  <span class="lesson-title"></span>
  <span class="stops"></span>
  <span class="unseen" role="status"></span>
  <span class="moves"><button data-go="back">Back</button><button data-go="next" class="primary"></button></span>
  <span class="modes"><button data-go="reset">Reset</button></span>`;

export class Steps {
  /** The step last asked for, which is ahead of the one shown until Python answers. */
  #wanted;
  #solved = new Set();

  /** @param {import("./canvas.js").Canvas} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    this.bar = add(canvas.stage.parentElement, "nav", { class: "bar", "aria-label": "Steps" });
    this.bar.innerHTML = BAR;
    canvas.stage.before(this.bar);
    const actions = { list: () => this.go(""), back: () => this.#turn(-1), next: () => this.#turn(1), reset: () => this.#reset() };
    this.bar.addEventListener("click", ({ target: { dataset } }) => (dataset.address ? this.go(dataset.address) : actions[dataset.go]?.()));
    whileShown(canvas, "keydown", (event) => this.#key(event));
  }

  update({ address, lesson, course, look }, settled) {
    if (settled || !this.#wanted) this.#wanted = { address, presenting: look === "presenting" };
    if (address !== this.address) {
      this.address = address;
      this.canvas.gestures.drag = null;
      if (this.canvas.stage.contains(this.canvas.root.activeElement)) this.canvas.root.activeElement.blur();
      this.#label(lesson, course);
    }
    const { boxes, knobs } = leftAs.get(address) ?? this.canvas.data;
    Object.assign(this.canvas, { boxes: { ...boxes }, knobs: { ...knobs } });
  }

  #label({ title, steps }, course) {
    const part = (selector) => this.bar.querySelector(selector);
    const index = steps.findIndex(([address]) => address === this.address);
    if (part(".lesson-title").textContent !== title) {
      part(".lesson-title").textContent = title;
      part(".stops").replaceChildren();
      steps.forEach(([address, name], at) => {
        const stop = add(part(".stops"), "button", { "data-address": address, title: name, "aria-label": `Step ${at + 1}: ${name}` });
        stop.textContent = at + 1;
      });
    }
    [...part(".stops").children].forEach((stop, at) => set(stop, { "aria-current": at === index && "step" }));
    part("[role=status]").textContent = `Step ${index + 1} of ${steps.length}: ${steps[index][1]}`;
    set(part("[data-go=back]"), { "aria-disabled": this.address === course[0] });
    part("[data-go=next]").textContent = this.address === course.at(-1) ? "Finish" : index === steps.length - 1 ? "Next lesson" : "Next";
  }

  /** Ask Python for a step, or with "" for the list. */
  go(address = this.#wanted.address, presenting = this.#wanted.presenting) {
    this.#wanted = { address, presenting };
    this.canvas.sync.record("go", [address, presenting]);
    this.canvas.sync.send();
    return true;
  }

  #turn(by) {
    const { course } = this.canvas.data;
    const index = course.indexOf(this.#wanted.address) + by;
    if (this.#wanted.address && index >= 0) this.go(course[index] ?? "");
  }

  #key(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || event.shiftKey) return;
    // A focused box keeps its arrows from getting here; a slider's or a choice's are left to it.
    const arrows = event.composedPath()[0].matches?.("input") ? {} : { ...ARROW_KEYS, ...(this.#wanted.presenting && PRESENTER_KEYS) };
    const by = { ...PAGE_KEYS, ...arrows }[event.key];
    if (!by) return;
    event.preventDefault();
    this.#turn(by);
  }

  #reset() {
    leftAs.delete(this.address);
    this.canvas.update(this.canvas.component);
    this.canvas.fit();
  }

  edited() {
    const { boxes, knobs } = this.canvas;
    leftAs.set(this.address, { boxes, knobs });
    return true;
  }

  draw() {
    const [lesson] = this.address.split("/");
    if (!this.canvas.values.solved || !("solved" in this.canvas.live.values) || this.#solved.has(lesson)) return;
    this.canvas.sync.record("solved", [...this.#solved.add(lesson)]);
    this.canvas.sync.sendSoon();
  }
}

/** Listen to the whole document for as long as the canvas is in it. */
export function whileShown(canvas, type, handler) {
  document.addEventListener(type, function listener(event) {
    if (canvas.stage.isConnected) handler(event);
    else document.removeEventListener(type, listener);
  });
}
