/** Draws the marks of iouviz/marks.py. Their coordinates are positions in the program's results. */

import { add, pathThrough, set } from "./dom.js";

const LABEL_GAP = 9;

/**
 * Build the elements once, and return a function that moves them.
 * @param {any[]} marks
 * @param {SVGElement} shapes
 * @param {HTMLElement} labels
 * @returns {(results: number[], toScreen: (point: number[]) => number[]) => void}
 */
export function buildMarks(marks, shapes, labels) {
  shapes.replaceChildren();
  labels.replaceChildren();
  const built = marks.map((mark) => ({ mark, ...BUILDERS[mark.kind](mark, mark.kind === "label" ? labels : shapes) }));
  return (results, toScreen) => {
    const place = ([x, y]) => toScreen([results[x], results[y]]);
    for (const { mark, element, move } of built) {
      element.style.display = results[mark.shown] ? "" : "none";
      if (results[mark.shown]) move(place);
    }
  };
}

const outlineOf = (mark, place, closed) => mark.paths.map((path) => pathThrough(path.map(place), closed)).join("");

const BUILDERS = {
  area(mark, parent) {
    const element = add(parent, "path", { class: `ink-${mark.role} ${mark.fill}` });
    if (mark.fill === "hatch") element.style.fill = `url(#hatch-${mark.role})`;
    return { element, move: (place) => set(element, { d: outlineOf(mark, place, true) }) };
  },

  line(mark, parent) {
    const element = add(parent, "g", { class: `ink-${mark.role} line ${mark.stroke}` });
    const paths = [add(element, "path", { class: "casing" }), add(element, "path")];
    const move = (place) => {
      const d = outlineOf(mark, place, mark.closed);
      paths.forEach((path) => set(path, { d }));
    };
    return { element, move };
  },

  dot(mark, parent) {
    const element = add(parent, "circle", { class: `ink-${mark.role} dot`, r: 6 });
    const move = (place) => {
      const [cx, cy] = place(mark.at);
      set(element, { cx, cy });
    };
    return { element, move };
  },

  label(mark, parent) {
    const element = add(parent, "div", { class: `ink-${mark.role} label` });
    add(element, "span").innerHTML = mark.text;
    if (mark.grabs) element.dataset.grabs = mark.grabs;
    const [right, down] = mark.side;
    const move = (place) => {
      const [x, y] = place(mark.at);
      const along = (at, side, end) => {
        const offset = `calc(${at + side * LABEL_GAP}px + ${(side - 1) * 50}%)`;
        // A box's tag stays in view, so that the box can always be grabbed.
        return mark.grabs ? `clamp(2px, ${offset}, ${end} - 100%)` : offset;
      };
      element.style.transform = `translate(${along(x, right, "100cqw")}, ${along(y, down, "100cqh")})`;
    };
    return { element, move };
  },
};
