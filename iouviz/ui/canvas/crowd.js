/** Every box of an image on one bitmap, which is redrawn only when the view, the boxes or the selection change. */

import { add } from "./dom.js";
import { BODY, CORNERS, areaOf, gripAt, gripPoint } from "./grips.js";

/**
 * @typedef {object} Row one box, as iouviz/ui/inspect/rows.py describes it
 * @property {string} id
 * @property {"a" | "b"} side
 * @property {import("./view.js").Box} box
 * @property {number} colour into the palette
 * @property {string} tag
 * @property {boolean} faint
 */

const MOST_TAGS = 60;
const CROWDED = 150;
const TAG_HEIGHT = 19;

export class Crowd {
  /** @param {import("./canvas.js").Canvas} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    this.picture = add(canvas.stage.querySelector(".underlay"), "canvas", { class: "crowd" });
  }

  /** The rows under a screen point, smallest first. @param {Row[]} rows */
  at(rows, point) {
    const [x, y] = this.canvas.view.toImage(point);
    const slack = 4 / this.canvas.view.scale;
    const covers = ({ box }) =>
      box[4]
        ? gripAt(this.canvas.view, box, point, { edgeReach: 0 }) === BODY
        : x >= box[0] - slack && x <= box[2] + slack && y >= box[1] - slack && y <= box[3] + slack;
    return rows.filter(covers).sort((a, b) => a.faint - b.faint || areaOf(a.box) - areaOf(b.box));
  }

  /**
   * @param {Row[]} rows
   * @param {string[]} palette CSS colours
   * @param {Row | undefined} selected left out, as it is drawn live; the rest dims
   * @param {number[][][]} outline the selected object's polygons
   */
  draw(rows, palette, selected, outline) {
    const { view, stage } = this.canvas;
    const ratio = devicePixelRatio;
    Object.assign(this.picture, { width: view.width * ratio, height: view.height * ratio });
    const pen = this.picture.getContext("2d");
    pen.scale(ratio, ratio);
    // A bitmap can't follow the theme by itself, so the page resolves each colour.
    const resolve = (colour) => ((this.picture.style.color = colour), getComputedStyle(this.picture).color);
    const [inks, paper] = [palette.map(resolve), resolve("var(--paper)")];
    const cased = stage.classList.contains("on-photo");

    const visible = [];
    for (const row of rows) {
      const points = CORNERS.map((corner) => gripPoint(view, row.box, corner));
      const outside = (axis, end) => points.every((p) => p[axis] < 0) || points.every((p) => p[axis] > end);
      if (row !== selected && !outside(0, view.width) && !outside(1, view.height)) visible.push({ row, points });
    }
    const crowded = visible.length > CROWDED;
    const trace = (points) => {
      pen.beginPath();
      for (const point of points) pen.lineTo(...point);
      pen.closePath();
    };
    const stroke = (ink, width) => {
      Object.assign(pen, { strokeStyle: ink, lineWidth: width });
      pen.stroke();
    };
    // Truths go underneath, where they show through the gaps in a prediction's dashes.
    for (const { row, points } of visible.toReversed().sort((one, other) => (one.row.side === "b") - (other.row.side === "b"))) {
      const width = crowded || row.faint ? 1.25 : 2.5;
      pen.globalAlpha = (row.faint ? 0.6 : 1) * (selected ? 0.35 : 1);
      pen.setLineDash(row.side === "b" ? (crowded ? [4, 2] : [9, 5]) : []);
      trace(points);
      if (cased && !crowded) stroke("#000", 2 * width);
      stroke(inks[row.colour], width);
    }
    pen.setLineDash([]);
    pen.globalAlpha = 1;
    for (const polygon of outline) {
      trace(polygon.map((point) => view.toScreen(point)));
      stroke(paper, 4);
      stroke(resolve("light-dark(#000, #fff)"), 1.5);
    }
    const tagged = visible.filter(({ row }) => !row.faint);
    if (!selected && tagged.length <= MOST_TAGS) this.#tag(pen, tagged, inks, paper);
  }

  /** Name each box at the first of its corners where no other name stands. */
  #tag(pen, boxes, inks, paper) {
    const { view, stage } = this.canvas;
    pen.font = `600 14px ${getComputedStyle(stage).fontFamily}`;
    pen.textBaseline = "middle";
    const taken = [];
    for (const { row, points } of boxes) {
      const width = pen.measureText(row.tag).width + 8;
      const [[left, top], , [right, bottom]] = points;
      const above = [[left, top - TAG_HEIGHT], [left, top]];
      const below = [[right - width, bottom], [right - width, bottom - TAG_HEIGHT]];
      const free = ([x, y]) =>
        x >= 0 && y >= 0 && x + width <= view.width && y + TAG_HEIGHT <= view.height &&
        taken.every((other) => Math.abs(other.y - y) >= TAG_HEIGHT || x >= other.x + other.width || other.x >= x + width);
      const place = (row.side === "a" ? [...above, ...below] : [...below, ...above]).find(free);
      if (!place) continue;
      const [x, y] = place;
      taken.push({ x, y, width });
      pen.fillStyle = inks[row.colour];
      pen.beginPath();
      pen.roundRect(x, y, width, TAG_HEIGHT, 4);
      pen.fill();
      pen.fillStyle = paper;
      pen.fillText(row.tag, x + 4, y + TAG_HEIGHT / 2 + 1);
    }
  }
}
