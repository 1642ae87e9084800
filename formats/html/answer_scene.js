// The picture of an answer: as much of it as can be read on one screen, with the rest in "more" boxes.

import { hrefIn, hrefOf, readAddress } from "./address.js";
import { scaleToFit } from "./camera.js";
import { countsByKind, svg } from "./dom.js";
import { cardForMany, cardOf, drawCard } from "./drawing.js";
import { inLayers } from "./layered_scene.js";
import { isReject } from "./walk.js";

/** @import { Answer } from "./answer.js" */
/** @import { Link, Vertex, View } from "./data.js" */
/** @import { Card, Scene } from "./drawing.js" */
/** @import { Line } from "./layered_scene.js" */
/** @import { Reach, Visit } from "./walk.js" */

/** How many of the nodes that one node leads to are drawn: the first of these that gives a readable picture. */
const CROWD_LIMITS = [24, 12, 8, 6, 4, 3, 2];
const READABLE_SCALE = 0.68;
const LEAST_SCALE = 0.4;
const MAX_BOXES_A_SIDE = 40;
const FEW_REJECTS = 2;
const MORE_AT_A_TIME = 20;

/** @typedef {{name: string, members: Vertex[], link: Link, parent: Vertex, upstream: boolean}} Crowd */

/** @typedef {{reach: Reach, children: Map<Vertex | undefined, Visit[]>}} Tree Who led to whom first. */

/**
 * @param {Visit | undefined} visit
 * @returns {boolean}
 */
function isByDetour(visit) {
  return (
    visit?.link !== undefined && (isReject(visit.link) || visit.link.traits.has("implied") || isByDetour(visit.before))
  );
}

/**
 * @param {Visit[]} children
 * @param {number} limit
 * @returns {[sort: string, visits: Visit[], limit: number][]} Beside a main road, many rejects are only counted.
 */
function sortsOf(children, limit) {
  const rejects = children.filter(({ link }) => link && isReject(link));
  const main = children.filter(({ link }) => !link || !isReject(link));
  return [
    ["main", main, limit],
    ["rejects", rejects, main.length > 0 && rejects.length > FEW_REJECTS ? 0 : limit],
  ];
}

/**
 * Goes outwards from the starts, the nearest first, and leaves out what is past the limits.
 * @param {Tree} tree
 * @param {Vertex[]} starts
 * @param {number} limit
 * @param {string[]} more
 * @returns {{nodes: Vertex[], crowds: Crowd[]}}
 */
function excerptOf({ reach: { upstream }, children }, starts, limit, more) {
  const nodes = [...starts];
  /** @type {Crowd[]} */
  const crowds = [];
  const room = MAX_BOXES_A_SIDE + 3 * MORE_AT_A_TIME * more.length;
  for (const parent of nodes) {
    for (const [sort, visits, most] of sortsOf(children.get(parent) ?? [], nodes.length < room ? limit : 0)) {
      const name = `${sort}-${upstream ? "to" : "from"}:${parent.id}`;
      const allowed = most + more.filter((each) => each === name).length * MORE_AT_A_TIME;
      // A box for one more would take the room of that one.
      const kept = visits.length === allowed + 1 && nodes.length < 3 * room ? visits.length : allowed;
      const all = visits.map((visit) => visit.node);
      nodes.push(...all.slice(0, kept));
      const link = visits[kept]?.link;
      if (link) crowds.push({ name, members: all.slice(kept), link, parent, upstream });
    }
  }
  return { nodes, crowds };
}

/**
 * @param {Vertex} node
 * @param {View} view
 * @param {Vertex} [beside] A node in another vhost than this one says which.
 */
export function nodeCard(node, view, beside) {
  const elsewhere = beside?.vhost && node.vhost && node.vhost !== beside.vhost ? [`vhost ${node.vhost}`] : [];
  const href = hrefIn(view.name, { node: node.id });
  const loops = node.outgoing.filter((link) => link.to === node).map((link) => `↻ ${link.label || "to itself"}`);
  return cardOf(node.title, [...node.captions, ...elsewhere, ...loops.slice(0, 2)], {
    look: node.look,
    href,
    findings: node.findings,
    node,
  });
}

/** @param {Crowd} crowd */
function crowdCard({ name, members }) {
  const address = readAddress();
  const href = hrefOf({ ...address, more: [...(address.more ?? []), name] });
  const [first, ...others] = countsByKind(members);
  return cardForMany(`+ ${first}`, others, members, href);
}

/**
 * @param {Vertex[]} nodes
 * @param {Reach[]} reaches
 * @returns {Line[]} One for all the links of one look between two nodes.
 */
function linesAmong(nodes, reaches) {
  const index = new Map(nodes.map((node, at) => [node, at]));
  /** @type {Map<string, Line>} */
  const lines = new Map();
  for (const link of nodes.flatMap((node) => node.outgoing)) {
    const [from, to] = [Number(index.get(link.from)), index.get(link.to)];
    if (to === undefined || to === from || !reaches.some((reach) => reach.links.has(link))) continue;
    const name = [from, to, link.look.colour, link.look.dash].join();
    const line = lines.get(name) ?? { from, to, look: link.look, labels: [] };
    if (link.label && !line.labels.includes(link.label)) line.labels.push(link.label);
    lines.set(name, line);
  }
  return [...lines.values()];
}

/**
 * @param {Answer} answer
 * @param {Tree[]} trees
 * @param {number} limit
 * @param {string[]} more
 * @returns {{cards: Card[], lines: Line[]}}
 */
function sketchOf({ view, node: start, far, reaches }, trees, limit, more) {
  /** @type {ReturnType<typeof excerptOf>[]} */
  const excerpts = [];
  for (const tree of trees) {
    // A reach that does not start at an end of the question goes on from what is already drawn.
    const drawn = new Set([start, far, ...excerpts.flatMap((excerpt) => excerpt.nodes)]);
    excerpts.push(
      excerptOf(
        tree,
        tree.reach.starts.filter((node) => drawn.has(node)),
        limit,
        more,
      ),
    );
  }
  // The layout lets the line that closes a loop turn back. With the main road first, that is the retry.
  const senders = excerpts.flatMap(({ nodes }, at) =>
    reaches[at].upstream ? nodes.filter((node) => !isByDetour(reaches[at].nodes.get(node))).reverse() : [],
  );
  const nodes = [...new Set([...senders, start, ...excerpts.flatMap((excerpt) => excerpt.nodes)])];
  const home = [start, ...nodes].find((node) => node.vhost);
  const cards = nodes.map((node) => nodeCard(node, view, home));
  const lines = linesAmong(nodes, reaches);
  for (const crowd of excerpts.flatMap((excerpt) => excerpt.crowds)) {
    const ends = [nodes.indexOf(crowd.parent), cards.push(crowdCard(crowd)) - 1];
    const [from, to] = crowd.upstream ? ends.reverse() : ends;
    lines.push({ from, to, look: crowd.link.look, labels: isReject(crowd.link) ? ["dead-letter"] : [] });
  }
  return { cards, lines };
}

/**
 * @param {Answer} answer
 * @param {HTMLElement} stage
 * @returns {Scene}
 */
export function answerScene(answer, stage) {
  const trees = answer.reaches.map((reach) => ({
    reach,
    children: Map.groupBy(reach.nodes.values(), (visit) => visit.before?.node),
  }));
  const attempt = (/** @type {number} */ limit, /** @type {string[]} */ more) => {
    const { cards, lines } = sketchOf(answer, trees, limit, more);
    return { cards, ...inLayers(cards, lines, stage) };
  };
  const isReadable = (/** @type {number} */ limit) => scaleToFit(attempt(limit, []), stage) >= READABLE_SCALE;
  const widest = trees
    .flatMap(({ children }) => [...children.values()])
    .reduce((most, { length }) => Math.max(most, length), 0);
  // Of the limits that leave nothing out, one is enough to try.
  const limits = CROWD_LIMITS.slice(
    Math.max(
      0,
      CROWD_LIMITS.findLastIndex((limit) => limit >= widest),
    ),
  );
  const more = readAddress().more ?? [];
  const { cards, corners, drawLines, width, height } = attempt(limits.slice(0, -1).find(isReadable) ?? 2, more);

  const boxes = cards.map((card, at) =>
    drawCard(card, corners[at], card.node !== undefined && [answer.node, answer.far].includes(card.node)),
  );
  const about = more.at(-1)?.replace(/^[^:]+:/, "") ?? answer.node.id;
  const focus = Math.max(
    0,
    cards.findIndex((card) => card.node?.id === about),
  );
  return {
    width,
    height,
    element: svg("g", {}, [drawLines(), ...boxes]),
    focus: { ...cards[focus], ...corners[focus], below: more.length > 0 ? READABLE_SCALE : LEAST_SCALE },
  };
}
