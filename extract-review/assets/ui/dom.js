// Making elements. Text always becomes a text node, and never markup.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: never) => unknown)>} Attributes */

/**
 * An HTML element. An attribute whose value is a function listens to the event of that name.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
export function h(tag, attributes = {}, ...children) {
  return fill(withAttributes(document.createElement(tag), attributes), ...children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(withAttributes(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes), ...children);
}

/**
 * Replaces the children of `element`.
 * @template {Element} E
 * @param {E} element
 * @param {(Child | Child[])[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 */
function withAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name, /** @type {EventListener} */ (value));
    else if (value !== undefined && value !== false) element.setAttribute(name, value === true ? '' : String(value));
  }
  return element;
}

/**
 * Replaces the children of `element` unless they show `state` already, so that a refresh takes no button from under the
 * pointer or the keyboard.
 * @param {HTMLElement} element
 * @param {unknown} state
 * @param {() => Child[]} children
 */
export function fillIfChanged(element, state, children) {
  const text = JSON.stringify(state);
  if (shown.get(element) === text) return;
  shown.set(element, text);
  fill(element, children());
}

/** @type {WeakMap<HTMLElement, string>} */
const shown = new WeakMap();

let lastId = 0;

export function newId() {
  lastId += 1;
  return `e${lastId}`;
}
