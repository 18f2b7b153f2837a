/** A step's chart: axes, and marks that Python traced in the axes' units. */

import { add, pathThrough } from "./dom.js";
import { buildMarks } from "./marks.js";
import { compile, formatNumber } from "./program.js";

export class Chart {
  /** @param {import("./canvas.js").Canvas} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    this.observer = new ResizeObserver(() => {
      if (!this.holder?.isConnected) return;
      this.#rule();
      canvas.draw();
    });
  }

  update({ chart }) {
    const holder = this.canvas.panel.querySelector(".chart");
    if (holder === this.holder) return;
    this.holder = holder;
    this.observer.disconnect();
    if (!holder) return;
    const { nodes, outputs, marks } = JSON.parse(chart.json);
    this.axes = chart.axes;
    const svg = holder.appendChild(document.createElementNS("http://www.w3.org/2000/svg", "svg"));
    Object.assign(svg, { role: "img", ariaLabel: `Chart of ${this.axes[1].label} against ${this.axes[0].label}` });
    this.rules = add(svg, "g", { class: "axes" });
    this.plot = add(svg, "g");
    this.program = compile(nodes, outputs);
    this.moveMarks = buildMarks(marks, this.plot, add(holder, "div", { "aria-hidden": true }));
    this.#rule();
    this.observer.observe(holder);
  }

  /** Lay out the axes for the room that there is. */
  #rule() {
    const em = parseFloat(getComputedStyle(this.holder).fontSize);
    const [left, right, top, bottom] = [2.4 * em, this.holder.clientWidth - em, 1.9 * em, this.holder.clientHeight - 2.6 * em];
    const [x, y] = this.axes;
    const share = ({ ticks }, value) => (value - ticks[0]) / (ticks.at(-1) - ticks[0]);
    this.toScreen = ([across, up]) => [left + share(x, across) * (right - left), bottom + share(y, up) * (top - bottom)];
    const write = (text, at, anchor) => (add(this.rules, "text", { x: at[0], y: at[1], "text-anchor": anchor }).textContent = text);
    this.plot.style.clipPath = `rect(${top - 8}px ${right + 8}px ${bottom + 8}px ${left - 8}px) view-box`;
    this.rules.replaceChildren();
    for (const tick of x.ticks) write(formatNumber(tick, "px"), [this.toScreen([tick, 0])[0], bottom + 1.2 * em], "middle");
    for (const tick of y.ticks) {
      const level = this.toScreen([0, tick])[1];
      add(this.rules, "path", { d: pathThrough([[left, level], [right, level]]) });
      write(formatNumber(tick, "px"), [left - 0.5 * em, level + 0.35 * em], "end");
    }
    write(x.label, [(left + right) / 2, bottom + 2.35 * em], "middle");
    write(y.label, [0, em], "start");
  }

  draw() {
    if (this.holder) this.moveMarks(this.program(this.canvas.inputs()), this.toScreen);
  }
}
