// A map that can be moved and asked, by mouse, finger and keyboard.
import { Viewport } from "./mercator.js";
import { paint } from "./painting.js";

/**
 * @typedef {object} Wishes
 * @property {import("./painting.js").Scene} scene
 * @property {Box | null} box Where the reader has moved it.
 * @property {Box} home What it shows until then.
 * @property {(box: Box) => void} moved
 * @property {(spot: Near) => void} picked
 */

const RESTING_MS = 300;
const DRAG_PX = 6;
const PICK_PX = 14;
const KEY_PICK_PX = 60;
const STEP_PX = 70;
/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** @type {Record<string, number | undefined>} */
const ZOOMS = { "+": 2, "=": 2, "-": 0.5 };

/** @param {number} degrees */
const short = (degrees) => Number(degrees.toFixed(6));

export class MovableMap {
  view = new Viewport();
  /** @type {Map<number, [number, number]>} */
  fingers = new Map();
  dragged = 0;
  /** The box that it was last told to show, or told of. */
  shown = "";
  resting = 0;
  frame = 0;

  /** @param {HTMLCanvasElement} canvas @param {Wishes} wishes */
  constructor(canvas, wishes) {
    this.canvas = canvas;
    this.wishes = wishes;
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      if (!this.fingers.size) this.dragged = 0;
      this.fingers.set(event.pointerId, [event.offsetX, event.offsetY]);
    };
    canvas.onpointermove = (event) => this.drag(event);
    canvas.onpointerup = canvas.onpointercancel = (event) => this.fingers.delete(event.pointerId);
    canvas.onclick = (event) => this.dragged < DRAG_PX && this.pick(event.offsetX, event.offsetY, PICK_PX);
    canvas.ondblclick = (event) => this.zoom(2, event.offsetX, event.offsetY);
    canvas.onkeydown = (event) => this.press(event);
    canvas.onwheel = (event) => {
      // Until the map is touched, the wheel scrolls the page.
      if (document.activeElement !== canvas && !event.ctrlKey) return;
      event.preventDefault();
      this.zoom(2 ** (-event.deltaY / 300), event.offsetX, event.offsetY);
    };
    new ResizeObserver(() => this.show(this.wishes)).observe(canvas);
  }

  /** @param {Wishes} wishes */
  show(wishes) {
    const { canvas, view } = this;
    const box = wishes.box ?? wishes.home;
    this.wishes = wishes;
    if (!canvas.clientWidth) return;
    if (String(box) !== this.shown || view.width !== canvas.clientWidth || view.height !== canvas.clientHeight) {
      this.shown = String(box);
      Object.assign(view, { width: canvas.clientWidth, height: canvas.clientHeight });
      view.fit(box, wishes.box ? 1 : 1.1);
      // A box from a screen of another shape is not all that this one shows.
      if (wishes.box) this.changed();
    }
    this.repaint();
  }

  repaint() {
    cancelAnimationFrame(this.frame);
    this.frame = requestAnimationFrame(() => paint(this.canvas, this.view, this.wishes.scene, () => this.repaint()));
  }

  changed() {
    this.repaint();
    clearTimeout(this.resting);
    this.resting = setTimeout(() => {
      const box = /** @type {Box} */ (this.view.box.map(short));
      this.shown = String(box);
      if (this.canvas.isConnected) this.wishes.moved(box);
    }, RESTING_MS);
  }

  /** @type {(factor: number, left?: number, top?: number) => void} */
  zoom(factor, left, top) {
    this.view.zoom(factor, left, top);
    this.changed();
  }

  /** @param {PointerEvent} event */
  drag({ pointerId, offsetX: x, offsetY: y }) {
    const before = this.fingers.get(pointerId);
    if (!before) return;
    const other = [...this.fingers.values()].find((finger) => finger !== before);
    this.fingers.set(pointerId, [x, y]);
    this.dragged += Math.hypot(x - before[0], y - before[1]);
    if (this.dragged < DRAG_PX) return;
    if (other) {
      const apart = Math.hypot(before[0] - other[0], before[1] - other[1]);
      this.view.zoom(Math.hypot(x - other[0], y - other[1]) / Math.max(apart, 1), ...other);
    } else this.view.pan(before[0] - x, before[1] - y);
    this.changed();
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const [arrow, factor] = [ARROWS[event.key], ZOOMS[event.key]];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "Enter") this.pick(this.view.width / 2, this.view.height / 2, KEY_PICK_PX);
    if (!arrow && !factor) return;
    event.preventDefault();
    if (arrow) this.view.pan(arrow[0] * STEP_PX, arrow[1] * STEP_PX);
    this.zoom(factor ?? 1);
  }

  /** @type {(left: number, top: number, reach: number) => void} */
  pick(left, top, reach) {
    const [lon, lat] = this.view.place(left, top).map(short);
    this.wishes.picked({ lon, lat, metres: Math.ceil(reach * this.view.metresPerPixel) });
  }
}
