/** How things look: the style of one, and the palette, type and layout of a whole image. */

/** @import { Design, LayoutNode, Style } from "./types.js" */
import { dotted, make } from "./dom.js";

const HEX = /^#[0-9a-f]{6}$/i;

/** @param {string | null | undefined} colour */
export function swatch(colour) {
  if (!colour || !HEX.test(colour)) return [];
  const sample = make("span", "swatch");
  sample.style.background = sample.title = colour;
  return [sample];
}

/**
 * A style in the words of CSS.
 * @param {Style | null | undefined} style
 */
export function styleOf(style) {
  if (!style) return [];
  const { size, weight, family, lineHeight, borderWidth, borderSides, radius, padding } = style;
  const font = [size && `${size} px`, weight, family, style.italic && "italic"];
  const border = ["border", ...(borderSides ?? []), borderWidth && `${borderWidth} px`];
  const parts = [
    [spaced(font)],
    [lineHeight && `line height ${lineHeight} px`],
    [style.underline && "underlined"],
    coloured("colour", style.color),
    coloured("fill", style.fill),
    [style.gradient],
    coloured(spaced(border), style.border),
    [radius && `radius ${radius} px`],
    [padding?.some(Boolean) && `padding ${padding.join(" ")} px`],
    [style.shadow && "shadow"],
  ].flatMap((part) => {
    const given = part.filter((piece) => piece instanceof Node || typeof piece === "string");
    return given[0] ? [make("span", "", ...given), " "] : [];
  });
  return parts.length ? [make("span", "style hint", ...parts)] : [];
}

/** @param {Design} design */
export function designOf({ density, palette, typeScale, spacing, nodes }) {
  const rows = Object.entries({
    Palette: palette.map((colour) => make("span", "", ...swatch(colour), `${colour} `)),
    Type: typeScale.map((style) => make("div", "", ...styleOf(style))),
    Spacing: spacing.length ? [`${spacing.join(", ")} px`] : [],
    Lengths: [`in image pixels, ${density} to a CSS pixel`],
  }).flatMap(([term, parts]) =>
    parts.length ? [make("dt", "", term), make("dd", "", ...parts)] : [],
  );
  const layout = make("details", "", make("summary", "", "Layout"), treeOf(nodes));
  return make("div", "design", make("dl", "", ...rows), layout);
}

/** @param {LayoutNode[]} nodes each before its children */
function treeOf(nodes) {
  const root = make("ul", "layout");
  /** @type {HTMLElement[]} */
  const lists = [];
  for (const node of nodes) {
    const { kind, role, parent, text, pixelBox, flow, gaps, align, style } = node;
    const [x1, y1, x2, y2] = pixelBox;
    const facts = dotted(
      role ?? kind,
      node.checked && "checked",
      node.doubtful && "doubtful",
      `${x2 - x1} × ${y2 - y1} px`,
      flow,
      gaps?.length && `gaps ${gaps.join(", ")} px`,
      align && `align ${align}`,
    );
    const children = make("ul", "");
    const words = text ? [make("bdi", "words", text), " "] : [];
    const item = make("li", "", ...words, facts, ...styleOf(style), children);
    (typeof parent === "number" ? lists[parent] : root).append(item);
    lists.push(children);
  }
  return root;
}

const spaced = (/** @type {unknown[]} */ words) => words.filter(Boolean).join(" ");

/**
 * @param {string} name
 * @param {string | null | undefined} colour
 */
const coloured = (name, colour) => (colour ? [`${name} `, ...swatch(colour), colour] : []);
