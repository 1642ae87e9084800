// Elements are built from text nodes and never from markup, so a name cannot become one.

const NUMBERS = new Intl.NumberFormat("en");

/**
 * @template {Element} T
 * @param {T} target
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
function fill(target, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) target.setAttribute(name, String(value));
  for (const child of children) target.append(child);
  return target;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
export function html(tag, attributes = {}, children = []) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
export function svg(tag, attributes = {}, children = []) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {string} id Of an element in page.html. */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} noun */
export function pluralOf(noun) {
  return `${noun}s`.replace(/tys$/, "ties");
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function countOf(count, noun) {
  return `${NUMBERS.format(count)} ${count === 1 ? noun : pluralOf(noun)}`;
}

/**
 * @param {{kind: string}[]} nodes
 * @returns {string[]} "2 exchanges", "5 queues".
 */
export function countsByKind(nodes) {
  return [...Map.groupBy(nodes, (node) => node.kind)].map(([kind, ofKind]) => countOf(ofKind.length, kind));
}
