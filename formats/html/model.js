// One view's data, as formats/html.cpp writes it, and the questions that the page asks of it.

/** @typedef {[x: number, y: number, width: number, height: number]} Rect */
/** @typedef {{line: string, dash: string, width: number, fill?: string, hollow?: boolean}} Style */
/**
 * @typedef {[x: number, y: number, text: string, size: number, colour: string, form: string, target?: number]} Label
 *   `form` holds "c" for centred and "b" for bold; `target` is the node that a reference names.
 */
/** @typedef {{paths: string[], list?: string}} Outline */
/**
 * @typedef {{rect: Rect, style: number, nodes: number[], outline: number, labels: Label[], copy?: boolean}} Box
 *   Its outline and labels are placed from its corner.
 */
/** @typedef {{rect: Rect, style: number, edges: number[], path: string, head?: string}} Wire */
/** @typedef {{rect: Rect, edges: number[], label: Label}} Caption */
/** @typedef {{from: number, to: number, kind: string, label?: string}} Edge */
/** @typedef {{from: number, to: number, via?: number, edges: number[]}} Step A way that one message can travel. */
/**
 * @typedef {object} GraphNode
 * @property {string} id
 * @property {string} kind
 * @property {string} name
 * @property {string} title
 * @property {string[]} captions
 * @property {string} [vhost]
 * @property {string} [description]
 * @property {string} [format]
 * @property {string} [policy]
 * @property {string[]} [arguments]
 * @property {string[]} [policy_definition]
 */
/**
 * @typedef {object} ViewData
 * @property {string} view
 * @property {Rect} rect
 * @property {GraphNode[]} nodes
 * @property {Edge[]} edges
 * @property {Step[]} routes
 * @property {Style[]} styles
 * @property {Outline[]} outlines
 * @property {{rect: Rect}[]} frames
 * @property {Box[]} boxes
 * @property {Wire[]} wires
 * @property {Caption[]} captions
 */
/** @typedef {{nodes: Set<number>, edges: Set<number>, upstream: number, downstream: number}} Trace */

/**
 * @template T
 * @param {number} count
 * @param {T[]} items
 * @param {(item: T) => number[]} keysOf
 * @returns {T[][]} For each key below `count`, the items that have it.
 */
function groupBy(count, items, keysOf) {
  /** @type {T[][]} */
  const groups = Array.from({ length: count }, () => []);
  for (const item of items) for (const key of keysOf(item)) groups[key].push(item);
  return groups;
}

export class Model {
  /** @param {ViewData} data */
  constructor(data) {
    const count = data.nodes.length;
    this.data = data;
    this.incoming = groupBy(count, data.edges, (edge) => [edge.to]);
    this.outgoing = groupBy(count, data.edges, (edge) => [edge.from]);
    const mainFirst = [...data.boxes].sort((a, b) => Number(a.copy ?? false) - Number(b.copy ?? false));
    this.boxesOf = groupBy(count, mainFirst, (box) => box.nodes);

    // Following whole routes keeps an entity from joining one application's events to another's readers.
    const routed = new Set(data.routes.flatMap((route) => route.edges));
    /** @type {Step[]} */
    const steps = [...data.routes];
    data.edges.forEach(({ from, to }, edge) => routed.has(edge) || steps.push({ from, to, edges: [edge] }));
    const passing = (/** @type {Step} */ step) => (step.via === undefined ? [] : [step.via]);
    this.steps = {
      to: groupBy(count, steps, (step) => [step.from, ...passing(step)]),
      from: groupBy(count, steps, (step) => [step.to, ...passing(step)]),
    };
  }

  /**
   * @param {number} start
   * @param {number} depth The most steps to follow each way.
   * @returns {Trace} All that can send to a node or receive from it.
   */
  trace(start, depth) {
    /** @type {Set<number>} */
    const edges = new Set();
    const follow = (/** @type {"from" | "to"} */ end) => {
      const distances = new Map([[start, 0]]);
      const passed = new Set();
      for (const [node, distance] of distances) {
        if (distance >= depth) break;
        for (const step of this.steps[end][node]) {
          if (!distances.has(step[end])) distances.set(step[end], distance + 1);
          passed.add(step.via ?? start);
          for (const edge of step.edges) edges.add(edge);
        }
      }
      return new Set([...distances.keys(), ...passed]);
    };
    const [before, after] = [follow("from"), follow("to")];
    return { nodes: new Set([...before, ...after]), edges, upstream: before.size - 1, downstream: after.size - 1 };
  }

  /**
   * @param {string} query
   * @returns {{node: number, key?: string}[]} Whole names first, then beginnings, parts, and routing keys.
   */
  search(query) {
    const wanted = query.trim().toLowerCase();
    if (!wanted) return [];
    /** @type {{node: number, key?: string}[][]} */
    const ranks = [[], [], [], []];
    this.data.nodes.forEach(({ name, title }, node) => {
      const lower = name.toLowerCase();
      if (lower.includes(wanted) || title.toLowerCase().includes(wanted)) {
        ranks[lower === wanted ? 0 : lower.startsWith(wanted) ? 1 : 2].push({ node });
        return;
      }
      const key = this.incoming[node].find((edge) => edge.label?.toLowerCase().includes(wanted))?.label;
      if (key) ranks[3].push({ node, key });
    });
    return ranks.flat();
  }
}
