/** The boxes that can be edited: their handles, which one a press means, and the keyboard. */

import { add, pathThrough, set } from "./dom.js";
import { BODY, CORNERS, TURN_HANDLE, areaOf, centreOf, cursorFor, dragged, gripAt, gripPoint, turned } from "./grips.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const TURN_KEYS = { "[": -1, "]": 1, "{": -1, "}": 1 };
const HANDLE = 12;

export class Editor {
  /** The box under the mouse. Only its handles show, so the other's can't be caught by accident. */
  hovered = null;
  #elements = new Map();

  /** @param {import("./canvas.js").Canvas} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    this.layer = canvas.stage.querySelector(".handles");
  }

  get #names() {
    const { boxes, locked } = this.canvas;
    return Object.keys(boxes).filter((name) => boxes[name] && !locked.includes(name));
  }

  get #limits() {
    const { data, view } = this.canvas;
    const step = data.step ?? view.step;
    return { step, least: data.least || 0 };
  }

  draw() {
    const { boxes, view, turnable } = this.canvas;
    const names = this.#names;
    for (const [name, { group }] of this.#elements) group.style.display = names.includes(name) ? "" : "none";
    for (const name of names) {
      const { group, body, corners, stalk, knob } = this.#elements.get(name) ?? this.#build(name);
      const box = boxes[name];
      const points = CORNERS.map((corner) => gripPoint(view, box, corner));
      set(body, { d: pathThrough(points, true) });
      // On a small box the handles stand outside it, where they hide nothing.
      const outwards = Math.min(box[2] - box[0], box[3] - box[1]) * view.scale < 3 * HANDLE ? HANDLE / 2 : 0;
      corners.forEach((handle, index) => {
        const [x, y] = gripPoint(view, box, CORNERS[index], outwards);
        set(handle, { x: x - HANDLE / 2, y: y - HANDLE / 2 });
      });
      const [cx, cy] = gripPoint(view, box, [0, -1], TURN_HANDLE);
      set(stalk, { d: pathThrough([gripPoint(view, box, [0, -1]), [cx, cy]]) });
      set(knob, { cx, cy });
      group.classList.toggle("turnable", turnable);
      group.classList.toggle("resting", names.includes(this.hovered) && this.hovered !== name);
    }
  }

  #build(name) {
    const group = add(this.layer, "g", { class: `ink-${name === "a" ? "a" : "b"}` });
    const body = add(group, "path", {
      class: "body",
      tabindex: 0,
      role: "application",
      "aria-label": `Box ${name.toUpperCase()}`,
      "aria-describedby": "keys",
      "data-testid": `box-${name}`,
    });
    body.addEventListener("keydown", (event) => this.#nudge(name, event));
    const elements = {
      group,
      body,
      corners: CORNERS.map(() => add(group, "rect", { class: "handle", width: HANDLE, height: HANDLE, rx: 2 })),
      stalk: add(group, "path", { class: "handle turn" }),
      knob: add(group, "circle", { class: "handle turn", r: 7 }),
    };
    this.#elements.set(name, elements);
    return elements;
  }

  /** The box and grip that a press at this screen point would take. */
  target(point, event) {
    const { boxes, view, turnable } = this.canvas;
    const tag = event.composedPath().find((element) => element.dataset?.grabs)?.dataset.grabs;
    if (this.#names.includes(tag)) return { name: tag, grip: BODY };
    const touch = event.pointerType !== "mouse";
    const options = { turnable, edgeReach: touch ? 12 : 6 };
    const away = (name) => Math.hypot(...view.toScreen(centreOf(boxes[name])).map((at, axis) => at - point[axis]));
    const size = (name) => areaOf(boxes[name]) * view.scale ** 2;
    // A box inside another comes first; of two of a like size, the one whose middle is nearer.
    const inner = (a, b) => (Math.max(size(a), size(b)) > 1.5 * Math.min(size(a), size(b)) ? size(a) - size(b) : away(a) - away(b));
    const found = this.#names
      .reverse()
      .sort(inner)
      .map((name) => ({ name, grip: gripAt(view, boxes[name], point, options) }))
      .filter(({ grip }) => grip);
    return found.find(({ name, grip }) => grip !== BODY && (touch || name === this.hovered)) ?? found[0] ?? null;
  }

  hover(point, event) {
    const target = point && this.target(point, event);
    if (this.hovered !== (target?.name ?? null)) {
      this.hovered = target?.name ?? null;
      this.draw();
    }
    return target && cursorFor(target.grip, this.canvas.boxes[target.name][4]);
  }

  /** @returns {import("./gestures.js").Drag | null} */
  press(point, event) {
    const target = this.target(point, event);
    return target && this.drag(target.name, target.grip, point);
  }

  /** Start dragging a box by a grip. @returns {import("./gestures.js").Drag} */
  drag(name, grip, point) {
    const { canvas } = this;
    const [box, start] = [canvas.boxes[name], canvas.view.toImage(point)];
    const bearing = ([x, y]) => (Math.atan2(y - centreOf(box)[1], x - centreOf(box)[0]) * 180) / Math.PI;
    this.#elements.get(name)?.body.focus({ preventScroll: true, focusVisible: false });
    return {
      move: (to) => {
        const at = canvas.view.toImage(to);
        if (grip === "turn") canvas.edit(name, turned(box, box[4] + bearing(at) - bearing(start)));
        else canvas.edit(name, dragged(box, grip, [at[0] - start[0], at[1] - start[1]], this.#limits));
      },
      cancel: () => canvas.edit(name, box),
    };
  }

  #nudge(name, event) {
    const { canvas } = this;
    const [box, times] = [canvas.boxes[name], event.shiftKey ? 10 : 1];
    if (event.key in ARROWS) {
      const shift = ARROWS[event.key].map((sign) => sign * times * this.#limits.step);
      const grip = event.altKey ? ARROWS[event.key].map(Math.abs) : BODY;
      // Resizing is along the box's own sides, so it is done upright.
      const upright = dragged([...box.slice(0, 4), 0], grip, shift, this.#limits);
      canvas.edit(name, [...upright.slice(0, 4), box[4]]);
    } else if (event.key in TURN_KEYS && canvas.turnable) {
      canvas.edit(name, turned(box, box[4] + TURN_KEYS[event.key] * times));
    } else return;
    event.preventDefault();
    event.stopPropagation();
    canvas.sync.sendSoon();
  }
}
