/** Where a box can be taken hold of, and what dragging or nudging it from there does. */

/** @typedef {import("./view.js").Box} Box */
/** @typedef {import("./view.js").Point} Point */
/** @typedef {Point | "turn"} Grip which sides move (−1, 0 or 1 along each axis); [0, 0] is the body */

export const BODY = [0, 0];
export const CORNERS = [[-1, -1], [1, -1], [1, 1], [-1, 1]];
export const TURN_HANDLE = 30; // screen pixels above the box
const REACH = 22; // half of a handle's hit area

export const centreOf = ([x1, y1, x2, y2]) => [(x1 + x2) / 2, (y1 + y2) / 2];
export const areaOf = ([x1, y1, x2, y2]) => (x2 - x1) * (y2 - y1);
const halfSize = ([x1, y1, x2, y2]) => [(x2 - x1) / 2, (y2 - y1) / 2];

function rotate([x, y], degrees) {
  const [cos, sin] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
  return [x * cos - y * sin, x * sin + y * cos];
}

/** The screen position of a grip, pushed `beyond` screen pixels outwards. */
export function gripPoint(view, box, sides, beyond = 0) {
  const [dx, dy] = rotate(halfSize(box).map((half, axis) => sides[axis] * (half * view.scale + beyond)), box[4]);
  const [x, y] = view.toScreen(centreOf(box));
  return [x + dx, y + dy];
}

/**
 * The grip under a screen point, if any. Hit areas reach at most a third of the way in, so a small box keeps a body.
 * @returns {Grip | null}
 */
export function gripAt(view, box, [x, y], { turnable, edgeReach }) {
  const [cx, cy] = view.toScreen(centreOf(box));
  const local = rotate([x - cx, y - cy], -box[4]);
  const half = halfSize(box).map((side) => side * view.scale);
  if (turnable && Math.hypot(local[0], local[1] + half[1] + TURN_HANDLE) <= REACH) return "turn";
  const beyond = local.map((along, axis) => Math.abs(along) - half[axis]);
  const near = (axis, reach) => beyond[axis] <= reach && beyond[axis] >= -Math.min(reach, half[axis] / 3);
  const side = (axis) => (local[axis] < 0 ? -1 : 1);
  if (near(0, REACH) && near(1, REACH)) return [side(0), side(1)];
  if (near(0, edgeReach) && beyond[1] <= 0) return [side(0), 0];
  if (near(1, edgeReach) && beyond[0] <= 0) return [0, side(1)];
  return beyond[0] <= 0 && beyond[1] <= 0 ? BODY : null;
}

/**
 * The box after its grip has moved by `shift`, in image pixels. A side dragged past its opposite flips the box.
 * @param {Box} box @param {Point} grip @param {Point} shift
 */
export function dragged(box, grip, shift, { step, least }) {
  const snap = (value) => Math.round(value / step) * step;
  const [x1, y1, x2, y2, angle] = box;
  if (grip === BODY) {
    const [dx, dy] = shift.map(snap);
    return [x1 + dx, y1 + dy, x2 + dx, y2 + dy, angle];
  }
  const along = rotate(shift, -angle);
  const [[left, right], [top, bottom]] = [0, 1].map((axis) => {
    const [low, high] = [box[axis], box[axis + 2]];
    if (!grip[axis]) return [low, high];
    const [held, moved] = grip[axis] > 0 ? [low, snap(high + along[axis])] : [high, snap(low + along[axis])];
    const reached = Math.abs(moved - held) < least ? held + grip[axis] * least : moved;
    return [Math.min(held, reached), Math.max(held, reached)];
  });
  // A box turns about its centre, which has just moved: shift it so that the held side stays put.
  const drift = [(left + right - x1 - x2) / 2, (top + bottom - y1 - y2) / 2];
  const [dx, dy] = rotate(drift, angle).map((value, axis) => value - drift[axis]);
  return [left + dx, top + dy, right + dx, bottom + dy, angle];
}

/** The box at a whole number of degrees from −180 to 180. @param {Box} box */
export function turned(box, degrees) {
  return [...box.slice(0, 4), Math.round(degrees) - 360 * Math.round(degrees / 360)];
}

export function cursorFor(grip, angle) {
  if (grip === "turn") return "grab";
  if (grip === BODY) return "move";
  const [x, y] = rotate(grip, angle);
  return `${["ew", "nwse", "ns", "nesw"][(Math.round(Math.atan2(y, x) / (Math.PI / 4)) + 8) % 4]}-resize`;
}
