/** @import { Rect } from "./model.js" */

const MAX_SCALE = 4;
const CLICK_SLACK = 4;

/** Which part of the picture the stage shows. Dragging, the wheel and pinching move it. */
export class Camera {
  x = 0;
  y = 0;
  scale = 1;
  #minScale = 0.01;
  #travelled = 0;
  /** @type {Map<number, PointerEvent>} */
  #pointers = new Map();

  /**
   * @param {HTMLElement} stage
   * @param {() => void} onMove
   * @param {(event: MouseEvent) => void} onClick Not called for the end of a drag.
   */
  constructor(stage, onMove, onClick) {
    this.stage = stage;
    this.onMove = onMove;
    stage.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    stage.addEventListener("click", (event) => this.#travelled <= CLICK_SLACK && onClick(event));
    stage.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      this.#pointers.set(event.pointerId, event);
      this.#travelled = 0;
    });
    addEventListener("pointermove", (event) => this.#drag(event));
    addEventListener("pointerup", (event) => this.#pointers.delete(event.pointerId));
    addEventListener("pointercancel", (event) => this.#pointers.delete(event.pointerId));
    new ResizeObserver(onMove).observe(stage);
  }

  /** @returns {Rect} */
  get visible() {
    return [this.x, this.y, this.stage.clientWidth / this.scale, this.stage.clientHeight / this.scale];
  }

  /**
   * @param {{clientX: number, clientY: number}} point
   * @returns {[number, number]} The place in the picture that is under a point of the window.
   */
  placeOf({ clientX, clientY }) {
    const { left, top } = this.stage.getBoundingClientRect();
    return [this.x + (clientX - left) / this.scale, this.y + (clientY - top) / this.scale];
  }

  /**
   * @param {number} right In pixels.
   * @param {number} down
   */
  pan(right, down) {
    this.x += right / this.scale;
    this.y += down / this.scale;
    this.onMove();
  }

  /**
   * @param {number} factor
   * @param {[number, number]} fixed The place that stays put; by default the middle.
   */
  zoom(factor, fixed = [this.x + this.visible[2] / 2, this.y + this.visible[3] / 2]) {
    const scale = Math.min(MAX_SCALE, Math.max(this.#minScale, this.scale * factor));
    this.x = fixed[0] - ((fixed[0] - this.x) * this.scale) / scale;
    this.y = fixed[1] - ((fixed[1] - this.y) * this.scale) / scale;
    this.scale = scale;
    this.onMove();
  }

  /** @param {Rect} page */
  fit(page) {
    const scale = Math.min(1.5, this.stage.clientWidth / page[2], this.stage.clientHeight / page[3]);
    this.#minScale = scale / 2;
    this.#centre(page, scale);
  }

  /**
   * Brings a box into view at a readable size, unless it is so already.
   * @param {Rect} rect
   */
  reveal(rect) {
    const [x, y, width, height] = this.visible;
    const inside = rect[0] >= x && rect[1] >= y && rect[0] + rect[2] <= x + width && rect[1] + rect[3] <= y + height;
    if (!inside || this.scale < 0.6) this.#centre(rect, Math.max(1, this.scale));
  }

  /**
   * @param {Rect} rect
   * @param {number} scale
   */
  #centre([x, y, width, height], scale) {
    this.scale = scale;
    this.x = x + (width - this.visible[2]) / 2;
    // A box that is too tall shows its top, where its name is.
    this.y = y + Math.min(0, height - this.visible[3]) / 2;
    this.onMove();
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    // A touchpad's pinch arrives as small steps with the control key.
    this.zoom(Math.exp(-pixels * (event.ctrlKey ? 0.01 : 0.002)), this.placeOf(event));
  }

  /** @param {PointerEvent} event */
  #drag(event) {
    const before = this.#pointers.get(event.pointerId);
    if (!before) return;
    this.#pointers.set(event.pointerId, event);
    const apart = (/** @type {PointerEvent} */ a, /** @type {PointerEvent} */ b) =>
      Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
    this.#travelled += apart(before, event);
    const other = [...this.#pointers.values()].find((pointer) => pointer !== event);
    if (other) this.zoom(apart(event, other) / Math.max(1, apart(before, other)), this.placeOf(other));
    else this.pan(before.clientX - event.clientX, before.clientY - event.clientY);
  }
}
