// The three questions that can be asked at a node: what is around it, where a key goes, and the way to another.

import { countOf } from "./dom.js";
import { ANY_KEY, keysOf } from "./keys.js";
import { isReject, walk } from "./walk.js";

/** @import { Address } from "./address.js" */
/** @import { Link, Vertex, View } from "./data.js" */
/** @import { Reach, Visit } from "./walk.js" */

/** @typedef {{heading: string, nodes: Vertex[], reach: Reach}} Part A list in the panel. */
/**
 * @typedef {object} Answer
 * @property {"around" | "key" | "path"} kind
 * @property {View} view
 * @property {Vertex} node
 * @property {Vertex} [far] The other end of a path.
 * @property {string} verdict The answer in a sentence.
 * @property {Reach[]} reaches What to draw.
 * @property {Part[]} parts
 */

/** @type {Record<string, string>[]} Upstream and downstream, each in the order of the panel. */
const HEADINGS = [
  {
    other: "Senders",
    entity: "Receives entities",
    exchange: "Comes through exchanges",
    topic: "Comes through topics",
    queue: "Comes through queues",
    reject: "May get the rejects of",
  },
  {
    entity: "Sends entities",
    exchange: "Goes through exchanges",
    topic: "Goes through topics",
    queue: "Goes to queues",
    other: "Readers",
    reject: "Rejects go to",
  },
];

/** @param {Reach} reach */
function reached({ nodes }) {
  return [...nodes.values()].filter((visit) => visit.link).map((visit) => visit.node);
}

/**
 * @param {Reach} reach
 * @param {Reach} main The same without dead letters.
 * @returns {Part[]}
 */
function partsOf(reach, main) {
  const headings = HEADINGS[Number(!reach.upstream)];
  const sortOf = (/** @type {Vertex} */ node) =>
    !main.nodes.has(node) ? "reject" : node.kind in headings && !node.traits.has("outside") ? node.kind : "other";
  const sorts = Map.groupBy(new Set([...reached(main), ...reached(reach)]), sortOf);
  return Object.entries(headings).map(([sort, heading]) => ({
    heading,
    nodes: sorts.get(sort) ?? [],
    reach: sort === "reject" ? reach : main,
  }));
}

/**
 * What a reader rejects does not pass through it, but is part of its story.
 * @param {Vertex} reader
 * @returns {Part} The way from its queues to the first queues that hold their dead letters.
 */
function rejectsOf(reader) {
  const queues = new Set(reader.incoming.filter((link) => link.look.kind === "consumes").map((link) => link.from));
  const follows = (/** @type {Link} */ link) =>
    link.from.kind === "exchange" || (queues.has(link.from) && isReject(link));
  const reach = walk([...queues], false, { follows });
  return { heading: "What it rejects goes to", nodes: reached(reach), reach };
}

/**
 * @param {Vertex} node
 * @param {number} depth
 */
function around(node, depth) {
  const reaches = [true, false].map((upstream) => walk([node], upstream, { depth }));
  const parts = reaches.flatMap((reach) =>
    partsOf(reach, walk([node], reach.upstream, { depth, follows: (link) => !isReject(link) })),
  );
  const rejects = rejectsOf(node);
  // The rejects of others are of least interest.
  const rank = (/** @type {Part} */ part) => Number(part.heading === HEADINGS[0].reject);
  const [before, after] = reaches.map(({ nodes }) => nodes.size - 1);
  const verdict = `${countOf(before, "node")} upstream, ${after.toLocaleString("en")} downstream.`;
  return {
    reaches: [...reaches, rejects.reach],
    parts: [...parts, rejects].sort((a, b) => rank(a) - rank(b)),
    verdict,
  };
}

/**
 * @param {Vertex} exchange
 * @param {string} text
 * @returns {{reach: Reach, sure: Vertex[], unsure: Vertex[]}} The queues that a message with this key reaches.
 */
export function deliveriesOf(exchange, text) {
  const key = keysOf(text, false);
  const reach = walk([exchange], false, { key, follows: (link) => !isReject(link) });
  const certain = walk([exchange], false, { key, follows: (link) => !isReject(link) && !link.traits.has("doubtful") });
  const queues = reached(reach).filter((node) => node.kind === "queue" && !node.traits.has("missing"));
  return {
    reach,
    sure: queues.filter((node) => certain.nodes.has(node)),
    unsure: queues.filter((node) => !certain.nodes.has(node)),
  };
}

/** @param {{sure: Vertex[], unsure: Vertex[]}} deliveries */
export function inWords({ sure, unsure }) {
  if (unsure.length === 0)
    return sure.length > 0 ? `Reaches ${countOf(sure.length, "queue")}` : "Reaches no queue on this page";
  return sure.length > 0
    ? `Reaches ${countOf(sure.length, "queue")}, and perhaps ${unsure.length} more`
    : `May reach ${countOf(unsure.length, "queue")}`;
}

/**
 * @param {Vertex} exchange
 * @param {string} text
 */
function tried(exchange, text) {
  const { reach, sure, unsure } = deliveriesOf(exchange, text);
  const follows = (/** @type {Link} */ link) => ["binding", "alternate", "publishes"].includes(link.look.kind);
  const behind = walk([exchange], true, { key: keysOf(text, false), depth: 1, follows });
  const publishing = [...behind.links].filter((link) => link.look.kind === "publishes");
  const known = new Set(publishing.filter((link) => link.gives !== ANY_KEY).map((link) => link.from));
  const others = new Set(publishing.map((link) => link.from).filter((node) => !known.has(node)));
  const parts = [
    { heading: "Sent by", nodes: [...known], reach: behind },
    { heading: "Senders whose keys are unknown", nodes: [...others], reach: behind },
    { heading: "Reaches", nodes: sure, reach },
    { heading: "May reach", nodes: unsure, reach },
    { heading: "Bound, but missing", nodes: reached(reach).filter((node) => node.traits.has("missing")), reach },
    { heading: "Readers", nodes: reached(reach).filter((node) => node.traits.has("outside")), reach },
  ];
  const asksHeaders = [...reach.nodes.keys()].some((node) =>
    node.outgoing.some((link) => link.traits.has("needs-headers")),
  );
  const remarks = [
    publishing.length === 0 && "No sender of it is known.",
    asksHeaders && "With headers it may go further.",
  ];
  return {
    reaches: [behind, reach],
    parts,
    verdict: [`${inWords({ sure, unsure })}.`, ...remarks.filter(Boolean)].join(" "),
  };
}

/**
 * @param {Vertex} from
 * @param {Vertex} to
 * @returns {Reach | undefined} A shortest way, without dead letters if there is one.
 */
function wayBetween(from, to) {
  const end =
    walk([from], false, { follows: (link) => !isReject(link) }).nodes.get(to) ?? walk([from], false, {}).nodes.get(to);
  /** @type {Visit[]} */
  const visits = [];
  for (let visit = end; visit; visit = visit.before) visits.unshift(visit);
  const links = new Set(visits.flatMap((visit) => visit.link ?? []));
  // A retry passes a node twice, and the first time counts.
  const nodes = new Map([...Map.groupBy(visits, (visit) => visit.node)].map(([node, [first]]) => [node, first]));
  return end && { starts: [from], upstream: false, nodes, links, goesOn: false };
}

/**
 * @param {Vertex} node
 * @param {Vertex} far
 */
function path(node, far) {
  const reach = wayBetween(node, far) ?? wayBetween(far, node);
  if (!reach) {
    const alone = [node, far].map((end) => walk([end], false, { depth: 0 }));
    return {
      reaches: alone,
      parts: [],
      verdict: `Nothing on this page takes a message from ${node.title} to ${far.title}, or back.`,
    };
  }
  const steps = countOf(reach.links.size, "step");
  const verdict =
    reach.starts[0] === node ? `The shortest way has ${steps}.` : `Messages go only the other way, in ${steps}.`;
  return { reaches: [reach], parts: [{ heading: "The way", nodes: [...reach.nodes.keys()], reach }], verdict };
}

/**
 * @param {View} view
 * @param {Vertex} node
 * @param {Address} address
 * @returns {Answer}
 */
export function answerAt(view, node, { key, to, depth = 1 }) {
  const far = view.byId.get(to ?? "");
  if (far) return { kind: "path", view, node, far, ...path(node, far) };
  if (key !== undefined && node.traits.has("takes-keys")) return { kind: "key", view, node, ...tried(node, key) };
  return { kind: "around", view, node, ...around(node, depth) };
}
