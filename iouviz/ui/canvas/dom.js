/** Small helpers for building elements. */

/** @param {Element} element @param {Record<string, any>} attributes */
export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

/** Append a new element, in its parent's namespace. @param {Element} parent @param {string} tag */
export function add(parent, tag, attributes = {}) {
  return parent.appendChild(set(document.createElementNS(parent.namespaceURI, tag), attributes));
}

/** SVG path data through screen points. @param {number[][]} points */
export function pathThrough(points, closed = false) {
  return `M${points.map(([x, y]) => `${x.toFixed(2)},${y.toFixed(2)}`).join("L")}${closed ? "Z" : ""}`;
}

export const limit = (value, low, high) => Math.min(Math.max(value, low), high);
