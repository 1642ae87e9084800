// The pieces that the panel is made of.

import { hrefIn } from "./address.js";
import { html } from "./dom.js";

/** @import { Book, Remark, Vertex, View } from "./data.js" */

const FIRST_ROWS = 10;
const FURTHER_ROWS = 200;

/** @param {Vertex} node */
export function describe({ kind, vhost }) {
  return vhost ? `${kind} in vhost ${vhost}` : kind;
}

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T) => (Node | string)[]} rowOf
 * @param {number} count
 * @returns {HTMLElement[]} That many rows, and a button for more.
 */
function rows(items, rowOf, count) {
  const list = html(
    "ul",
    {},
    items.slice(0, count).map((item) => html("li", {}, rowOf(item))),
  );
  if (items.length <= count) return [list];
  const more = html("button", {}, [`${(items.length - count).toLocaleString("en")} more`]);
  more.addEventListener("click", () => more.replaceWith(...rows(items.slice(count), rowOf, FURTHER_ROWS)));
  return [list, more];
}

/**
 * @template T
 * @param {string} heading
 * @param {T[]} items
 * @param {(item: T) => (Node | string)[]} rowOf
 * @param {string} [advice]
 * @returns {HTMLElement[]} Nothing for no items.
 */
export function section(heading, items, rowOf, advice) {
  if (items.length === 0) return [];
  const lead = advice ? [html("small", {}, [advice])] : [];
  return [html("section", {}, [html("h3", {}, [heading]), ...lead, ...rows(items, rowOf, FIRST_ROWS)])];
}

/**
 * @param {Vertex} node
 * @param {View} view
 */
export function nodeLink(node, view) {
  return html("a", { href: hrefIn(view.name, { node: node.id }), title: describe(node) }, [node.title]);
}

/**
 * @param {Remark} remark
 * @param {string} [href]
 */
export function remarkRow({ text, tone, details }, href) {
  const sign = { added: "+", removed: "−", changed: "~", error: "●", warning: "▲" }[tone];
  return [
    ...(sign ? [html("span", { class: tone, title: tone }, [`${sign} `])] : []),
    href ? html("a", { href }, [text]) : text,
    ...(details ? [html("small", {}, [details])] : []),
  ];
}

/**
 * @param {Book} book
 * @param {View} view
 * @returns {HTMLElement[]} The page's findings, changes or results, each a link to its node.
 */
export function remarkSections(book, view) {
  const rowOf = (/** @type {Remark} */ remark, /** @type {boolean} */ marks) => {
    const node = remark.nodes.find((id) => book.viewWith(id, view));
    const home = book.viewWith(node, view);
    // A finding's details are told at its node.
    return remarkRow(marks && home ? { ...remark, details: "" } : remark, home && hrefIn(home.name, { node }));
  };
  return book.lists.flatMap(({ title, advice, remarks, marks }) =>
    section(title, remarks, (remark) => rowOf(remark, marks), advice),
  );
}
