/** The live picture that every page shares: draggable boxes, the marks that Python traced, and a panel of values. */

import { Backdrop } from "./backdrop.js";
import { Editor } from "./editor.js";
import { Gestures } from "./gestures.js";
import { buildMarks } from "./marks.js";
import { compile, slotsOf } from "./program.js";
import { Sync } from "./sync.js";
import { View } from "./view.js";

const NO_BOX = [0, 0, 0, 0, 0];

/**
 * A page adds behaviour as layers. Every method is optional; the last layer to answer a press or hover has it.
 * @typedef {object} Layer
 * @property {(data: any, settled: boolean) => void} [update] new data has come from Python
 * @property {() => void} [draw] a box or the view has moved
 * @property {(point: number[], event: PointerEvent) => import("./gestures.js").Drag | null} [press]
 * @property {(point: number[] | null, event: PointerEvent) => string | null} [hover] gives the cursor
 * @property {(point: number[], onBox: boolean) => any} [click]
 * @property {(name: string) => any} [edited] returns true if it has recorded the edit itself
 */

export class Canvas {
  view = new View();
  /** @type {Record<string, import("./view.js").Box | null>} */
  boxes = {};
  /** Other inputs to the program, by name. @type {Record<string, number>} */
  knobs = {};
  /** The program's named values on this frame. @type {Record<string, number>} */
  values = {};
  /** The boxes that can't be edited. @type {string[]} */
  locked = [];
  turnable = false;
  #untouched = true;

  /** @param {ShadowRoot} root @param {Array<new (canvas: Canvas) => Layer>} layers */
  constructor(root, layers) {
    this.root = root;
    this.stage = root.querySelector(".stage");
    this.panel = root.querySelector(".panel");
    this.sync = new Sync(this);
    this.gestures = new Gestures(this);
    this.editor = new Editor(this);
    /** @type {Layer[]} */
    this.layers = [new Backdrop(this), this.editor, ...layers.map((Layer) => new Layer(this))];
    new ResizeObserver(() => this.#resize()).observe(this.stage);
  }

  update(component) {
    const [before, data] = [this.data, component.data];
    this.component = component;
    this.data = data;
    if (data.live.key !== this.live?.key) this.#build({ key: data.live.key, ...JSON.parse(data.live.json) });
    const settled = this.sync.settle(data.seen) && !this.gestures.drag;
    if (settled) this.boxes = { ...data.boxes };
    this.locked = data.locked ?? [];
    this.turnable = Boolean(data.turnable);
    this.knobs = { ...this.knobs, ...data.knobs };
    this.root.querySelector(".canvas").className = `canvas ${data.look ?? ""}`;
    for (const layer of this.layers) layer.update?.(data, settled);

    if (!before) this.#resize();
    else if (data.view.subject !== before.view.subject) this.fit();
    else if (data.view.revision !== before.view.revision && !this.view.suits(data.view.bounds, data.view.share / 3)) {
      this.look((view) => view.fit(data.view.bounds, data.view.share));
    } else this.draw();
  }

  #build(live) {
    this.live = live;
    const opened = [...this.panel.querySelectorAll("details")].findIndex((details) => details.open);
    this.panel.innerHTML = live.panel;
    this.panel.querySelectorAll("details")[opened]?.setAttribute("open", "");
    this.program = compile(live.nodes, live.outputs);
    this.moveMarks = buildMarks(live.marks, this.stage.querySelector(".marks"), this.stage.querySelector(".labels"));
    this.fillSlots = slotsOf(this.root);
  }

  /** The program's inputs, in the order that Python traced them. */
  inputs(boxes = this.boxes) {
    const { live } = this;
    const knobs = live.knobs.map((name) => this.knobs[name]);
    return [...live.boxes.flatMap((name) => boxes[name] ?? NO_BOX), 1 / this.view.scale, ...knobs];
  }

  /** A program for some of the named values alone, to run many times a frame. */
  programFor(...names) {
    const { nodes, outputs, values } = this.live;
    return compile(nodes, names.map((name) => outputs[values[name]]));
  }

  draw() {
    const results = this.program(this.inputs());
    for (const [name, position] of Object.entries(this.live.values)) this.values[name] = results[position];
    this.fillSlots(this.values);
    this.moveMarks(results, (point) => this.view.toScreen(point));
    for (const layer of this.layers) layer.draw?.();
  }

  edit(name, box) {
    this.boxes[name] = box;
    if (!this.ask("edited", name)) this.sync.record(name, box);
    this.draw();
  }

  /** The first answer from the layers, front to back. */
  ask(question, ...details) {
    for (const layer of this.layers.toReversed()) {
      const answer = layer[question]?.(...details);
      if (answer) return answer;
    }
    return null;
  }

  /** @param {(view: View) => void} change */
  look(change) {
    change(this.view);
    this.#untouched = false;
    this.draw();
  }

  fit() {
    this.look((view) => view.fit(...this.data.view.home));
    this.#untouched = true;
  }

  #resize() {
    const { clientWidth: width, clientHeight: height } = this.stage;
    if (!width || !this.data || (width === this.view.width && height === this.view.height)) return;
    Object.assign(this.view, { width, height });
    if (this.#untouched) this.fit();
    else this.draw();
  }
}

/** Streamlit calls a component again on every rerun: build the canvas once, then update it. */
export function mount(component, layers) {
  const holder = component.parentElement.querySelector(".canvas");
  holder.canvas ??= new Canvas(component.parentElement, layers);
  holder.canvas.update(component);
}
