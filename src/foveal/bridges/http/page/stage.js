/** The image, the boxes over it, and dragging. Every position is from 0 to 1000 of the image. */

/** @import { Evidence, ImageInfo } from "./types.js" */
import { byId, make, reveal } from "./dom.js";
import { describe, nameOf, nameOfPane, tones } from "./facts.js";
import { eventsOf } from "./timeline.js";

export const NORM = 1000;
const WHOLE = [0, 0, NORM, NORM];
const SMALLEST_DRAG_PIXELS = 6;
const MOST_ZOOM = { whole: 1.5, region: 6 };

const [frame, canvas, marquee] = [byId("frame"), byId("canvas"), byId("marquee")];

/**
 * Sizes the stage for an image, or a region of it, with no boxes yet.
 * @param {{ width: number, height: number }} image
 * @param {number[] | null} [region]
 */
export function setStage(image, region) {
  const [x1, y1, x2, y2] = region ?? WHOLE;
  const width = (image.width * (x2 - x1)) / NORM;
  const height = (image.height * (y2 - y1)) / NORM;
  frame.style.aspectRatio = `${width} / ${height}`;
  frame.style.maxWidth = `${width * (region ? MOST_ZOOM.region : MOST_ZOOM.whole)}px`;
  const [across, down] = [NORM / (x2 - x1), NORM / (y2 - y1)];
  place(canvas, [-x1 * across, -y1 * down, (NORM - x1) * across, (NORM - y1) * down]);
  frame.hidden = false;
  clearBoxes();
}

export const clearBoxes = () => byId("boxes").replaceChildren();

/**
 * Boxes the panes, observations and events of one image.
 * @param {ImageInfo} image
 * @param {Evidence} evidence
 */
export function drawBoxes(image, evidence) {
  const { matches } = evidence;
  const sides = [image.width, image.height];
  const inNorm = (/** @type {number[]} */ pixels) =>
    pixels.map((edge, index) => (edge * NORM) / sides[index % 2]);
  const toneOf = tones(evidence);
  const own = evidence.observations.filter((s) => s.imageId === image.id && s.kind !== "color");
  const things = [
    ...(evidence.panes ?? [])
      .filter(({ imageId }) => imageId === image.id)
      .map((pane) => ({ ...pane, tone: "pane", title: nameOfPane(pane) })),
    ...own.map((seen) => ({
      ...seen,
      tone: toneOf(seen),
      title: `${nameOf(seen)}\n${describe(seen, matches)}`,
    })),
    ...eventsOf(evidence)
      .filter(({ page, sha256 }) => page === image.page && sha256 === image.sha256)
      .map((event) => ({ ...event, tone: "event", title: event.text })),
  ];
  const boxes = things.flatMap(({ id, tone, title, pixelBox }) => {
    if (!pixelBox) return [];
    const box = make("div", `box ${tone}`);
    box.dataset.id = id;
    box.title = title;
    place(box, inNorm(pixelBox));
    return [{ box, area: (pixelBox[2] - pixelBox[0]) * (pixelBox[3] - pixelBox[1]) }];
  });
  const targets = own.flatMap(({ id, click }) => {
    if (!click || !matches.includes(id)) return [];
    const target = make("span", "target match");
    target.dataset.rank = `${matches.indexOf(id) + 1}`;
    place(target, inNorm([...click, ...click]));
    return [target];
  });
  // Small boxes go on top, or one around them would take their clicks.
  boxes.sort((a, b) => b.area - a.area);
  byId("boxes").replaceChildren(...boxes.map(({ box }) => box), ...targets);
}

/** @param {string} id */
export function lightBox(id) {
  for (const box of byId("boxes").querySelectorAll("div")) {
    box.classList.toggle("lit", box.dataset.id === id);
  }
  revealBox(id);
}

/** @param {string} id */
export function revealBox(id) {
  const box = byId("boxes").querySelector(`[data-id="${CSS.escape(id)}"]`);
  if (box) reveal(byId("table-top"), box);
  return box;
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
