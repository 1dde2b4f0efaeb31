// Geometry of boxes.
/** @import { Box } from "./types.js" */

/** @param {DOMRect} rect @returns {Box} */
export const fromRect = (rect) => [rect.left, rect.top, rect.right, rect.bottom];

/** @param {Element} element */
export const boxOf = (element) => fromRect(element.getBoundingClientRect());

/** @param {Box} box */
export const width = (box) => Math.max(0, box[2] - box[0]);

/** @param {Box} box */
export const height = (box) => Math.max(0, box[3] - box[1]);

/** @param {Box} box */
export const area = (box) => width(box) * height(box);

/** @param {Box} box @returns {[number, number]} */
export const centre = (box) => [(box[0] + box[2]) / 2, (box[1] + box[3]) / 2];

/** @param {Box} box @param {[number, number]} point */
export const holds = (box, [x, y]) => box[0] <= x && x < box[2] && box[1] <= y && y < box[3];

/** @param {Box} a @param {Box} b @returns {Box} */
export function intersection(a, b) {
  return [Math.max(a[0], b[0]), Math.max(a[1], b[1]), Math.min(a[2], b[2]), Math.min(a[3], b[3])];
}

/** @param {Box} a @param {Box} b @returns {Box} */
export function union(a, b) {
  return [Math.min(a[0], b[0]), Math.min(a[1], b[1]), Math.max(a[2], b[2]), Math.max(a[3], b[3])];
}

/** The largest strip of `box` that lies beside `cover`. @param {Box} box @param {Box} cover */
export function beside(box, cover) {
  const [left, top, right, bottom] = box;
  /** @type {Box[]} */
  const strips = [
    [left, top, cover[0], bottom],
    [left, top, right, cover[1]],
    [cover[2], top, right, bottom],
    [left, cover[3], right, bottom],
  ];
  return strips.reduce((best, strip) => (area(strip) > area(best) ? strip : best));
}

/** @param {Box} box @param {DOMMatrix} matrix @returns {Box} */
export function transformed([left, top, right, bottom], matrix) {
  const corners = [left, right].flatMap((x) =>
    [top, bottom].map((y) => matrix.transformPoint({ x, y })),
  );
  return fromRect(new DOMQuad(...corners).getBounds());
}
