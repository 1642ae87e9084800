/** @import { Rect, Scene } from "./drawing.js" */

const MAX_SCALE = 4;
const MAX_FITTED_SCALE = 1.35;
const STAGE_MARGIN = 14;
const CLICK_SLACK = 4;

/** @typedef {{x: number, y: number, scale: number}} Viewpoint The scene's place at the corner of the stage. */

/**
 * @param {{width: number, height: number}} size
 * @param {HTMLElement} stage
 */
export function scaleToFit({ width, height }, stage) {
  return Math.min((stage.clientWidth - 2 * STAGE_MARGIN) / width, (stage.clientHeight - 2 * STAGE_MARGIN) / height);
}

/** Which part of a scene the stage shows. Dragging, the wheel and pinching move it. */
export class Camera {
  /** @type {Viewpoint} */
  viewpoint = { x: 0, y: 0, scale: 1 };
  /** @type {Rect} */
  #whole = { x: 0, y: 0, width: 1, height: 1 };
  #travelled = 0;
  /** @type {Map<number, PointerEvent>} */
  #pointers = new Map();

  /**
   * @param {HTMLElement} stage
   * @param {Element} picture What it moves.
   * @param {(event: MouseEvent) => void} onClick Not called for the end of a drag.
   */
  constructor(stage, picture, onClick) {
    this.stage = stage;
    this.picture = picture;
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
  }

  /**
   * @param {Scene} scene
   * @param {Viewpoint} [earlier] From when the scene was last shown.
   */
  show(scene, earlier) {
    this.#whole = { x: 0, y: 0, width: scene.width, height: scene.height };
    this.picture.replaceChildren(scene.element);
    if (earlier) this.#moveTo(earlier);
    else if (!scene.focus || scaleToFit(scene, this.stage) >= scene.focus.below) this.fit();
    else this.#frame(scene.focus, 0.9);
  }

  fit() {
    this.#frame(this.#whole, MAX_FITTED_SCALE);
  }

  /**
   * @param {number} right In pixels.
   * @param {number} down
   */
  pan(right, down) {
    const { x, y, scale } = this.viewpoint;
    this.#moveTo({ x: x + right / scale, y: y + down / scale, scale });
  }

  /**
   * @param {number} factor
   * @param {{clientX: number, clientY: number}} [fixed] The point of the window that stays put; by default the middle.
   */
  zoom(factor, fixed) {
    const { left, top, width, height } = this.stage.getBoundingClientRect();
    const [across, down] = fixed ? [fixed.clientX - left, fixed.clientY - top] : [width / 2, height / 2];
    const { x, y, scale: before } = this.viewpoint;
    const least = Math.min(1, scaleToFit(this.#whole, this.stage)) / 2;
    const scale = Math.min(MAX_SCALE, Math.max(least, before * factor));
    this.#moveTo({ x: x + across / before - across / scale, y: y + down / before - down / scale, scale });
  }

  /**
   * @param {Rect} rect
   * @param {number} maxScale
   */
  #frame(rect, maxScale) {
    const scale = Math.min(maxScale, scaleToFit(rect, this.stage));
    const x = rect.x + (rect.width - this.stage.clientWidth / scale) / 2;
    this.#moveTo({ x, y: rect.y + (rect.height - this.stage.clientHeight / scale) / 2, scale });
  }

  /** @param {Viewpoint} viewpoint */
  #moveTo(viewpoint) {
    this.viewpoint = viewpoint;
    this.picture.setAttribute("transform", `scale(${viewpoint.scale}) translate(${-viewpoint.x} ${-viewpoint.y})`);
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    // A touchpad's pinch arrives as small steps with the control key.
    this.zoom(Math.exp(-pixels * (event.ctrlKey ? 0.01 : 0.002)), event);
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
    if (other) this.zoom(apart(event, other) / Math.max(1, apart(before, other)), other);
    else this.pan(before.clientX - event.clientX, before.clientY - event.clientY);
  }
}
