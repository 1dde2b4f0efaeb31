/** The image, the boxes over it, and dragging. Every position is from 0 to 1000 of the image. */

/** @import { ImageInfo, Observation } from "../../../../../adapters/typescript/src/schema.js" */
import { byId, make, reveal } from "./dom.js";

export const NORM = 1000;
const WHOLE = [0, 0, NORM, NORM];
const SMALLEST_DRAG_PIXELS = 6;
const MOST_ZOOM = { whole: 1.5, region: 6 };

const [frame, canvas, marquee] = [byId("frame"), byId("canvas"), byId("marquee")];

/**
 * @param {ImageInfo} image
 * @param {Observation[]} observations
 * @param {number[] | null | undefined} region the part to fill the frame with
 */
export function drawStage(image, observations, region) {
  const [x1, y1, x2, y2] = region ?? WHOLE;
  const width = (image.width * (x2 - x1)) / NORM;
  const height = (image.height * (y2 - y1)) / NORM;
  frame.style.aspectRatio = `${width} / ${height}`;
  frame.style.maxWidth = `${width * (region ? MOST_ZOOM.region : MOST_ZOOM.whole)}px`;
  const [across, down] = [NORM / (x2 - x1), NORM / (y2 - y1)];
  place(canvas, [-x1 * across, -y1 * down, (NORM - x1) * across, (NORM - y1) * down]);

  const boxes = observations.flatMap(({ id, pixelBox, confidence, text }) => {
    if (!pixelBox) return [];
    const box = make("div", `box ${confidence}`);
    box.dataset.id = id;
    box.title = text;
    const sides = [image.width, image.height];
    place(
      box,
      pixelBox.map((edge, index) => (edge * NORM) / sides[index % 2]),
    );
    return [{ box, area: (pixelBox[2] - pixelBox[0]) * (pixelBox[3] - pixelBox[1]) }];
  });
  // Small boxes go on top, or one around them would take their clicks.
  byId("boxes").replaceChildren(...boxes.sort((a, b) => b.area - a.area).map(({ box }) => box));
}

/** @param {string} id */
export function lightBox(id) {
  for (const box of byId("boxes").querySelectorAll("div")) {
    if (box.classList.toggle("lit", box.dataset.id === id)) reveal(byId("table-top"), box);
  }
}

/**
 * @param {(id: string) => void} onBox
 * @param {(region: number[]) => void} onRegion
 */
export function watchStage(onBox, onRegion) {
  /** @type {PointerEvent | undefined} */
  let press;
  const end = () => {
    press = undefined;
    marquee.hidden = true;
  };
  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    press = event;
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("pointermove", (event) => {
    const region = press && between(press, event);
    marquee.hidden = !region;
    if (region) place(marquee, region);
  });
  canvas.addEventListener("pointerup", (event) => {
    const region = press && between(press, event);
    const id = press?.target instanceof HTMLElement && press.target.dataset.id;
    end();
    if (region) onRegion(region);
    else if (id) onBox(id);
  });
  canvas.addEventListener("pointercancel", end);
  document.addEventListener("keydown", (event) => event.key === "Escape" && end());
}

/**
 * The region that a drag covers, or nothing for what is only a click.
 * @param {PointerEvent} from
 * @param {PointerEvent} to
 */
function between(from, to) {
  const [shown, whole] = [frame.getBoundingClientRect(), canvas.getBoundingClientRect()];
  const left = Math.max(Math.min(from.clientX, to.clientX), shown.left);
  const right = Math.min(Math.max(from.clientX, to.clientX), shown.right);
  const top = Math.max(Math.min(from.clientY, to.clientY), shown.top);
  const bottom = Math.min(Math.max(from.clientY, to.clientY), shown.bottom);
  if (Math.min(right - left, bottom - top) < SMALLEST_DRAG_PIXELS) return undefined;
  return [
    (left - whole.left) / whole.width,
    (top - whole.top) / whole.height,
    (right - whole.left) / whole.width,
    (bottom - whole.top) / whole.height,
  ].map((share) => share * NORM);
}

/**
 * @param {HTMLElement} element
 * @param {number[]} box
 */
function place(element, [x1, y1, x2, y2]) {
  const [left, top, width, height] = [x1, y1, x2 - x1, y2 - y1].map((n) => `${(100 * n) / NORM}%`);
  Object.assign(element.style, { left, top, width, height });
}
