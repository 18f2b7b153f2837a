/** The descent race: repeats the move that Python traced for each loss, and draws boxes, trails and loss curves. */

import { Chart } from "./chart.js";
import { add, pathThrough, set } from "./dom.js";
import { CORNERS, centreOf, gripPoint } from "./grips.js";
import { compile, formatNumber } from "./program.js";

const RESULTS = ["loss", "arrived", "x1", "y1", "x2", "y2", "angle"];

export class Race {
  racers = [];

  /** @param {import("./canvas.js").Canvas} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    this.track = add(canvas.stage.querySelector(".live"), "g", { "aria-hidden": true });
    canvas.stage.querySelector(".handles").before(this.track);
  }

  update({ race }) {
    const standings = this.canvas.panel.querySelector(".standings");
    if (standings !== this.standings) {
      this.standings = standings;
      this.chart = this.canvas.layers.find((layer) => layer instanceof Chart);
      this.track.replaceChildren();
      this.racers = race?.racers.map((racer) => this.#enter(racer)) ?? [];
    }
    this.#run();
  }

  #enter({ name, label, style, json }) {
    const { nodes, outputs, values } = JSON.parse(json);
    const row = add(this.standings, "div", { style, "data-testid": `racer-${name}` });
    row.innerHTML = `<b>${label} <svg aria-hidden="true"><path class="racer" d="M0,5H36" /></svg></b><span></span>`;
    return {
      name,
      move: compile(nodes, RESULTS.map((result) => outputs[values[result]])),
      trail: add(this.track, "path", { class: "racer trail", style }),
      box: add(this.track, "path", { class: "racer", style }),
      curve: this.chart.holder && add(this.chart.holder.querySelector("svg"), "path", { class: "racer", style }),
      standing: row.lastChild,
    };
  }

  /** The whole race is run at once, so that time can be wound either way and the start dragged at any moment. */
  #run() {
    const { boxes, data, knobs } = this.canvas;
    for (const racer of this.racers) {
      racer.history = [];
      for (let move = 0, box = boxes.b; move <= data.race.moves; move++) {
        const [loss, arrived, ...following] = racer.move([...boxes.a, ...box]);
        racer.history.push({ box, loss, arrived });
        box = following;
      }
      const arrival = racer.history.findIndex(({ arrived }) => arrived);
      knobs[`${racer.name}_arrival`] = arrival < 0 ? Infinity : arrival;
    }
  }

  edited(name) {
    if (name in this.canvas.boxes) this.#run();
  }

  draw() {
    const { view, knobs } = this.canvas;
    for (const { name, history, trail, box, curve, standing } of this.racers) {
      const past = history.slice(0, knobs.move + 1);
      const [now, arrival] = [past.at(-1), knobs[`${name}_arrival`]];
      set(trail, { d: pathThrough(past.map((each) => view.toScreen(centreOf(each.box)))) });
      set(box, { d: knobs.move ? pathThrough(CORNERS.map((corner) => gripPoint(view, now.box, corner)), true) : "" });
      if (curve) set(curve, { d: pathThrough(past.map(({ loss }, move) => this.chart.toScreen([move, loss]))) });
      standing.textContent = arrival <= knobs.move ? `✓ in ${arrival}` : `loss ${formatNumber(now.loss, 2)}`;
    }
  }
}
