// Finds the controls, with their labels, states and styles.
/** @import { Selectors } from "./types.js" */
import { boxOf, height, width } from "./boxes.js";
import { painted, rgba } from "./colour.js";
import { fieldValue, TYPED } from "./glyphs.js";
import { DISABLED } from "./lines.js";
import { asShown, paneOf } from "./panes.js";
import { ancestors, closest, descendants, nameOf, style } from "./tree.js";
import { sight } from "./visibility.js";

// The first match decides.
const STANDARD = {
  "[role=tab]": "tab",
  "[role=switch]": "toggle",
  "input[type=checkbox], [role=checkbox]": "checkbox",
  "input[type=radio], [role=radio]": "radio",
  "button, input[type=submit], input[type=button], [role=button]": "button",
  "select, [role=combobox]": "select",
  [TYPED]: "input",
  "a[href]": "link",
};
const CHECKED = ":checked, [aria-checked=true], [aria-selected=true], [data-mark=selected]";
const CHECKABLE = ["checkbox", "radio", "toggle", "tab"];

/**
 * @param {Element[]} elements
 * @param {Selectors} selectors
 * @param {(element: Element) => string} textIn
 */
export function findControls(elements, selectors, textIn) {
  /** @type {Set<Element>} */
  const taken = new Set();
  return elements.flatMap((root) => {
    const widget = selectors.widgets.find((each) => root.matches(each.root));
    // What a widget is built from is not a control of its own.
    const inWidget = ancestors(root).some((each) => taken.has(each));
    const role = widget?.role ?? nameOf(root, "data-control", inWidget ? {} : STANDARD);
    if (!role) return [];
    taken.add(root);
    const inside = descendants(root);
    const part = inside.find((each) => widget?.part && each.matches(widget.part)) ?? root;
    const shown = sight(part);
    if (!shown || Math.min(width(shown.box), height(shown.box)) < 4) return [];
    const isField = role === "input" || role === "select";
    return {
      ...shown,
      role,
      label: (!isField && textIn(root)) || outerLabel(root, textIn),
      checked: CHECKABLE.includes(role) ? inside.some(isChecked) : null,
      disabled: Boolean(
        closest(part, DISABLED) ?? inside.find((each) => each.matches(":disabled")),
      ),
      value: isField ? shownValue(role, part, textIn) : null,
      pane: paneOf(root),
      style: styleOf(part),
    };
  });
}

/** @param {Element} element */
const isChecked = (element) => element.matches(CHECKED) || Reflect.get(element, "checked") === true;

/** The visible label that stands beside a control. @param {Element} root @param {(element: Element) => string} textIn */
function outerLabel(root, textIn) {
  const group = closest(root, "[data-label]");
  if (group) return asShown(group.getAttribute("data-label"), textIn(group)) ?? "";
  const label = /** @type {HTMLInputElement} */ (root).labels?.[0];
  return label ? textIn(label) : "";
}

/** The visible part of a field's value. @param {string} role @param {Element} part @param {(element: Element) => string} textIn */
function shownValue(role, part, textIn) {
  const fields = descendants(part).filter((each) => each.matches(`select, ${TYPED}`));
  const filled = fields.find((field) => fieldValue(field) && textIn(field));
  if (filled) return textIn(filled);
  if (role === "input") return "";
  // A library's select shows its choice as plain text, at times after a floating label.
  return textIn(part).replace(outerLabel(part, textIn), "").trim();
}

/** @param {Element} element */
function styleOf(element) {
  const css = style(element);
  const box = boxOf(element);
  const side = Math.min(width(box), height(box));
  const corner = css.borderTopLeftRadius;
  const radius = Number.parseFloat(corner) * (corner.endsWith("%") ? side / 100 : 1);
  // Some libraries draw a border as an inset shadow without blur.
  const ring = css.boxShadow.match(/^(\w+\([^)]*\)) 0px 0px 0px [\d.]+px inset/)?.[1];
  const border = Number.parseFloat(css.borderBottomWidth) ? css.borderBottomColor : ring;
  const padding = [css.paddingTop, css.paddingRight, css.paddingBottom, css.paddingLeft];
  return {
    fill: rgba(css.backgroundColor)[3] ? painted(element, "transparent") : null,
    border: border && rgba(border)[3] ? painted(element, border) : null,
    radius: Math.min(radius || 0, side / 2),
    padding: padding.map((length) => Number.parseFloat(length) || 0),
  };
}
