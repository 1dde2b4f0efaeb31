// Walks the flat tree: the DOM as it is drawn, with shadow roots opened and slots filled.

/** @param {Element} element @returns {Node[]} */
export function children(element) {
  const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  // Some components override `childNodes`, to pass for having a shadow tree.
  const own = Reflect.get(Node.prototype, "childNodes", element.shadowRoot ?? element);
  return assigned.length ? assigned : [...own];
}

/** @param {Element} element @returns {Element | null} */
export function parent(element) {
  const above = element.assignedSlot ?? Reflect.get(Node.prototype, "parentNode", element);
  if (above instanceof ShadowRoot) return above.host;
  return above instanceof Element ? above : null;
}

/** The element and all inside it, in order. @param {Element} element @returns {Element[]} */
export function descendants(element) {
  const inner = children(element).filter((node) => node instanceof Element);
  return [element, ...inner.flatMap(descendants)];
}

/**
 * Caches a function of an element. The page stands still while it is labelled.
 * @template T
 * @param {(element: Element) => T} compute
 * @returns {(element: Element) => T}
 */
export function cached(compute) {
  const known = new Map();
  return (element) => {
    if (!known.has(element)) known.set(element, compute(element));
    return known.get(element);
  };
}

/** The element and all around it, innermost first. @type {(element: Element) => Element[]} */
export const ancestors = cached((element) => {
  const above = parent(element);
  return [element, ...(above ? ancestors(above) : [])];
});

export const style = cached((element) => getComputedStyle(element));

/** @param {Element} element @param {string | null} selector */
export function closest(element, selector) {
  return selector ? ancestors(element).find((each) => each.matches(selector)) : undefined;
}

/**
 * What an element is called: by an attribute, or else by the first selector that it matches.
 * @param {Element} element
 * @param {string} attribute
 * @param {Record<string, string>} names
 */
export function nameOf(element, attribute, names) {
  const match = Object.entries(names).find(([selector]) => element.matches(selector));
  return element.getAttribute(attribute) ?? match?.[1];
}
