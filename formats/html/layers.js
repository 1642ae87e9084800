// A layered layout. It works in two directions that are not yet x and y: `along` the flow, and `across` it.

/** @import { Point, Size } from "./drawing.js" */

/** @typedef {{from: number, to: number, label: Size}} Arc */
/**
 * @typedef {object} Slot The room of a box, or of a line with or without its label, in one layer.
 * @property {number} layer
 * @property {number} length Along the flow.
 * @property {number} breadth
 * @property {number} across Where its middle is.
 * @property {boolean} isBox
 * @property {Slot[]} neighbours
 */
/** @typedef {{along: number, across: number}} Place */
/** @typedef {{middle: number, half: number}} Band Where a layer lies along the flow. */
/** @typedef {Size & {corners: Point[], curves: Point[][], labels: Point[]}} Layout `labels` are middles. */

const BOX_GAP = 14;
const LANE_GAP = 10;
const LAYER_GAP = 18;
const ARROW_ROOM = 8;
const PORT_PITCH = 9;
const SWEEPS = 12;

/**
 * @param {number} count
 * @param {Arc[]} arcs
 * @returns {number[]} An order in which only arcs that close a cycle lead back. A cycle starts at its earliest box.
 */
function inFlowOrder(count, arcs) {
  const leaving = Map.groupBy(arcs, (arc) => arc.from);
  const seen = new Set();
  /** @type {number[]} */
  const finished = [];
  const visit = (/** @type {number} */ box) => {
    if (seen.has(box)) return;
    seen.add(box);
    for (const arc of leaving.get(box) ?? []) visit(arc.to);
    finished.push(box);
  };
  for (let box = 0; box < count; ++box) visit(box);
  return finished.reverse();
}

/**
 * @param {number} count
 * @param {Arc[]} arcs
 * @returns {number[]} Each box's layer. They are even, since labels have the layers between.
 */
function layersOf(count, arcs) {
  const order = inFlowOrder(count, arcs);
  const place = new Map(order.map((box, index) => [box, index]));
  const pairs = arcs.map(({ from, to }) => (Number(place.get(from)) < Number(place.get(to)) ? [from, to] : [to, from]));
  const [leaving, entering] = [0, 1].map((end) => Map.groupBy(pairs, (pair) => pair[end]));
  const layers = Array(count).fill(0);
  for (const box of order) {
    for (const [, later] of leaving.get(box) ?? []) layers[later] = Math.max(layers[later], layers[box] + 2);
  }
  // A sender moves up to its receivers, if that shortens more lines than it lengthens.
  for (const box of order.toReversed()) {
    const onward = leaving.get(box) ?? [];
    if (onward.length > (entering.get(box)?.length ?? 0))
      layers[box] = Math.min(...onward.map(([, to]) => layers[to])) - 2;
  }
  return layers;
}

/**
 * Moves a layer's slots as little as it can for none to overlap: those that touch form a run, which stands at
 * the mean of where its members want to be.
 * @param {Slot[]} layer
 */
function spread(layer) {
  /** @type {{start: number, breadth: number, slots: Slot[]}[]} */
  const runs = [];
  for (const slot of layer) {
    let run = { start: slot.across - slot.breadth / 2, breadth: slot.breadth, slots: [slot] };
    for (let last; (last = runs.at(-1)) && last.start + last.breadth > run.start; runs.pop()) {
      const slots = [...last.slots, ...run.slots];
      const start = (last.start * last.slots.length + (run.start - last.breadth) * run.slots.length) / slots.length;
      run = { start, breadth: last.breadth + run.breadth, slots };
    }
    runs.push(run);
  }
  for (const run of runs) {
    for (const slot of run.slots) slot.across = (run.start += slot.breadth) - slot.breadth / 2;
  }
}

/**
 * Sweeps to and fro, and draws each slot to its neighbours: at first only to those in the layer before.
 * @param {Slot[][]} layers
 */
function untangle(layers) {
  layers.forEach(spread);
  for (let sweep = 0; sweep < SWEEPS; ++sweep) {
    const forward = sweep % 2 === 0;
    for (const layer of forward ? layers : layers.toReversed()) {
      for (const slot of layer) {
        const pulling = slot.neighbours.filter((other) => sweep >= SWEEPS / 2 || other.layer < slot.layer === forward);
        if (pulling.length > 0) slot.across = pulling.reduce((sum, other) => sum + other.across, 0) / pulling.length;
      }
      spread(layer.sort((a, b) => a.across - b.across));
    }
  }
}

/**
 * Lines meet a side of a box in the order of where they lead, so that they do not cross there.
 * @param {Slot} box
 * @param {Slot} next One of its neighbours.
 */
function portOf(box, next) {
  const side = box.neighbours.filter((other) => other.layer === next.layer).sort((a, b) => a.across - b.across);
  const pitch = Math.min(PORT_PITCH, (box.breadth - 2 * BOX_GAP) / side.length);
  return box.across + pitch * (side.indexOf(next) - (side.length - 1) / 2);
}

/**
 * Gives all the lanes of a long line one place, if there is one where each has room.
 * @param {Slot[]} lanes
 * @param {Slot[][]} layers
 */
function align(lanes, layers) {
  const limit = (/** @type {Slot} */ lane, /** @type {number} */ side) => {
    const next = layers[lane.layer][layers[lane.layer].indexOf(lane) + side];
    return next ? next.across - (side * (next.breadth + lane.breadth)) / 2 : side * Infinity;
  };
  const [least, most] = [
    Math.max(...lanes.map((lane) => limit(lane, -1))),
    Math.min(...lanes.map((lane) => limit(lane, 1))),
  ];
  const across = Math.min(most, Math.max(least, lanes[0].across));
  if (least <= most) for (const lane of lanes) lane.across = across;
}

/**
 * Brings each short line in line with its less crowded end, so that it bends once.
 * @param {Slot[][]} ways
 * @param {Slot[][]} layers
 */
function straighten(ways, layers) {
  for (const way of ways.filter(({ length }) => length === 3)) {
    const crowd = (/** @type {Slot} */ box) => box.neighbours.filter(({ layer }) => layer === way[1].layer).length;
    way[1].across = portOf(crowd(way[2]) <= crowd(way[0]) ? way[2] : way[0], way[1]);
  }
  layers.forEach((layer) => spread(layer.sort((a, b) => a.across - b.across)));
  for (const way of ways.filter(({ length }) => length > 3)) align(way.slice(1, -1), layers);
}

/**
 * @param {Slot[][]} layers
 * @returns {Band[]}
 */
function bandsOf(layers) {
  let end = BOX_GAP - LAYER_GAP;
  return layers.map((layer) => {
    const half = Math.max(...layer.map((slot) => slot.length)) / 2;
    // Lines that fan out widely need more room to turn.
    const turns = layer.flatMap((slot) =>
      slot.neighbours.filter((other) => other.layer < slot.layer).map((other) => Math.abs(other.across - slot.across)),
    );
    const middle = end + LAYER_GAP + Math.min(40, Math.max(0, ...turns) / 6) + half;
    end = middle + half;
    return { middle, half };
  });
}

/**
 * @param {Slot[]} way
 * @param {Band[]} bands
 * @returns {Place[]} A curve that is straight through each layer, and an S between two.
 */
function curveOf(way, bands) {
  const step = Math.sign(way[1].layer - way[0].layer);
  /** @type {Place[]} */
  const stops = way.flatMap((slot, at) => {
    const { middle, half } = bands[slot.layer];
    const across = slot.isBox ? portOf(slot, way[at === 0 ? 1 : at - 1]) : slot.across;
    // A line starts under its box, whose side may slope, and is straight for the length of its arrow.
    const offsets = !slot.isBox ? [-half, half] : at === 0 ? [0, half] : [-half - ARROW_ROOM, -slot.length / 2];
    return offsets.map((offset) => ({ along: middle + step * offset, across }));
  });
  return stops.flatMap((stop, at) => {
    if (at === 0) return [stop];
    const along = (stops[at - 1].along + stop.along) / 2;
    return [{ along, across: stops[at - 1].across }, { along, across: stop.across }, stop];
  });
}

/**
 * @param {Size[]} boxes
 * @param {Arc[]} arcs
 * @param {boolean} downwards
 * @returns {{layers: Slot[][], boxSlots: Slot[], ways: Slot[][]}} A way has its label in its last slot but one.
 */
function slotsFor(boxes, arcs, downwards) {
  /** @type {Slot[][]} */
  const layers = [];
  const add = (/** @type {number} */ layer, /** @type {Size} */ { width, height }, isBox = false) => {
    const [length, breadth] = downwards ? [height, width] : [width, height];
    /** @type {Slot} */
    const slot = { layer, length, breadth: breadth + (isBox ? BOX_GAP : LANE_GAP), across: 0, isBox, neighbours: [] };
    (layers[layer] ??= []).push(slot);
    return slot;
  };
  const boxSlots = layersOf(boxes.length, arcs).map((layer, box) => add(layer, boxes[box], true));
  const ways = arcs.map(({ from, to, label }) => {
    const [first, last] = [boxSlots[from], boxSlots[to]];
    const step = Math.sign(last.layer - first.layer);
    const way = [first];
    for (let layer = first.layer + step; layer !== last.layer; layer += step) {
      way.push(add(layer, layer + step === last.layer ? label : { width: 0, height: 0 }));
    }
    way.push(last);
    way.forEach((slot, at) => slot.neighbours.push(...[way[at - 1], way[at + 1]].filter(Boolean)));
    return way;
  });
  return { layers, boxSlots, ways };
}

/**
 * @param {Size[]} boxes At least one.
 * @param {Arc[]} arcs None from a box to itself.
 * @param {boolean} downwards Else from left to right.
 * @returns {Layout}
 */
export function layOut(boxes, arcs, downwards) {
  const { layers, boxSlots, ways } = slotsFor(boxes, arcs, downwards);
  untangle(layers.filter(Boolean));
  straighten(ways, layers);
  const bands = bandsOf(layers);
  const sides = layers.flatMap((layer) => [
    layer[0].across - layer[0].breadth / 2,
    ...layer.slice(-1).map((slot) => slot.across + slot.breadth / 2),
  ]);
  const edge = Math.min(...sides);
  const point = (/** @type {Place} */ { along, across }) =>
    downwards ? { x: across - edge, y: along } : { x: along, y: across - edge };
  const middleOf = (/** @type {Slot} */ { layer, across }) => point({ along: bands[layer].middle, across });
  const last = bands[bands.length - 1];
  const { x: width, y: height } = point({ along: last.middle + last.half + BOX_GAP, across: Math.max(...sides) });
  return {
    width,
    height,
    corners: boxSlots
      .map(middleOf)
      .map(({ x, y }, box) => ({ x: x - boxes[box].width / 2, y: y - boxes[box].height / 2 })),
    curves: ways.map((way) => curveOf(way, bands).map(point)),
    labels: ways.map((way) => middleOf(way[way.length - 2])),
  };
}
