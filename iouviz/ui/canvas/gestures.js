/** Turns pointer, wheel and key events on the stage into drags, pans and zooms. */

/** @typedef {{move: (point: number[]) => void, end?: () => void, cancel?: () => void}} Drag */

const PAN_KEYS = { ArrowLeft: [40, 0], ArrowRight: [-40, 0], ArrowUp: [0, 40], ArrowDown: [0, -40] };
const ZOOM = { "+": 1.5, "=": 1.5, "-": 1 / 1.5 };
const SLOP = 3; // screen pixels that a click may wander before it is a drag

export class Gestures {
  /** @type {Drag | null} */
  drag = null;
  #pointers = new Map();
  #pressedAt = null;

  /** @param {import("./canvas.js").Canvas} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    const on = (type, handler) => canvas.stage.addEventListener(type, handler, { passive: false });
    on("pointerdown", (event) => this.#down(event));
    on("pointermove", (event) => this.#move(event));
    on("pointerup", (event) => this.#up(event, "end"));
    on("pointercancel", (event) => this.#up(event, "cancel"));
    on("pointerleave", (event) => this.drag || canvas.ask("hover", null, event));
    // One finger on the background still scrolls the page.
    on("touchstart", (event) => (this.drag || event.touches.length > 1) && event.cancelable && event.preventDefault());
    on("wheel", (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
      canvas.look((view) => view.zoom(Math.exp(-pixels * (event.ctrlKey ? 0.01 : 0.002)), this.#point(event)));
    });
    on("keydown", (event) => this.#key(event));
    for (const button of canvas.stage.querySelectorAll("[data-key]")) {
      button.addEventListener("click", () => this.#navigate(button.dataset.key));
    }
  }

  #point(event) {
    const { left, top } = this.canvas.stage.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  #down(event) {
    if (event.button > 1 || event.target.closest("button")) return;
    const point = this.#point(event);
    this.#pointers.set(event.pointerId, point);
    this.canvas.stage.setPointerCapture(event.pointerId);
    if (this.#pointers.size > 1) return;
    this.#pressedAt = point;
    // Shift or the middle button pans, even where boxes cover the picture.
    this.drag = event.shiftKey || event.button === 1 ? null : this.canvas.ask("press", point, event);
    // Keeps the focus on the box that was just pressed, and the middle button from scrolling.
    if (this.drag || event.button === 1) event.preventDefault();
  }

  #move(event) {
    const point = this.#point(event);
    const before = this.#pointers.get(event.pointerId);
    if (!before) {
      this.canvas.stage.style.cursor = this.canvas.ask("hover", point, event) ?? "";
      return;
    }
    const [first, second] = this.#pointers.keys();
    if (this.#pressedAt && Math.hypot(point[0] - this.#pressedAt[0], point[1] - this.#pressedAt[1]) < SLOP) return;
    this.#pressedAt = null;
    this.#pointers.set(event.pointerId, point);
    if (this.drag) {
      if (event.pointerId === first) this.drag.move(point);
    } else if (second !== undefined) {
      const other = this.#pointers.get(event.pointerId === first ? second : first);
      const spread = ([x, y]) => Math.hypot(x - other[0], y - other[1]) || 1;
      this.canvas.look((view) => {
        view.pan((point[0] - before[0]) / 2, (point[1] - before[1]) / 2);
        view.zoom(spread(point) / spread(before), [(point[0] + other[0]) / 2, (point[1] + other[1]) / 2]);
      });
    } else if (event.pointerType !== "touch") {
      this.canvas.look((view) => view.pan(point[0] - before[0], point[1] - before[1]));
    }
  }

  #up(event, how) {
    const [first] = this.#pointers.keys();
    if (!this.#pointers.delete(event.pointerId) || event.pointerId !== first) return;
    this.drag?.[how]?.();
    if (this.#pressedAt && how === "end") this.canvas.ask("click", this.#pressedAt, Boolean(this.drag));
    this.drag = this.#pressedAt = null;
    this.canvas.sync.send();
  }

  #key(event) {
    if (event.ctrlKey || event.metaKey || !this.#navigate(event.key)) return;
    event.preventDefault();
    event.stopPropagation();
  }

  #navigate(key) {
    if (key in ZOOM) this.canvas.look((view) => view.zoom(ZOOM[key]));
    else if (key in PAN_KEYS) this.canvas.look((view) => view.pan(...PAN_KEYS[key]));
    else if (key === "0") this.canvas.fit();
    else return false;
    return true;
  }
}
