/** Inspect's canvas: all of an image's boxes, of which the selected one and its partner are the live pair. */

import { mount } from "./canvas.js";
import { Crowd } from "./crowd.js";
import { add } from "./dom.js";
import { BODY, areaOf, dragged } from "./grips.js";
import { Roster } from "./roster.js";

const OTHER = { a: "b", b: "a" };
const newKey = () => Math.random().toString(36).slice(2);

class Inspector {
  sheet = { rows: [], palette: [], legend: [] };
  selected;
  partner;
  /** The side that the next drag will add a box to. @type {"a" | "b" | null} */
  drawing = null;

  /** @param {import("./canvas.js").Canvas} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    this.crowd = new Crowd(canvas);
    this.legend = add(canvas.stage, "div", { class: "legend" });
    this.tools = add(canvas.stage, "div", { class: "tools" });
    for (const [side, text] of [["a", "+ Truth"], ["b", "+ Prediction"]]) {
      const button = Object.assign(add(this.tools, "button", { "aria-pressed": false }), { textContent: text, value: side });
      // A click from the keyboard has no pointer to draw with, so it gets a box to move.
      button.addEventListener("click", (event) => (event.detail ? this.#arm(this.drawing === side ? null : side) : this.#addInMiddle(side)));
    }
    canvas.root.addEventListener("keydown", (event) => this.#key(event));
  }

  update(data, settled) {
    const list = this.canvas.panel.querySelector(".roster");
    if (this.roster?.list !== list) this.roster = new Roster(list, (row) => this.#choose(row));
    this.tools.hidden = !data.editable;
    if (!settled) return this.#pair();
    if (data.sheet.key !== this.sheet.key) {
      this.sheet = { key: data.sheet.key, ...JSON.parse(data.sheet.json) };
      this.byId = new Map(this.sheet.rows.map((row) => [row.id, row]));
      this.#writeLegend();
    }
    this.focus = data.focus;
    this.#select(this.byId.get(data.focus?.id), this.byId.get(data.focus?.partner));
  }

  #select(row, partner = this.byId.get(row?.partner)) {
    [this.selected, this.partner] = [row, partner];
    this.editKey = newKey();
    this.#pair();
  }

  /** Select a row here at once, and tell Python. */
  #choose(row, { send = true } = {}) {
    this.#select(row);
    this.canvas.sync.record("select", row?.id ?? null);
    if (send) this.canvas.sync.send();
    const { view } = this.canvas;
    if (send && row && !view.suits(row.box, 0.02)) this.canvas.look((view) => view.fit(row.box, 0.25));
    else this.canvas.draw();
  }

  /** Hand the selected box and its partner to the canvas as A and B, and describe them. */
  #pair() {
    const { canvas, selected, partner } = this;
    const name = selected?.side ?? "b";
    const pair = { [name]: selected, [OTHER[name]]: partner };
    canvas.boxes = { a: pair.a?.box ?? null, b: pair.b?.box ?? null };
    canvas.locked = canvas.data.editable ? [OTHER[name]] : ["a", "b"];
    canvas.turnable = Boolean(selected?.turned);
    Object.assign(canvas.knobs, { has_a: +Boolean(pair.a), has_b: +Boolean(pair.b), turned: +Boolean(pair.a?.turned && pair.b?.turned) });
    const notes = selected && this.focus?.id === selected.id ? this.focus.notes : [];
    const texts = { a: pair.a?.name, b: pair.b?.name, sentence: selected?.sentence, notes: notes.join("\n"), summary: this.sheet.summary };
    for (const slot of canvas.panel.querySelectorAll("[data-text]")) slot.textContent = texts[slot.dataset.text] ?? "";
  }

  #writeLegend() {
    this.legend.replaceChildren();
    this.legend.hidden = !this.sheet.legend.length;
    for (const [colour, text] of this.sheet.legend) {
      const entry = add(this.legend, "span");
      add(entry, "i").style.background = this.sheet.palette[colour];
      entry.append(text);
    }
  }

  draw() {
    const { view, stage } = this.canvas;
    this.roster.show(this.sheet.rows, this.selected);
    const outline = (this.selected && this.focus?.id === this.selected.id && this.focus.outline) || [];
    const theme = getComputedStyle(stage).colorScheme;
    const key = [view.key, this.sheet.key, this.selected?.id, outline.length, theme].join();
    if (key !== this.drawn) this.crowd.draw(this.sheet.rows, this.sheet.palette, this.selected, outline);
    this.drawn = key;
  }

  hover(point, event) {
    if (!point) return null;
    if (this.drawing) return "crosshair";
    return this.canvas.editor.hover(point, event) ?? (this.crowd.at(this.sheet.rows, point).length ? "pointer" : null);
  }

  press(point, event) {
    const { editor, data } = this.canvas;
    this.justChosen = false;
    if (this.drawing) return this.#drawFrom(point);
    // A finger selects with a tap first, so that it can still scroll the page.
    if (editor.target(point, event) || event.pointerType === "touch" || !data.editable) return null;
    const [row] = this.crowd.at(this.sheet.rows, point);
    if (!row) return null;
    this.justChosen = true;
    this.#choose(row, { send: false });
    return editor.drag(row.side, BODY, point);
  }

  /** Clicking again goes on to the next box under the pointer, and at last to none. */
  click(point) {
    if (this.justChosen) return;
    const rows = this.crowd.at(this.sheet.rows, point);
    this.#choose(rows[rows.indexOf(this.selected) + 1], { send: false });
  }

  edited(name) {
    const { canvas, selected } = this;
    selected.box = canvas.boxes[name];
    canvas.sync.record(this.editKey, selected.id ? { move: selected.id, box: selected.box } : { add: name, box: selected.box });
    const partner = this.#nearest(selected) ?? this.partner;
    if (partner !== this.partner) {
      this.partner = partner;
      this.#pair();
    }
    return true;
  }

  /** The box on the other side that overlaps this one most, its own class first. */
  #nearest(row) {
    const { canvas } = this;
    if (this.iouFor !== canvas.live.key) [this.iou, this.iouFor] = [canvas.programFor("iou"), canvas.live.key];
    const inputs = canvas.inputs();
    const start = 5 * canvas.live.boxes.indexOf(OTHER[row.side]);
    let [nearest, best] = [undefined, 0];
    for (const other of this.sheet.rows) {
      if (other.side === row.side) continue;
      other.box.forEach((number, index) => (inputs[start + index] = number));
      const [iou] = this.iou(inputs);
      const merit = iou + (iou > 0 && other.label === row.label);
      if (merit > best) [nearest, best] = [other, merit];
    }
    return nearest;
  }

  #arm(side) {
    this.drawing = side;
    for (const button of this.tools.children) button.ariaPressed = button.value === side;
  }

  #start(side, box) {
    this.#select({ id: "", side, box, name: "new", sentence: "" });
    this.justChosen = true;
    this.#arm(null);
  }

  #drawFrom(point) {
    const { canvas } = this;
    const [side, { step }] = [this.drawing, canvas.view];
    const [x, y] = canvas.view.toImage(point).map((at) => Math.round(at / step) * step);
    this.#start(side, [x, y, x, y, 0]);
    return {
      move: (to) => {
        const at = canvas.view.toImage(to);
        canvas.edit(side, dragged([x, y, x, y, 0], [1, 1], [at[0] - x, at[1] - y], { step, least: step }));
      },
      end: () => areaOf(this.selected.box) || this.#choose(undefined),
    };
  }

  #addInMiddle(side) {
    const { view, sync } = this.canvas;
    const corner = (share) => view.toImage([view.width * share, view.height * share]).map(Math.round);
    this.#start(side, [...corner(0.4), ...corner(0.6), 0]);
    this.canvas.edit(side, this.selected.box);
    sync.send();
  }

  #key(event) {
    if (event.key === "Escape") {
      this.#arm(null);
      this.#choose(undefined);
    } else if (["Delete", "Backspace"].includes(event.key) && this.selected?.id && this.canvas.data.editable) {
      this.canvas.sync.record(newKey(), { delete: this.selected.id });
      this.#choose(undefined);
      this.canvas.sync.send();
    }
  }
}

export default (component) => mount(component, [Inspector]);
