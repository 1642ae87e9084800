import { svg } from "./dom.js";
import { isDimmed, isSelected, within } from "./highlight.js";

/** @import { Camera } from "./camera.js" */
/** @import { Highlight } from "./highlight.js" */
/** @import { Box, Caption, Label, Style, ViewData, Wire } from "./model.js" */

/** @type {Record<string, string>} */
const DASHES = { dashed: "5 2", dotted: "1 4" };

/** @param {Label} label */
function labelElement([x, y, text, size, colour, form, target]) {
  const element = svg("text", { x, y, "font-size": size, style: `--line:${colour}` }, [text]);
  if (form.includes("c")) element.setAttribute("text-anchor", "middle");
  if (form.includes("b")) element.setAttribute("font-weight", "bold");
  if (target !== undefined) {
    element.classList.add("reference");
    element.dataset.target = String(target);
  }
  return element;
}

/** @param {Style} style */
function penOf({ line, fill, width, dash }) {
  return { style: `--line:${line};--fill:${fill}`, "stroke-width": width, "stroke-dasharray": DASHES[dash] ?? "none" };
}

/**
 * @param {Box | Wire | Caption} part
 * @param {ViewData} data
 */
function partElement(part, { styles, outlines }) {
  if ("label" in part) return labelElement(part.label);
  const style = styles[part.style];
  if ("path" in part) {
    const head = part.head ? [svg("path", { d: part.head, class: style.hollow ? "head hollow" : "head" })] : [];
    return svg("g", { class: "wire", ...penOf(style) }, [svg("path", { d: part.path }), ...head]);
  }
  const outline = outlines[part.outline];
  const list = outline.list ? [svg("path", { d: outline.list, class: "list" })] : [];
  const children = [...outline.paths.map((d) => svg("path", { d })), ...list, ...part.labels.map(labelElement)];
  return svg("g", { class: "box", transform: `translate(${part.rect[0]} ${part.rect[1]})`, ...penOf(style) }, children);
}

/** The picture as SVG. Only what is in view has elements, so its size does not matter. */
export class Detail {
  /** @type {Map<Box | Wire | Caption, SVGElement>} */
  #shown = new Map();

  /**
   * @param {Element} root
   * @param {ViewData} data
   */
  constructor(root, data) {
    this.root = root;
    this.data = data;
    this.layers = [svg("g"), svg("g"), svg("g")];
    const frames = data.frames.map(({ rect: [x, y, width, height] }) =>
      svg("rect", { class: "frame", x, y, width, height, rx: 8 }),
    );
    this.content = svg("g", {}, [...frames, ...this.layers]);
  }

  hide() {
    this.root.replaceChildren();
  }

  /**
   * @param {Camera} camera
   * @param {Highlight | undefined} highlight
   */
  draw(camera, highlight) {
    const gone = this.#shown;
    this.#shown = new Map();
    /** @type {(Box | Wire | Caption)[][]} */
    const groups = [this.data.wires, this.data.boxes, this.data.captions];
    groups.forEach((parts, layer) => {
      for (const part of within(parts, camera.visible)) {
        const element = gone.get(part) ?? this.layers[layer].appendChild(partElement(part, this.data));
        element.classList.toggle("dim", isDimmed(part, highlight));
        element.classList.toggle("selected", isSelected(part, highlight));
        gone.delete(part);
        this.#shown.set(part, element);
      }
    });
    for (const element of gone.values()) element.remove();
    this.root.setAttribute("transform", `scale(${camera.scale}) translate(${-camera.x} ${-camera.y})`);
    if (!this.content.isConnected) this.root.replaceChildren(this.content);
  }
}
