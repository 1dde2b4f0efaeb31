// Finds every character that a page draws: in HTML, in SVG, in form fields and on canvases.
/** @import { Box, CanvasText, Glyph, Pen } from "./types.js" */
import { area, boxOf, centre, fromRect, intersection, transformed } from "./boxes.js";
import { painted, rgba } from "./colour.js";
import { ancestors, cached, children, closest, style } from "./tree.js";
import { sight } from "./visibility.js";

// A glyph's box is the em, parted like this by the baseline.
const ASCENT = 0.8;
const DESCENT = 0.2;
// With less of its box showing, a character cannot be told from others.
const LEGIBLE = 0.6;
export const TYPED =
  "textarea, input:not([type=checkbox], [type=radio], [type=range], [type=color], [type=file])";
const MIRRORED = /^(font|letter-spacing|line-height|padding|text-(align|indent|transform))/;

const ruler = /** @type {OffscreenCanvasRenderingContext2D} */ (
  new OffscreenCanvas(1, 1).getContext("2d")
);

/** @param {Element} element @param {string} text */
function measure(element, text) {
  const css = style(element);
  ruler.font = `${css.fontStyle} ${css.fontWeight} ${css.fontSize} ${css.fontFamily}`;
  return ruler.measureText(text);
}

/** @param {string} families */
const firstFamily = (families) => families.split(",")[0].replace(/"/g, "").trim();

/** @param {DOMMatrix} matrix */
const angleOf = (matrix) => Math.round((Math.atan2(matrix.b, matrix.a) * 180) / Math.PI) + 0;

/** The scaling and turning that an element's text undergoes. */
const matrixOf = cached((element) => {
  let matrix = new DOMMatrix();
  for (const each of ancestors(element)) {
    const screen = each instanceof SVGGraphicsElement && each.getScreenCTM();
    if (screen) return DOMMatrix.fromMatrix(screen).multiply(matrix);
    matrix = new DOMMatrix(style(each).transform).multiply(matrix);
  }
  return matrix;
});

/**
 * Glyphs in the order of the flat tree, hidden ones among them.
 * @param {Element} element
 * @param {string | null} rows
 * @returns {Glyph[]}
 */
export function glyphsIn(element, rows) {
  if (style(element).display === "none") return [];
  if (element instanceof HTMLCanvasElement) return canvasGlyphs(element);
  if (element.matches(`select, ${TYPED}`)) return fieldGlyphs(element);
  return children(element).flatMap((node) => {
    if (node instanceof Element) return glyphsIn(node, rows);
    if (!(node instanceof Text)) return [];
    const block = closest(element, rows) ?? closest(element, "text") ?? blockOf(element);
    const { fill, webkitTextFillColor } = style(element);
    const colour = element instanceof SVGTextContentElement ? fill : webkitTextFillColor;
    return withEllipsis(textGlyphs(node, element, block, colour), block);
  });
}

const blockOf = cached(
  (element) =>
    ancestors(element).find((each) => !/^(inline|contents)$/.test(style(each).display)) ?? element,
);

/**
 * @param {Text} node
 * @param {Element} element
 * @param {Element} block
 * @param {string} colour
 * @returns {Glyph[]}
 */
function textGlyphs(node, element, block, colour) {
  const range = new Range();
  range.selectNodeContents(node);
  const extent = fromRect(range.getBoundingClientRect());
  const onScreen = area(intersection(extent, [0, 0, innerWidth, innerHeight]));
  if (!onScreen || rgba(colour)[3] < 0.1) return [];
  const css = style(element);
  const matrix = matrixOf(element);
  const zoom = Math.hypot(matrix.a, matrix.b);
  /** @type {Pen} */
  const pen = {
    colour: painted(element, colour),
    size: Number.parseFloat(css.fontSize) * zoom,
    weight: Number(css.fontWeight),
    font: firstFamily(css.fontFamily),
    angle: angleOf(matrix),
  };
  const { fontBoundingBoxAscent: above, fontBoundingBoxDescent: below } = measure(element, "x");
  return [...node.data.matchAll(/./gsu)].flatMap(({ 0: character, index }) => {
    range.setStart(node, index);
    range.setEnd(node, index + character.length);
    const rect = [...range.getClientRects()].find((each) => each.width > 0.1);
    // Icon fonts use the private area.
    if (!rect || /[\p{Co}\p{Cf}]/u.test(character)) return [];
    const baseline = rect.top + (rect.height * above) / (above + below);
    /** @type {Box} */
    const box = pen.angle
      ? turnedBox(rect, measure(element, character), matrix, pen.size / zoom)
      : [rect.left, baseline - ASCENT * pen.size, rect.right, baseline + DESCENT * pen.size];
    const text = asDrawn(character, css.textTransform, node.data[index - 1] ?? " ");
    return [{ text, box, element, block, pen, sight: sight(element, { box, least: LEGIBLE }) }];
  });
}

/**
 * The bounds of a turned glyph's em, which shares its centre with the cell that a range reports.
 * @param {DOMRect} cell
 * @param {TextMetrics} metrics
 * @param {DOMMatrix} matrix
 * @param {number} em
 */
function turnedBox(cell, metrics, { a, b, c, d }, em) {
  const baseline = (metrics.fontBoundingBoxAscent - metrics.fontBoundingBoxDescent) / 2;
  const half = metrics.width / 2;
  const placed = new DOMMatrix([a, b, c, d, ...centre(fromRect(cell))]);
  return transformed([-half, baseline - ASCENT * em, half, baseline + DESCENT * em], placed);
}

/** @param {string} character @param {string} transform @param {string} previous */
function asDrawn(character, transform, previous) {
  if (/\s/.test(character)) return " ";
  if (transform === "lowercase") return character.toLowerCase();
  const capital = transform === "capitalize" && /[\s-]/.test(previous);
  return capital || transform === "uppercase" ? character.toUpperCase() : character;
}

/** Ranges still place the characters that `text-overflow` has replaced. @param {Glyph[]} glyphs @param {Element} block */
function withEllipsis(glyphs, block) {
  const css = style(block);
  const cuts = css.textOverflow === "ellipsis" && css.overflowX !== "visible";
  if (!cuts || /flex|grid/.test(css.display) || !glyphs.length) return glyphs;
  const inset = Number.parseFloat(css.paddingRight) + Number.parseFloat(css.borderRightWidth);
  const edge = boxOf(block)[2] - inset;
  const content = new Range();
  content.selectNodeContents(block);
  if (content.getBoundingClientRect().right <= edge + 0.02) return glyphs;
  const dots = measure(block, "…").width;
  const cut = glyphs.findIndex((glyph) => glyph.box[2] > edge - dots);
  if (cut < 0) return glyphs;
  const { box: first, element } = glyphs[cut];
  if (first[0] > edge - dots) return [];
  /** @type {Box} */
  const box = [first[0], first[1], first[0] + dots, first[3]];
  const shown = sight(element, { box, least: LEGIBLE });
  const ellipsis = { ...glyphs[cut], text: "…", box, sight: shown && { ...shown, clipped: true } };
  return [...glyphs.slice(0, cut), ellipsis];
}

/** What a field holds, as it is drawn. @param {Element} element */
export function fieldValue(element) {
  if (element instanceof HTMLSelectElement) return element.selectedOptions[0]?.label ?? "";
  const { type, value } = /** @type {HTMLInputElement} */ (element);
  return type === "password" ? "•".repeat(value.length) : value;
}

/** A range cannot enter a field, so its text is measured in a copy laid over it. @param {Element} field */
function fieldGlyphs(field) {
  const value = fieldValue(field);
  const node = new Text(value || (field.getAttribute("placeholder") ?? ""));
  if (!node.data || !sight(field, { least: 0.01 })) return [];
  const css = style(field);
  const { left, top, width, height } = field.getBoundingClientRect();
  const copy = document.createElement("div");
  const flow = field.matches("textarea") ? "white-space: pre-wrap" : "align-content: center";
  copy.style.cssText = `position: fixed; box-sizing: border-box; white-space: pre; ${flow};
    left: ${left}px; top: ${top}px; width: ${width}px; height: ${height}px;
    border: solid transparent; border-width: ${css.borderWidth}`;
  for (const name of css) {
    if (MIRRORED.test(name)) copy.style.setProperty(name, css.getPropertyValue(name));
  }
  if (!field.matches("textarea")) copy.style.lineHeight = "0";
  // Chromium pads a select that it draws itself.
  if (field.matches("select") && css.appearance !== "none") copy.style.textIndent = "4px";
  copy.append(node);
  document.documentElement.append(copy);
  const ink = value ? css : getComputedStyle(field, "::placeholder");
  const glyphs = ink.opacity === "0" ? [] : textGlyphs(node, field, field, ink.color);
  copy.remove();
  return glyphs;
}

/** @param {HTMLCanvasElement} canvas @returns {Glyph[]} */
function canvasGlyphs(canvas) {
  /** @type {CanvasText[]} */
  const texts = Reflect.get(window, "canvasText").get(canvas) ?? [];
  const { left, top, width, height } = canvas.getBoundingClientRect();
  const toPage = new DOMMatrix([width / canvas.width, 0, 0, height / canvas.height, left, top]);
  const font = document.createElement("span").style;
  const glyphs = texts.map((drawn) => {
    font.font = drawn.font;
    const size = Number.parseFloat(font.fontSize);
    const matrix = toPage.multiply(drawn.matrix);
    const box = transformed([0, -ASCENT * size, drawn.width, DESCENT * size], matrix);
    const pen = {
      colour: painted(canvas, drawn.colour, drawn.alpha),
      size: size * Math.hypot(matrix.a, matrix.b),
      weight: font.fontWeight === "bold" ? 700 : Number(font.fontWeight) || 400,
      font: firstFamily(font.fontFamily),
      angle: angleOf(matrix),
    };
    const inked = rgba(drawn.colour)[3] * drawn.alpha >= 0.1;
    const shown = inked ? sight(canvas, { box, least: LEGIBLE }) : null;
    return { text: drawn.text, box, element: canvas, block: drawn, pen, sight: shown };
  });
  // Text drawn twice in one place is there once.
  return [...new Map(glyphs.map((glyph) => [`${glyph.text} ${glyph.box}`, glyph])).values()];
}
