// What a search finds.

import { hrefIn } from "./address.js";
import { deliveriesOf, inWords } from "./answer.js";
import { ANY_KEY, keysOf, overlap } from "./keys.js";
import { describe } from "./lists.js";

/** @import { Vertex, View } from "./data.js" */

/** @typedef {{title: string, node: Vertex, note: () => string, href: () => string}} Match Most are never listed. */

const MAX_KEY_MATCHES = 8;

/**
 * @param {Vertex} node
 * @param {string} wanted In lower case.
 * @returns {[rank: number, reason?: string] | undefined} Whole names first, then beginnings, parts, words and keys.
 */
function rankOf(node, wanted) {
  const has = (/** @type {string} */ text) => text.toLowerCase().includes(wanted);
  const name = node.name.toLowerCase();
  if (has(name) || has(node.title)) return [name === wanted ? 0 : name.startsWith(wanted) ? 2 : 3];
  const fact = node.facts.find(
    ([heading, text]) => ["Owner", "Description", "Message format"].includes(heading) && has(text),
  );
  if (fact) return [4, `${fact[0]}: ${fact[1].split("\n").find(has)}`];
  const link = node.incoming.find(({ label }) => has(label));
  return link && [5, link.label];
}

/**
 * @param {View} view
 * @param {string} text
 * @returns {Match[]} A trial of the key at each exchange that has a binding or a known sender for it.
 */
function keyMatches(view, text) {
  const key = keysOf(text, false);
  const fits = (/** @type {import("./keys.js").Keys | undefined} */ keys) =>
    keys && keys !== ANY_KEY && overlap(keys, key);
  const exchanges = view.nodes.filter((node) => node.traits.has("takes-keys"));
  const asking = exchanges.filter(
    (node) =>
      node.outgoing.some((link) => !link.traits.has("implied") && fits(link.takes)) ||
      node.incoming.some((link) => fits(link.gives)),
  );
  // The busiest is most likely the one meant.
  return asking
    .sort((a, b) => b.outgoing.length - a.outgoing.length)
    .slice(0, MAX_KEY_MATCHES)
    .map((node) => ({
      title: `Try this key at ${node.title}`,
      node,
      note() {
        const deliveries = deliveriesOf(node, text);
        const names = [...deliveries.sure, ...deliveries.unsure].map((queue) => queue.title);
        return [
          inWords(deliveries),
          ...(names.length > 0 ? [names.slice(0, 5).join(", ") + (names.length > 5 ? ", …" : "")] : []),
        ].join(": ");
      },
      href: () => hrefIn(view.name, { node: node.id, key: text }),
    }));
}

/**
 * @param {View[]} views The present one first. A node that several have is found in the first of them.
 * @param {string} query
 * @param {Vertex} [pathStart] Then the search is for the other end.
 * @returns {Match[]}
 */
export function matchesFor(views, query, pathStart) {
  const text = query.trim();
  if (!text) return [];
  /** @type {Match[][]} */
  const ranks = [[], pathStart ? [] : views.flatMap((view) => keyMatches(view, text)), [], [], [], []];
  const wanted = text.toLowerCase();
  const found = new Set([pathStart?.id]);
  for (const view of views) {
    for (const node of view.nodes) {
      const [rank, reason] = (!found.has(node.id) && rankOf(node, wanted)) || [];
      if (rank === undefined) continue;
      found.add(node.id);
      const note = () => [describe(node), view !== views[0] && `${view.name} view`, reason].filter(Boolean).join(" · ");
      const href = () => hrefIn(view.name, pathStart ? { node: pathStart.id, to: node.id } : { node: node.id });
      ranks[rank].push({ title: node.title, node, note, href });
    }
  }
  return ranks.flat();
}
