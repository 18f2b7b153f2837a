/** Colours the stage by the value that the variant would have with B centred on each point. */

import { add } from "./dom.js";

const CELL = 4; // screen pixels

export class ValueMap {
  /** @param {import("./canvas.js").Canvas} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    this.picture = add(canvas.stage.querySelector(".underlay"), "canvas", { class: "map", "data-testid": "value-map" });
    this.legend = add(canvas.stage, "div", { class: "legend" });
  }

  update({ map, live }) {
    this.picture.hidden = this.legend.hidden = !map;
    if (!map || this.builtFor === live.key) return;
    this.builtFor = live.key;
    this.program = this.canvas.programFor(map.value);
    this.legend.innerHTML = `${map.label} with B centred here <span>−1 <i></i> 1</span>`;
    this.legend.querySelector("i").style.background = `linear-gradient(to right, ${map.ramp})`;
    this.colours = bands(map.ramp);
  }

  draw() {
    const { boxes, view, data } = this.canvas;
    if (!data.map) return;
    const [x1, y1, x2, y2, angle] = boxes.b;
    const [width, height] = [x2 - x1, y2 - y1];
    // Moving B, the usual drag, leaves the map as it is.
    const key = [data.live.key, view.key, boxes.a, width.toPrecision(9), height.toPrecision(9), angle].join();
    if (key === this.drawn) return;
    this.drawn = key;

    const cell = data.turnable ? 2 * CELL : CELL;
    const image = new ImageData(Math.ceil(view.width / cell), Math.ceil(view.height / cell));
    const pixels = new Uint32Array(image.data.buffer);
    const inputs = this.canvas.inputs();
    const b = 5 * this.canvas.live.boxes.indexOf("b");
    for (let index = 0; index < pixels.length; index++) {
      const [x, y] = view.toImage([((index % image.width) + 0.5) * cell, (Math.floor(index / image.width) + 0.5) * cell]);
      inputs[b] = x - width / 2;
      inputs[b + 1] = y - height / 2;
      inputs[b + 2] = x + width / 2;
      inputs[b + 3] = y + height / 2;
      const [value] = this.program(inputs);
      // Bands of 0.1 read as contours, and only an exact 0 takes the middle colour.
      pixels[index] = this.colours[10 + Math.sign(value) * Math.min(10, Math.ceil(Math.abs(value) * 10))];
    }
    Object.assign(this.picture, { width: image.width, height: image.height });
    Object.assign(this.picture.style, { width: `${image.width * cell}px`, height: `${image.height * cell}px` });
    this.picture.getContext("2d").putImageData(image, 0, 0);
  }
}

/** 21 colours along the ramp, as pixels. @param {string[]} ramp */
function bands(ramp) {
  const context = new OffscreenCanvas(21, 1).getContext("2d");
  const gradient = context.createLinearGradient(0.5, 0, 20.5, 0);
  ramp.forEach((colour, index) => gradient.addColorStop(index / (ramp.length - 1), colour));
  context.fillStyle = gradient;
  context.fillRect(0, 0, 21, 1);
  return new Uint32Array(context.getImageData(0, 0, 21, 1).data.buffer);
}
