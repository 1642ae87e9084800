// The groups of a large view as boxes, and as frames with their contents where they are open.

import { hrefOf } from "./address.js";
import { nodeCard } from "./answer_scene.js";
import { countsByKind, pluralOf, svg } from "./dom.js";
import { cardForMany, drawCard, INK } from "./drawing.js";

/** @import { Vertex, View } from "./data.js" */
/** @import { Point, Rect, Size } from "./drawing.js" */

/** @typedef {{rect: Rect, members: Vertex[], element: SVGElement, isOpen?: boolean, path?: string}} Placed */
/** @typedef {Size & {members: Vertex[], draw: (corner: Point, placed: Placed[]) => SVGElement}} Tile */

const MAX_LOOSE_MEMBERS = 40;
const MAX_TALL_GROUPS = 18;
const MAX_RANGES = 16;
const TILE_GAP = 9;
const FRAME_HEADING = 30;
const byName = new Intl.Collator("en", { numeric: true }).compare;

/**
 * @param {Vertex[]} members Too many to show one by one.
 * @returns {[string, Vertex[]][]} Smaller groups: by vhost or kind where these differ, else by ranges of names.
 */
function divided(members) {
  const [byVhost, byKind] = [Map.groupBy(members, (node) => node.vhost), Map.groupBy(members, (node) => node.kind)];
  if (byKind.size > 1) return [...byKind].map(([kind, nodes]) => [pluralOf(kind), nodes]);
  if (byVhost.size > 1 && byVhost.size <= MAX_RANGES)
    return [...byVhost].map(([vhost, nodes]) => [`vhost ${vhost}`, nodes]);
  const nameOf = (/** @type {Vertex} */ node) => (byVhost.size > 1 ? `${node.vhost} ${node.title}` : node.title);
  const sorted = members.toSorted((a, b) => byName(nameOf(a), nameOf(b)));
  const size = Math.ceil(sorted.length / Math.min(MAX_RANGES, Math.ceil(sorted.length / MAX_LOOSE_MEMBERS)));
  return [...Map.groupBy(sorted, (_, at) => Math.floor(at / size)).values()].map((range) => [
    `${nameOf(range[0])} … ${nameOf(range[range.length - 1])}`,
    range,
  ]);
}

/**
 * @param {Size[]} tiles
 * @returns {Size & {corners: Point[]}} In rows, like words on a page.
 */
function inRows(tiles) {
  const area = tiles.reduce((sum, tile) => sum + (tile.width + TILE_GAP) * (tile.height + TILE_GAP), 0);
  const limit = Math.max(420, Math.sqrt(area * 2), ...tiles.map((tile) => tile.width));
  const all = { width: 0, height: 0 };
  let [x, y] = [0, 0];
  const corners = tiles.map(({ width, height }) => {
    if (x + width > limit) [x, y] = [0, all.height + TILE_GAP];
    all.width = Math.max(all.width, x + width);
    all.height = Math.max(all.height, y + height);
    return { x: (x += width + TILE_GAP) - width - TILE_GAP, y };
  });
  return { ...all, corners };
}

export class GroupTree {
  /**
   * @param {View} view
   * @param {string[]} open The paths of the open groups.
   */
  constructor(view, open) {
    this.view = view;
    this.open = open;
  }

  /** @returns {Tile[]} */
  topTiles() {
    const { groups, nodes } = this.view;
    const grouped = new Set(groups.flatMap((group) => group.members));
    const loose = nodes.filter((node) => !grouped.has(node));
    const rest =
      loose.length > MAX_LOOSE_MEMBERS
        ? [this.#group("(no group)", "(no group)", loose)]
        : loose.map((node) => this.#single(node));
    return [...groups.map(({ name, members }) => this.#group(name, name, members)), ...rest];
  }

  /** @param {Vertex[]} members Where groups are many, each has room only for its most numerous kind. */
  #captionsOf(members) {
    const kinds = [...Map.groupBy(members, (node) => node.kind).values()].sort((a, b) => b.length - a.length);
    if (this.view.groups.length <= MAX_TALL_GROUPS || kinds.length === 1) return countsByKind(members);
    return [`${countsByKind(kinds[0])} + ${members.length - kinds[0].length}`];
  }

  /** @param {Vertex} node */
  #single(node) {
    return this.#closed(nodeCard(node, this.view), [node]);
  }

  /**
   * @param {import("./drawing.js").Card} card
   * @param {Vertex[]} members
   * @returns {Tile}
   */
  #closed(card, members) {
    const draw = (/** @type {Point} */ corner, /** @type {Placed[]} */ placed) => {
      const element = drawCard(card, corner);
      placed.push({ rect: { ...card, ...corner }, members, element });
      return element;
    };
    return { width: card.width, height: card.height, members, draw };
  }

  /**
   * @param {string} name
   * @param {string} path
   * @param {Vertex[]} members
   * @returns {Tile}
   */
  #group(name, path, members) {
    const isOpen = this.open.includes(path);
    const open = isOpen ? this.open.filter((each) => !`${each}/`.startsWith(`${path}/`)) : [...this.open, path];
    const href = hrefOf({ view: this.view.name, open });
    if (!isOpen) return this.#closed(cardForMany(`▸ ${name}`, this.#captionsOf(members), members, href), members);

    const tiles =
      members.length > MAX_LOOSE_MEMBERS
        ? divided(members).map(([part, nodes], at) => this.#group(part, `${path}/${at}`, nodes))
        : members
            .toSorted((a, b) => byName(a.kind, b.kind) || byName(a.title, b.title))
            .map((node) => this.#single(node));
    const inside = inRows(tiles);
    const size = {
      width: Math.max(inside.width, name.length * 9 + 30) + 2 * TILE_GAP,
      height: FRAME_HEADING + inside.height + TILE_GAP,
    };
    const draw = (/** @type {Point} */ { x, y }, /** @type {Placed[]} */ placed) => {
      const element = svg("g", { class: "open-group", tabindex: 0, role: "link", "data-href": href }, [
        svg("rect", { x, y, ...size, rx: 8, fill: "#e1e6f266", stroke: "#9aa3af" }),
        svg("text", { x: x + TILE_GAP, y: y + 20, fill: INK, "font-weight": "bold" }, [`▾ ${name}`]),
      ]);
      placed.push({ rect: { x, y, ...size }, members, element, isOpen, path });
      const cornerOf = (/** @type {Point} */ at) => ({ x: x + TILE_GAP + at.x, y: y + FRAME_HEADING + at.y });
      return svg("g", {}, [element, ...tiles.map((tile, at) => tile.draw(cornerOf(inside.corners[at]), placed))]);
    };
    return { ...size, members, draw };
  }
}
