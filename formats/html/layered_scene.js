// Lays boxes and lines out in layers, in the direction that suits the stage, and draws them.

import { scaleToFit } from "./camera.js";
import { svg } from "./dom.js";
import { drawLine, drawWords, SMALL_SIZE, typeset } from "./drawing.js";
import { layOut } from "./layers.js";

/** @import { LineLook } from "./data.js" */
/** @import { Point, Size } from "./drawing.js" */

/** @typedef {{from: number, to: number, look: LineLook, labels: string[]}} Line Between two boxes, by their indexes. */

const MAX_LABELS = 4;

/** @param {Line} line */
function wordsOf({ labels, look }) {
  const cut = [...labels.slice(0, MAX_LABELS - 1), `and ${labels.length - MAX_LABELS + 1} more`];
  return typeset(
    (labels.length > MAX_LABELS ? cut : labels).map((text) => ({ text, size: SMALL_SIZE, ink: look.ink })),
  );
}

/**
 * @param {Size[]} boxes
 * @param {Line[]} lines
 * @param {HTMLElement} stage
 * @returns {Size & {corners: Point[], drawLines: () => SVGElement}}
 */
export function inLayers(boxes, lines, stage) {
  const words = lines.map(wordsOf);
  const arcs = lines.map(({ from, to }, index) => ({ from, to, label: words[index] }));
  const [across, down] = [false, true].map((downwards) => layOut(boxes, arcs, downwards));
  // Left to right reads better, so downwards has to be clearly larger.
  const layout = Math.min(1, scaleToFit(down, stage)) > 1.1 * scaleToFit(across, stage) ? down : across;
  const drawLabel = (/** @type {number} */ index) => {
    const [{ width, height }, { x, y }] = [words[index], layout.labels[index]];
    const backing = svg("rect", { x: x - width / 2 - 3, y: y - height / 2, width: width + 6, height, fill: "#fff" });
    return height > 0 ? [backing, ...drawWords(words[index], { x, y }, { class: "label" })] : [];
  };
  const drawLines = () =>
    svg("g", {}, [
      ...lines.map((line, index) => drawLine(layout.curves[index], line.look)),
      ...lines.flatMap((_, index) => drawLabel(index)),
    ]);
  return { width: layout.width, height: layout.height, corners: layout.corners, drawLines };
}
