import { addressWith, readAddress } from "./address.js";
import { countOf, html } from "./dom.js";

/** @import { Edge, GraphNode, Model, Trace } from "./model.js" */

const FIRST_ROWS = 50;

/** @type {Record<string, [incoming: string, outgoing: string]>} */
const HEADINGS = {
  binding: ["Bindings from", "Bindings to"],
  consumes: ["Consumes from", "Consumers"],
  publishes: ["Publishers", "Publishes to"],
  "dead-letter": ["Dead letters from", "Dead letters to"],
  alternate: ["Alternate exchange of", "Alternate exchange"],
  route: ["Receives from", "Sends to"],
  flow: ["Receives from", "Sends to"],
};

/** @param {GraphNode} node */
export function describe({ kind, vhost }) {
  return vhost ? `${kind} in vhost ${vhost}` : kind;
}

/**
 * @template T
 * @param {string} heading
 * @param {T[]} items
 * @param {(item: T) => (Node | string)[]} rowOf
 * @returns {HTMLElement[]} Nothing for no items. A long list shows its start, and the rest on request.
 */
function section(heading, items, rowOf) {
  if (items.length === 0) return [];
  const listOf = (/** @type {T[]} */ some) => html("ul", {}, some.map((item) => html("li", {}, rowOf(item))));
  const parts = [html("h3", {}, [heading]), listOf(items.slice(0, FIRST_ROWS))];
  if (items.length <= FIRST_ROWS) return parts;
  const more = html("button", {}, [`Show all ${items.length.toLocaleString("en")}`]);
  more.addEventListener("click", () => more.replaceWith(listOf(items.slice(FIRST_ROWS))));
  return [...parts, more];
}

/**
 * @param {Model} model
 * @param {number} node
 */
function nodeLink(model, node) {
  const target = model.data.nodes[node];
  return html("a", { href: addressWith({ node: target.id }), title: describe(target) }, [target.title]);
}

/**
 * @param {Model} model
 * @param {Edge[]} edges
 * @param {"from" | "to"} farEnd
 */
function connections(model, edges, farEnd) {
  return [...Map.groupBy(edges, (edge) => edge.kind)].flatMap(([kind, ofKind]) => {
    const heading = HEADINGS[kind]?.[farEnd === "from" ? 0 : 1] ?? `${kind} ${farEnd}`;
    return section(heading, [...Map.groupBy(ofKind, (edge) => edge[farEnd])], ([node, parallel]) => [
      nodeLink(model, node),
      ...parallel.flatMap(({ label }) => (label ? [html("small", {}, [label])] : [])),
    ]);
  });
}

function depthChoice() {
  const choices = [1, 2, 3, Infinity].map((depth) => {
    const text = Number.isFinite(depth) ? String(depth) : undefined;
    const state = { href: addressWith({ depth: text }), "aria-current": String(depth === readAddress().depth) };
    return html("a", state, [text ?? "all"]);
  });
  return html("p", { id: "depth" }, ["Steps to follow:", ...choices]);
}

/**
 * @param {Model} model
 * @param {number} index
 * @param {Trace} trace
 * @param {() => void} showNextBox
 * @returns {HTMLElement[]} The panel's content for a node.
 */
export function detailsOf(model, index, trace, showNextBox) {
  const node = model.data.nodes[index];
  const boxes = model.boxesOf[index];
  const lines = (/** @type {string} */ heading, /** @type {(string | undefined)[]} */ texts = []) =>
    section(heading, texts.filter((text) => text !== undefined), (text) => [text]);
  const next = html("button", { title: "Go to its next box ( n )" }, [`Drawn ${boxes.length} times: next`]);
  next.addEventListener("click", showNextBox);
  const permalink = html("a", { id: "permalink", href: addressWith({ view: model.data.view }) }, ["Link to this node"]);
  const alike = boxes[0].nodes.filter((other) => other !== index);
  const reach = `${countOf(trace.upstream, "node")} upstream, ${trace.downstream.toLocaleString("en")} downstream`;
  return [
    html("a", { class: "close", href: addressWith({ node: undefined }), "aria-label": "Close" }, ["✕"]),
    html("h2", {}, [node.title]),
    html("small", {}, [[describe(node), ...node.captions].join(" · ")]),
    ...(node.description ? [html("p", {}, [node.description])] : []),
    html("p", {}, [reach, "\n", permalink]),
    depthChoice(),
    ...(boxes.length > 1 ? [next] : []),
    ...lines("Name", node.name && node.name !== node.title ? [node.name] : []),
    ...lines("Message format", [node.format]),
    ...lines("Arguments", node.arguments),
    ...lines("Policy", [node.policy, ...(node.policy_definition ?? [])]),
    ...connections(model, model.incoming[index], "from"),
    ...connections(model, model.outgoing[index], "to"),
    ...section("In the same box", alike, (other) => [nodeLink(model, other)]),
  ];
}
