// Reads CSS colours, blends them as the browser does, and names them.
import { ancestors, cached, style } from "./tree.js";

const pixel = /** @type {OffscreenCanvasRenderingContext2D} */ (
  new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true })
);
/** @type {Map<string, number[]>} */
const parsed = new Map();

/** Red, green and blue to 255, and alpha to 1, of a colour in any notation. @param {string} css */
export function rgba(css) {
  let colour = parsed.get(css);
  if (!colour) {
    pixel.clearRect(0, 0, 1, 1);
    pixel.fillStyle = "transparent";
    pixel.fillStyle = css;
    pixel.fillRect(0, 0, 1, 1);
    const [red, green, blue, alpha] = pixel.getImageData(0, 0, 1, 1).data;
    colour = [red, green, blue, alpha / 255];
    parsed.set(css, colour);
  }
  return colour;
}

export const opacity = cached((element) =>
  ancestors(element).reduce((product, each) => product * Number(style(each).opacity), 1),
);

/** @param {number[]} below @param {string} css @param {number} strength */
function blend(below, css, strength) {
  const colour = rgba(css);
  return below.map((value, i) => value + (colour[i] - value) * colour[3] * strength);
}

const background = cached((element) =>
  ancestors(element).reduceRight(
    (below, each) => blend(below, style(each).backgroundColor, opacity(each)),
    matchMedia("(prefers-color-scheme: dark)").matches ? [18, 18, 18] : [255, 255, 255],
  ),
);

/** `#rrggbb` of a colour painted over an element. @param {Element} element @param {string} css */
export function painted(element, css, alpha = 1) {
  const colour = blend(background(element), css, opacity(element) * alpha);
  return `#${colour.map((value) => Math.round(value).toString(16).padStart(2, "0")).join("")}`;
}

/** The hue at which each name ends. @type {[number, string][]} */
const HUES = [
  [15, "red"],
  [38, "orange"],
  [68, "yellow"],
  [168, "green"],
  [195, "cyan"],
  [255, "blue"],
  [295, "purple"],
  [335, "pink"],
  [360, "red"],
];

/** The name of a colour, unless it is near grey. @param {string} css */
export function colourName(css) {
  const [red, green, blue] = rgba(css);
  if (Math.max(red, green, blue) - Math.min(red, green, blue) < 64) return undefined;
  const radians = Math.atan2(Math.sqrt(3) * (green - blue), 2 * red - green - blue);
  const hue = ((radians * 180) / Math.PI + 360) % 360;
  return HUES.find(([end]) => hue < end)?.[1];
}
