/** @import { Box, Caption, Rect, Trace, Wire } from "./model.js" */

/** @typedef {Trace & {selected?: number}} Highlight What is lit; all else is dimmed. */

/**
 * @param {Box | Wire | Caption} part
 * @param {Highlight | undefined} highlight
 * @returns {boolean} Never for what stands for nothing, such as the legend.
 */
export function isDimmed(part, highlight) {
  if (!highlight) return false;
  const [own, lit] = "nodes" in part ? [part.nodes, highlight.nodes] : [part.edges, highlight.edges];
  return own.length > 0 && !own.some((index) => lit.has(index));
}

/**
 * @param {Box | Wire | Caption} part
 * @param {Highlight | undefined} highlight
 */
export function isSelected(part, highlight) {
  return highlight?.selected !== undefined && "nodes" in part && part.nodes.includes(highlight.selected);
}

/**
 * @template {{rect: Rect}} T
 * @param {T[]} parts
 * @param {Rect} area
 */
export function within(parts, [x, y, width, height]) {
  return parts.filter(
    ({ rect }) => rect[0] <= x + width && rect[1] <= y + height && rect[0] + rect[2] >= x && rect[1] + rect[3] >= y,
  );
}
