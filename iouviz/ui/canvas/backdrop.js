/** What lies behind the boxes: the photograph or the image's frame, and a numbered grid. */

import { add, set } from "./dom.js";

const COUNTABLE = 8; // screen pixels that an image pixel needs before the grid shows each one

/** Photographs already received, by key. Python sends each once. */
const photographs = (window.iouvizPhotographs ??= new Map());

export class Backdrop {
  /** @param {import("./canvas.js").Canvas} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    this.image = canvas.stage.querySelector(".photo");
    this.grid = canvas.stage.querySelector(".grid");
  }

  update({ photo }) {
    if (photo?.url) this.#remember(photo);
    const url = photographs.get(photo?.key);
    if (photo && !url) this.canvas.component.setTriggerValue("photo_lost", photo.key);
    if (url && this.shown !== photo.key) this.image.src = url;
    this.shown = url && photo.key;
    this.image.hidden = !url;
    this.canvas.stage.classList.toggle("on-photo", Boolean(photo));
    this.drawn = null;
  }

  #remember({ key, url }) {
    photographs.set(key, url);
    if (photographs.size > 12) photographs.delete(photographs.keys().next().value);
  }

  draw() {
    const { view, data } = this.canvas;
    if (this.drawn === view.key) return;
    this.drawn = view.key;
    this.grid.replaceChildren();
    if (data.frame) {
      const [x, y] = view.toScreen([0, 0]);
      const [width, height] = data.frame.map((side) => side * view.scale);
      Object.assign(this.image.style, { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` });
      this.image.classList.toggle("countable", view.scale >= COUNTABLE / 2);
      if (!data.photo) add(this.grid, "rect", { class: "frame", x, y, width, height });
    }
    const spacing = [1, 2, 5, 10].map((m) => m * 10 ** Math.floor(Math.log10(70 / view.scale))).find((s) => s * view.scale >= 70);
    if (view.scale >= COUNTABLE && (data.pixelGrid || !data.photo)) this.#rule(1, data.pixelGrid ? "pixels" : "faint");
    if (!data.photo) this.#number(this.#rule(spacing, "faint"));
  }

  /** Draw grid lines `spacing` apart, and return where they fall along each axis. */
  #rule(spacing, kind) {
    const { view } = this.canvas;
    const [first, last] = [view.toImage([0, 0]), view.toImage([view.width, view.height])];
    const ticks = [0, 1].map((axis) => {
      const start = Math.ceil(first[axis] / spacing);
      return Array.from({ length: Math.floor(last[axis] / spacing) - start + 1 }, (_, index) => {
        const value = (start + index) * spacing;
        return { value, at: view.toScreen([value, value])[axis] };
      });
    });
    const lines = [...ticks[0].map(({ at }) => `M${at},0V${view.height}`), ...ticks[1].map(({ at }) => `M0,${at}H${view.width}`)];
    add(this.grid, "path", { class: kind, d: lines.join("") });
    return ticks;
  }

  #number([across, down]) {
    const write = (value, x, y) => {
      set(add(this.grid, "text"), { x, y }).textContent = String(Number(value.toPrecision(12))).replace("-", "−");
    };
    for (const { value, at } of across) if (at > 30) write(value, at + 4, "1.1em");
    for (const { value, at } of down) if (at > 30) write(value, 4, at - 4);
  }
}
