// The whole of a large view: its groups, with the number of connections between them.

import { readAddress } from "./address.js";
import { scaleToFit } from "./camera.js";
import { svg } from "./dom.js";
import { drawLine, drawWords, INK, SMALL_SIZE, typeset } from "./drawing.js";
import { GroupTree } from "./group_tree.js";
import { inLayers } from "./layered_scene.js";

/** @import { LineLook, Vertex, View } from "./data.js" */
/** @import { Point, Rect, Scene, Size } from "./drawing.js" */
/** @import { Placed } from "./group_tree.js" */

/** @typedef {{from: number, to: number, count: number}} Traffic */

const MAX_LINES_FOR_EACH_BOX = 2;
const MIN_LAYERED_SCALE = 0.6;
const MIN_OPENED_SCALE = 0.7;
const COLUMN_GAP = 420;
const ROW_GAP = 12;
/** @type {LineLook} */
const TRAFFIC_LOOK = { kind: "", meaning: "", colour: "#59626e", ink: INK, dash: "solid", width: 1 };

/**
 * @param {{members: Vertex[]}[]} boxes
 * @param {import("./data.js").Link[]} links
 * @returns {Traffic[]}
 */
function trafficAmong(boxes, links) {
  /** @type {Map<Vertex, number>} */
  const boxOf = new Map();
  boxes.forEach((box, at) => box.members.forEach((node) => boxOf.set(node, at)));
  /** @type {Map<number, Traffic>} */
  const traffic = new Map();
  for (const link of links) {
    const [from, to] = [Number(boxOf.get(link.from)), Number(boxOf.get(link.to))];
    if (from === to || link.traits.has("implied")) continue;
    const pair = traffic.get(from * boxes.length + to) ?? { from, to, count: 0 };
    traffic.set(from * boxes.length + to, pair);
    ++pair.count;
  }
  return [...traffic.values()];
}

/**
 * From the side of one box to the side of another. Two boxes in one column are joined by a bow towards `middle`.
 * @param {Rect} from
 * @param {Rect} to
 * @param {number} middle
 * @returns {Point[]}
 */
function bow(from, to, middle) {
  const apart = from.x + from.width < to.x || to.x + to.width < from.x;
  const [start, end] = [from, to].map((rect, at) => {
    const side = Math.sign((apart ? [to, from][at].x : middle) - rect.x - rect.width / 2) || 1;
    // Lines leave above the middle and arrive below it, so that the two directions stay apart.
    return { x: rect.x + (rect.width * (1 + side)) / 2, y: rect.y + rect.height / 2 + (at ? 8 : -8), side };
  });
  const reach = apart ? Math.abs(end.x - start.x) / 2 : Math.min(COLUMN_GAP / 2, 40 + Math.abs(end.y - start.y) / 3);
  return [start, { x: start.x + start.side * reach, y: start.y }, { x: end.x + end.side * reach, y: end.y }, end];
}

/**
 * For groups that nearly all talk to each other: two columns, with all the lines in the room between them.
 * @param {Size[]} tiles
 * @param {Traffic[]} traffic
 * @param {number} gap
 */
function inTwoColumns(tiles, traffic, gap) {
  const half = Math.ceil(tiles.length / 2);
  const [left, right] = [tiles.slice(0, half), tiles.slice(half)].map((column) =>
    Math.max(0, ...column.map((tile) => tile.width)),
  );
  const heights = [ROW_GAP, ROW_GAP];
  const corners = tiles.map(({ width, height }, at) => {
    const y = (heights[Number(at >= half)] += height + ROW_GAP) - height - ROW_GAP;
    return { x: at < half ? left - width : left + gap, y };
  });
  const rectOf = (/** @type {number} */ at) => ({ ...tiles[at], ...corners[at] });
  const most = Math.max(1, ...traffic.map(({ count }) => count));
  const draw = (/** @type {Traffic} */ { from, to, count }) =>
    drawLine(bow(rectOf(from), rectOf(to), left + gap / 2), { ...TRAFFIC_LOOK, width: 0.5 + (2.5 * count) / most });
  const drawLines = () => svg("g", { class: "faint" }, traffic.map(draw));
  return { width: left + gap + right + ROW_GAP, height: Math.max(...heights), corners, drawLines };
}

/**
 * @param {Placed} pointed
 * @param {Placed[]} boxes All that are closed.
 * @param {number} middle
 * @returns {SVGElement[]} Its lines, each with its count at the far end.
 */
function linesAt(pointed, boxes, middle) {
  const links = pointed.members.flatMap((node) => [...node.outgoing, ...node.incoming]);
  const parts = trafficAmong(boxes, links).map(({ from, to, count }) => {
    const isOutgoing = boxes[from] === pointed;
    const colour = isOutgoing ? "#0b5fd0" : "#186a2e";
    const curve = bow(boxes[from].rect, boxes[to].rect, middle);
    const [end, control] = isOutgoing ? [curve[3], curve[2]] : curve;
    const words = typeset([{ text: String(count), size: SMALL_SIZE, ink: colour }]);
    const at = { x: end.x + Math.sign(control.x - end.x) * 24, y: end.y };
    return [drawLine(curve, { ...TRAFFIC_LOOK, colour, width: 1.3 }), ...drawWords(words, at, { class: "label" })];
  });
  return [...parts.map(([line]) => line), ...parts.map(([, count]) => count)];
}

/**
 * @param {View} view
 * @param {HTMLElement} stage
 * @returns {Scene}
 */
export function groupScene(view, stage) {
  const open = readAddress().open ?? [];
  const tiles = new GroupTree(view, open).topTiles();
  const traffic = trafficAmong(tiles, view.links);
  const lines = traffic.map(({ from, to, count }) => ({ from, to, look: TRAFFIC_LOOK, labels: [String(count)] }));
  // The closed groups decide, so that the arrangement stays when one opens.
  const suitsLayers =
    traffic.length <= MAX_LINES_FOR_EACH_BOX * tiles.length &&
    scaleToFit(inLayers(new GroupTree(view, []).topTiles(), lines, stage), stage) >= MIN_LAYERED_SCALE;
  const gap = traffic.length > 0 ? Math.min(COLUMN_GAP, stage.clientWidth / 3) : ROW_GAP;
  const { width, height, corners, drawLines } = suitsLayers
    ? inLayers(tiles, lines, stage)
    : inTwoColumns(tiles, traffic, gap);

  /** @type {Placed[]} */
  const placed = [];
  const boxes = tiles.map((tile, at) => tile.draw(corners[at], placed));
  const closed = placed.filter((box) => !box.isOpen);
  const middle = suitsLayers ? width / 2 : corners[0].x + tiles[0].width + gap / 2;
  const pointed = svg("g", { class: "pointed" });
  for (const box of closed) {
    for (const type of ["pointerenter", "focus"]) {
      box.element.addEventListener(type, () => pointed.replaceChildren(...linesAt(box, closed, middle)));
    }
    for (const type of ["pointerleave", "blur"]) box.element.addEventListener(type, () => pointed.replaceChildren());
  }
  const opened = placed.find((box) => box.isOpen && box.path === open.at(-1));
  const focus = opened && { ...opened.rect, below: MIN_OPENED_SCALE };
  return { width, height, element: svg("g", {}, [drawLines(), ...boxes, pointed]), focus };
}
