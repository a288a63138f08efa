// Web Mercator, in which the world is a square of side 1.

/** @typedef {[x: number, y: number]} Point */

const EQUATOR_METRES = 40_075_017;
const RADIANS = Math.PI / 180;

/** @type {(lon: number, lat: number) => Point} */
export const project = (lon, lat) => [lon / 360 + 0.5, 0.5 - Math.asinh(Math.tan(lat * RADIANS)) / (2 * Math.PI)];

/** @type {(x: number, y: number) => Point} */
export const unproject = (x, y) => [(x - 0.5) * 360, Math.atan(Math.sinh((0.5 - y) * 2 * Math.PI)) / RADIANS];

/** The length of that side at a latitude. @param {number} lat */
export const worldMetres = (lat) => EQUATOR_METRES * Math.cos(lat * RADIANS);

/** @type {(near: Near) => Box} */
export function boxAround({ lon, lat, metres }) {
  const [east, north] = [(metres / worldMetres(lat)) * 360, (metres / EQUATOR_METRES) * 360];
  return [lon - east, lat - north, lon + east, lat + north];
}

const FEWEST_PIXELS = 256 * 2 ** 8;
const MOST_PIXELS = 256 * 2 ** 19;
// Brandenburg's corners, beyond which there is no data.
const [LEFT, TOP] = project(11.3, 53.5);
const [RIGHT, BOTTOM] = project(14.7, 51.4);

/** @type {(value: number, least: number, most: number) => number} */
const clamped = (value, least, most) => Math.max(least, Math.min(value, most));

/** The part of the world that a canvas shows. */
export class Viewport {
  x = 0;
  y = 0;
  /** The world's side in pixels. */
  scale = FEWEST_PIXELS;
  width = 0;
  height = 0;

  /** @type {(lon: number, lat: number) => Point} */
  pixel(lon, lat) {
    const [x, y] = project(lon, lat);
    return [(x - this.x) * this.scale + this.width / 2, (y - this.y) * this.scale + this.height / 2];
  }

  /** @type {(left: number, top: number) => Point} */
  place(left, top) {
    return unproject(this.x + (left - this.width / 2) / this.scale, this.y + (top - this.height / 2) / this.scale);
  }

  get metresPerPixel() {
    return worldMetres(unproject(this.x, this.y)[1]) / this.scale;
  }

  /** @returns {Box} */
  get box() {
    return [...this.place(0, this.height), ...this.place(this.width, 0)];
  }

  /** @type {(box: Box, margin: number) => void} */
  fit([west, south, east, north], margin) {
    const [[left, top], [right, bottom]] = [project(west, north), project(east, south)];
    const scale = Math.min(this.width / (right - left), this.height / (bottom - top)) / margin;
    this.scale = clamped(scale, FEWEST_PIXELS, margin > 1 ? MOST_PIXELS / 4 : MOST_PIXELS);
    [this.x, this.y] = [(left + right) / 2, (top + bottom) / 2];
  }

  /** @type {(right: number, down: number) => void} */
  pan(right, down) {
    this.x = clamped(this.x + right / this.scale, LEFT, RIGHT);
    this.y = clamped(this.y + down / this.scale, TOP, BOTTOM);
  }

  /** The pixel that is given stays where it is. @type {(factor: number, left?: number, top?: number) => void} */
  zoom(factor, left = this.width / 2, top = this.height / 2) {
    const grown = clamped(this.scale * factor, FEWEST_PIXELS, MOST_PIXELS) / this.scale;
    this.scale *= grown;
    this.pan((left - this.width / 2) * (grown - 1), (top - this.height / 2) * (grown - 1));
  }
}
