/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
export function typed(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new TypeError(`#${id} is not a ${type.name}`);
  return element;
}

/** @param {string} id */
export const byId = (id) => typed(id, HTMLElement);

/**
 * Strings among the children become text nodes, so an image's words can never be markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/**
 * @param {string} className
 * @param {() => void} onClick
 * @param {...(Node | string)} children
 */
export function button(className, onClick, ...children) {
  const element = make("button", className, ...children);
  element.type = "button";
  element.addEventListener("click", onClick);
  return element;
}

/**
 * Joins the parts that are there with dots.
 * @param {...unknown} parts
 */
export const dotted = (...parts) => parts.filter(Boolean).join(" · ");

/** @param {string} status */
export function say(status) {
  byId("status").textContent = status;
}

/**
 * @param {HTMLSelectElement} select
 * @param {string[]} choices
 * @param {string} chosen
 */
export function offer(select, choices, chosen) {
  select.replaceChildren(...choices.map((choice) => new Option(choice, choice)));
  select.value = chosen;
}

/**
 * Scrolls one panel. `scrollIntoView` would move the whole page too.
 * @param {HTMLElement} panel
 * @param {Element} element
 */
export function reveal(panel, element) {
  const [outer, inner] = [panel.getBoundingClientRect(), element.getBoundingClientRect()];
  if (inner.top < outer.top || inner.bottom > outer.bottom) {
    panel.scrollTop += inner.top - outer.top - outer.height / 3;
  }
}
