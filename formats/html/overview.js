import { isDimmed, isSelected, within } from "./highlight.js";

/** @import { Camera } from "./camera.js" */
/** @import { Highlight } from "./highlight.js" */
/** @import { Rect, ViewData } from "./model.js" */

/** Below this scale only trunks are drawn: any other line would be shorter than a few pixels. */
const MIN_SCALE_FOR_WIRES = 0.15;
const SIGN_HEIGHT = 18;

/** The picture from afar, on a canvas: plain blocks, with the names of hubs and vhosts at a readable size. */
export class Overview {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {ViewData} data
   */
  constructor(canvas, data) {
    this.data = data;
    this.pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.trunks = data.wires.filter((wire) => !wire.head);
    const frames = data.captions.filter(({ label }) => label[5].includes("b"));
    const hubs = data.boxes.filter(({ labels }) => labels[0]?.[5].includes("b"));
    this.signs = [
      ...frames.map(({ rect, label }) => ({ rect, text: label[2] })),
      ...hubs.map(({ rect, labels }) => ({ rect, text: labels[0][2] })),
    ];
  }

  hide() {
    this.pen.canvas.hidden = true;
  }

  /**
   * @param {Camera} camera
   * @param {Highlight | undefined} highlight
   */
  draw(camera, highlight) {
    const { pen, data } = this;
    const theme = getComputedStyle(pen.canvas);
    const colour = (/** @type {string} */ name) => theme.getPropertyValue(`--${name}`);
    pen.canvas.hidden = false;
    pen.canvas.width = camera.stage.clientWidth * devicePixelRatio;
    pen.canvas.height = camera.stage.clientHeight * devicePixelRatio;
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.save();
    pen.scale(camera.scale, camera.scale);
    pen.translate(-camera.x, -camera.y);
    pen.lineWidth = 0.7 / camera.scale / devicePixelRatio;
    pen.strokeStyle = colour("muted");
    for (const { rect } of within(data.frames, camera.visible)) pen.strokeRect(...rect);
    for (const wire of within(camera.scale < MIN_SCALE_FOR_WIRES ? this.trunks : data.wires, camera.visible)) {
      if (!isDimmed(wire, highlight)) pen.stroke(new Path2D(wire.path));
    }

    // Pale fills need an outline to be seen, which is too slow here; a darker fill does as well.
    const fills = data.styles.map(({ fill }) => `color-mix(in srgb, ${fill} 72%, #445)`);
    const boxes = within(data.boxes, camera.visible).sort((a, b) => a.style - b.style);
    boxes.forEach((box, index) => {
      if (box.style !== boxes[index - 1]?.style) pen.fillStyle = fills[box.style];
      pen.globalAlpha = isDimmed(box, highlight) ? 0.15 : 1;
      pen.fillRect(...box.rect);
    });
    pen.globalAlpha = 1;
    pen.strokeStyle = colour("accent");
    pen.lineWidth = 4 / camera.scale;
    for (const box of boxes) if (isSelected(box, highlight)) pen.strokeRect(...box.rect);
    pen.restore();
    this.#drawSigns(camera, colour("ink"), colour("paper"));
  }

  /**
   * @param {Camera} camera
   * @param {string} ink
   * @param {string} paper
   */
  #drawSigns(camera, ink, paper) {
    const { pen } = this;
    pen.font = "bold 12px system-ui, sans-serif";
    /** @type {{rect: Rect}[]} */
    const placed = [];
    for (const { rect: where, text } of within(this.signs, camera.visible)) {
      const x = (where[0] - camera.x) * camera.scale;
      const y = (where[1] + where[3] - camera.y) * camera.scale - SIGN_HEIGHT;
      /** @type {Rect} */
      const rect = [x, Math.max(0, y), pen.measureText(text).width + 10, SIGN_HEIGHT];
      if (within(placed, rect).length > 0) continue;
      placed.push({ rect });
      pen.fillStyle = ink;
      pen.fillRect(...rect);
      pen.fillStyle = paper;
      pen.fillText(text, rect[0] + 5, rect[1] + 13);
    }
  }
}
