/** Which part of the image is on screen. Everything is drawn in screen pixels, so lines keep their width. */

import { limit } from "./dom.js";

/** @typedef {[number, number]} Point */
/** @typedef {number[]} Box x1, y1, x2, y2 and the angle in degrees */

export class View {
  width = 1;
  height = 1;
  /** Screen pixels to one of the image's. */
  scale = 1;
  /** The image point in the middle of the screen. @type {Point} */
  centre = [0, 0];

  /** Changes whenever the view does, so that layers can tell when to redraw. */
  get key() {
    return [this.width, this.height, this.scale, this.centre].join();
  }

  /** What dragging snaps to: a whole pixel, or a fraction of one when zoomed far in. */
  get step() {
    return this.scale <= 150 ? 1 : 10 ** Math.floor(Math.log10(10 / this.scale));
  }

  toScreen([x, y]) {
    return [(x - this.centre[0]) * this.scale + this.width / 2, (y - this.centre[1]) * this.scale + this.height / 2];
  }

  toImage([x, y]) {
    return [(x - this.width / 2) / this.scale + this.centre[0], (y - this.height / 2) / this.scale + this.centre[1]];
  }

  /** @param {Box} bounds @param {number} share how much of the screen they should fill */
  fit([x1, y1, x2, y2], share) {
    this.centre = [(x1 + x2) / 2, (y1 + y2) / 2];
    this.scale = share / (Math.max((x2 - x1) / this.width, (y2 - y1) / this.height) || 10 / this.height);
  }

  /** Whether the bounds are wholly in view, and large enough to work on. @param {Box} bounds */
  suits([x1, y1, x2, y2], leastShare) {
    const [left, top] = this.toScreen([x1, y1]);
    const [right, bottom] = this.toScreen([x2, y2]);
    const inside = left >= 0 && top >= 0 && right <= this.width && bottom <= this.height;
    return inside && Math.max((right - left) / this.width, (bottom - top) / this.height) >= leastShare;
  }

  pan(dx, dy) {
    this.centre = [this.centre[0] - dx / this.scale, this.centre[1] - dy / this.scale];
  }

  /** Zoom, keeping the image point under `about` where it is. */
  zoom(factor, about = [this.width / 2, this.height / 2]) {
    const held = this.toImage(about);
    this.scale = limit(this.scale * factor, 1e-14, 1e12);
    const [x, y] = this.toScreen(held);
    this.pan(about[0] - x, about[1] - y);
  }
}
