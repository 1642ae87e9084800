// The whole of a small view: the picture of --format=svg, made clickable.

import { hrefIn } from "./address.js";
import { svg } from "./dom.js";
import { drawMark } from "./drawing.js";

/** @import { Vertex, View } from "./data.js" */
/** @import { Scene } from "./drawing.js" */

/**
 * @param {SVGElement} element
 * @param {Vertex} node
 * @param {View} view
 */
function leadTo(element, node, view) {
  element.dataset.href = hrefIn(view.name, { node: node.id });
}

/**
 * @param {SVGElement} box
 * @param {Vertex[]} nodes Several for a stack, in which each name leads to its own queue.
 * @param {View} view
 */
function enliven(box, nodes, view) {
  box.setAttribute("tabindex", "0");
  box.setAttribute("role", "link");
  box.dataset.id = nodes[0].id;
  for (const text of nodes.length > 1 ? box.querySelectorAll("text") : []) {
    const named = nodes.find((node) => node.title === text.textContent?.replace(/^… | ↗$/g, ""));
    if (named) leadTo(text, named, view);
  }
  const numbers =
    box
      .querySelector("path")
      ?.getAttribute("d")
      ?.match(/[\d.]+/g)
      ?.map(Number) ?? [];
  const [xs, ys] = [0, 1].map((axis) => numbers.filter((_, at) => at % 2 === axis));
  box.append(
    ...drawMark(
      nodes.flatMap((node) => node.findings),
      { x: Math.max(...xs) - 3, y: Math.min(...ys) },
    ),
  );
}

/**
 * @param {View} view
 * @param {string} picture
 * @returns {Scene}
 */
export function pictureScene(view, picture) {
  const root = new DOMParser().parseFromString(picture, "image/svg+xml").documentElement;
  const [, , width, height] = String(root.getAttribute("viewBox")).split(" ").map(Number);
  const element = svg("g", { "font-family": String(root.getAttribute("font-family")) }, [...root.children]);
  for (const part of /** @type {NodeListOf<SVGElement>} */ (element.querySelectorAll("[data-nodes]"))) {
    const nodes = String(part.dataset.nodes)
      .split(" ")
      .map((index) => view.nodes[Number(index)]);
    leadTo(part, nodes[0], view);
    if (part.matches(".node")) enliven(part, nodes, view);
  }
  return { width, height, element };
}
