// Walks the links with a set of keys. It knows no kind of exchange: what a link takes and gives comes from src/flow/.

import { ANY_KEY, commonKeys, covers, overlap } from "./keys.js";

/** @import { Link, Vertex } from "./data.js" */
/** @import { Keys } from "./keys.js" */

/** @typedef {{node: Vertex, keys: Keys, link?: Link, before?: Visit}} Visit */
/**
 * @typedef {object} Reach
 * @property {Vertex[]} starts
 * @property {boolean} upstream
 * @property {Map<Vertex, Visit>} nodes Each with its first visit, the nearest first.
 * @property {Set<Link>} links
 * @property {boolean} goesOn Whether a greater depth would reach more.
 */
/**
 * @typedef {object} WalkOptions
 * @property {Keys} [key] Follows one message, without headers, as `route` does; else any, as `--focus` does.
 * @property {number} [depth] Stops at this many applications from the start.
 * @property {(link: Link) => boolean} [follows]
 */

/** Past this many sets of keys at one node, any key is assumed, as in src/flow/reach.cpp. */
const MOST_PATTERNS = 32;
/** From the default exchange back through a waiting queue and its exchange to the queue that rejects. */
const DETOUR_STEPS = 3;

/**
 * @param {Link} link
 * @param {Keys} keys
 * @param {boolean} isBare Whether the message is known to have no headers.
 * @returns {Keys | undefined} Those with which messages arrive.
 */
function stepForward(link, keys, isBare) {
  const passing = commonKeys(keys, link.takes);
  if (!passing || (isBare && link.traits.has("needs-headers"))) return undefined;
  const isClaimed = link.unless.some((claimed) => covers(claimed, keys));
  return isClaimed && (isBare || !link.traits.has("headers-overrule")) ? undefined : (link.gives ?? passing);
}

/**
 * @param {Link} link
 * @param {Keys} keys
 * @param {boolean} isBare
 * @returns {Keys | undefined} Those that the messages had before.
 */
function stepBack(link, keys, isBare) {
  const arriving = commonKeys(keys, link.gives ?? link.takes);
  if (!arriving) return undefined;
  const before = link.gives ? link.takes : arriving;
  const { holds } = link.from;
  return stepForward(link, before, isBare) && (holds.length === 0 || holds.some((held) => overlap(held, before)))
    ? before
    : undefined;
}

/**
 * A queue behind a fanout exchange can hold any key, but often all that is known to feed it has others.
 * @param {Vertex} node
 * @param {Keys} keys
 * @param {number} steps How far back to look.
 * @returns {boolean} False if nothing that is known brings such keys to the node.
 */
function isSupplied(node, keys, steps) {
  if (steps === 0 || keys === ANY_KEY || node.incoming.length === 0) return true;
  return node.incoming.some((link) => {
    const before = stepBack(link, keys, false);
    return before && (link.takes !== ANY_KEY || isSupplied(link.from, before, steps - 1));
  });
}

/**
 * @param {Vertex[]} starts
 * @param {boolean} upstream
 * @param {WalkOptions} options
 * @returns {Reach}
 */
export function walk(starts, upstream, { key, depth = Infinity, follows = () => true }) {
  /** @type {Reach} */
  const reach = { starts, upstream, nodes: new Map(), links: new Set(), goesOn: false };
  /** @type {Map<Vertex, Set<Keys>>} */
  const seen = new Map();
  /** @type {Visit[][]} The visits still to be continued, by the number of applications passed. */
  const rounds = [[], []];
  /** @type {Map<Vertex, Visit[]>} The round in which a node is visited with any key. */
  const anyKeyRound = new Map();

  const add = (/** @type {Visit} */ visit, /** @type {Visit[]} */ round) => {
    const { node } = visit;
    const known = seen.get(node) ?? new Set();
    if (node.traits.has("outside") || (!key && known.size >= MOST_PATTERNS)) visit.keys = ANY_KEY;
    if (known.has(ANY_KEY) || known.has(visit.keys)) return;
    seen.set(node, known.add(visit.keys));
    if (visit.keys === ANY_KEY) anyKeyRound.set(node, round);
    if (!reach.nodes.has(node)) reach.nodes.set(node, visit);
    if (!visit.link || !(node.traits.has("end") || (key && node.traits.has("ends-message")))) round.push(visit);
  };
  const linksAt = (/** @type {Vertex} */ node) => (upstream ? node.incoming : node.outgoing).filter(follows);
  for (const node of starts) {
    const held = upstream || node.holds.length === 0 ? [ANY_KEY] : node.holds;
    for (const keys of key ? [key] : held) add({ node, keys }, rounds[0]);
  }

  for (let distance = 0; distance < depth && rounds[distance].length > 0; rounds[++distance + 1] = []) {
    for (const before of rounds[distance]) {
      // That visit goes wherever this one would.
      if (before.keys !== ANY_KEY && anyKeyRound.get(before.node) === rounds[distance]) continue;
      for (const link of linksAt(before.node)) {
        const keys = (upstream ? stepBack : stepForward)(link, before.keys, key !== undefined);
        if (!keys) continue;
        // A near view leaves out the detours that no known message takes.
        const isDetour = upstream && depth < Infinity && (isReject(link) || link.traits.has("implied"));
        if (isDetour && !isSupplied(link.from, keys, DETOUR_STEPS)) continue;
        reach.links.add(link);
        const node = upstream ? link.from : link.to;
        // Whoever rejects into an exchange is its sender, and what feeds that queue is another story.
        const isFurther = depth < Infinity && (node.traits.has("outside") || (upstream && isReject(link)));
        add({ node, keys, link, before }, rounds[distance + Number(isFurther)]);
      }
    }
  }
  reach.goesOn = rounds[depth]?.some(({ node }) => linksAt(node).length > 0) ?? false;
  return reach;
}

/** @param {Link} link */
export function isReject(link) {
  return link.look.kind === "dead-letter";
}
