// Paints a map on a canvas: tiles or plain land, the districts, the features, and what the reader has marked.

/**
 * @import { Viewport } from "./mercator.js"
 * @typedef {object} Scene
 * @property {string | null} tiles The address of a tile, with {z}, {x} and {y}.
 * @property {District[]} districts
 * @property {Answers["features"]["features"]} [features]
 * @property {Near | null} near
 * @property {Near | null} spot
 * @typedef {CanvasRenderingContext2D} Pen
 */

const TILE_PX = 256;
const DEEPEST_TILES = 19;
const MOST_TILES_KEPT = 300;
const LINE_PX = 13;
const SCALE_BAR_PX = 110;
/** @type {Map<string, HTMLImageElement>} */
const tiles = new Map();

/** @type {(url: string, onload: () => void) => HTMLImageElement} */
function tile(url, onload) {
  const image = tiles.get(url) ?? Object.assign(new Image(), { src: url });
  image.onload = onload;
  tiles.delete(url);
  tiles.set(url, image);
  for (const oldest of tiles.keys()) if (tiles.size > MOST_TILES_KEPT) tiles.delete(oldest);
  return image;
}

/** @type {(pen: Pen, view: Viewport, template: string, onload: () => void) => void} */
function paintTiles(pen, view, template, onload) {
  const zoom = Math.min(DEEPEST_TILES, Math.round(Math.log2(view.scale / TILE_PX)));
  const side = view.scale / 2 ** zoom;
  const [left, top] = [view.x * view.scale - view.width / 2, view.y * view.scale - view.height / 2];
  for (let x = Math.floor(left / side); x * side < left + view.width; x++) {
    for (let y = Math.floor(top / side); y * side < top + view.height; y++) {
      const image = tile(template.replace("{z}", `${zoom}`).replace("{x}", `${x}`).replace("{y}", `${y}`), onload);
      if (image.naturalWidth) pen.drawImage(image, x * side - left, y * side - top, side + 0.5, side + 0.5);
    }
  }
}

/** @type {(path: Path2D, view: Viewport, coordinates: unknown[]) => void} */
function trace(path, view, coordinates) {
  const points = /** @type {number[][]} */ (coordinates);
  if (typeof coordinates[0] === "number") circle(path, view.pixel(coordinates[0], Number(coordinates[1])), 3);
  else if (typeof points[0]?.[0] !== "number") for (const part of points) trace(path, view, part);
  else for (const [at, [lon, lat]] of points.entries()) path[at ? "lineTo" : "moveTo"](...view.pixel(lon, lat));
}

/** @type {(path: Path2D, centre: number[], radius: number) => Path2D} */
function circle(path, [x, y], radius) {
  path.moveTo(x + radius, y);
  path.arc(x, y, radius, 0, 2 * Math.PI);
  return path;
}

/** @type {(pen: Pen, view: Viewport, shape: Geometry, edge: number) => void} */
function paintShape(pen, view, { type, coordinates = [], geometries = [] }, edge) {
  for (const part of geometries) paintShape(pen, view, part, edge);
  const path = new Path2D();
  const isLine = type.endsWith("LineString");
  for (const part of type === "MultiPoint" ? coordinates : [coordinates])
    trace(path, view, /** @type {unknown[]} */ (part));
  pen.lineWidth = isLine ? 3 : edge;
  if (!isLine) pen.fill(path, "evenodd");
  pen.stroke(path);
}

/** @type {(pen: Pen, view: Viewport, dots: number[]) => void} */
function paintDots(pen, view, dots) {
  const count = dots.length / 2;
  const radius = count < 300 ? 5 : count < 3_000 ? 3 : 1.6;
  pen.lineWidth = 1;
  for (let at = 0; at < dots.length; at += 2) {
    pen.beginPath();
    pen.arc(...view.pixel(dots[at], dots[at + 1]), radius, 0, 2 * Math.PI);
    pen.fill();
    if (count < 3_000) pen.stroke();
  }
}

/** @type {(pen: Pen, text: string, x: number, y: number) => void} */
function write(pen, text, x, y) {
  pen.strokeText(text, x, y);
  pen.fillText(text, x, y);
}

/** A double name takes two lines. @type {typeof write} */
function writeName(pen, name, x, y) {
  for (const [line, text] of name.split(/(?<=-)/).entries()) write(pen, text, x, y + line * LINE_PX);
}

/** @type {(pen: Pen, view: Viewport) => void} */
function paintScale(pen, view) {
  const most = view.metresPerPixel * SCALE_BAR_PX;
  const power = 10 ** Math.floor(Math.log10(most));
  const metres = power * ([5, 2].find((step) => step * power <= most) ?? 1);
  pen.textAlign = "left";
  write(pen, metres < 1_000 ? `${metres} m` : `${metres / 1_000} km`, 10, view.height - 18);
  pen.fillRect(10, view.height - 12, metres / view.metresPerPixel, 2);
}

/** @type {(canvas: HTMLCanvasElement, view: Viewport, scene: Scene, again: () => void) => void} */
export function paint(canvas, view, scene, again) {
  const pen = canvas.getContext("2d");
  if (!pen) return;
  Object.assign(canvas, { width: view.width * devicePixelRatio, height: view.height * devicePixelRatio });
  pen.scale(devicePixelRatio, devicePixelRatio);
  const style = getComputedStyle(canvas);
  /** @type {(fill: string, stroke: string) => void} */
  const colours = (fill, stroke) => {
    pen.fillStyle = style.getPropertyValue(`--${fill}`) || "transparent";
    pen.strokeStyle = style.getPropertyValue(`--${stroke}`) || "transparent";
  };
  Object.assign(pen, { lineJoin: "round", lineCap: "round", font: "12px system-ui, sans-serif", textAlign: "center" });

  colours("paper", "");
  for (const [, , , outline] of scene.districts) paintShape(pen, view, outline, 1);
  pen.filter = style.getPropertyValue("--tiles");
  if (scene.tiles) paintTiles(pen, view, scene.tiles, again);
  pen.filter = "none";
  colours("", "border");
  for (const [, , , outline] of scene.districts) paintShape(pen, view, outline, 1);

  colours("data-wash", "data");
  for (const shape of scene.features?.shapes ?? []) paintShape(pen, view, shape, 1);
  colours("data", "paper");
  paintDots(pen, view, scene.features?.dots ?? []);

  colours("accent", "accent");
  pen.lineWidth = 2.5;
  if (scene.spot) pen.stroke(circle(new Path2D(), view.pixel(scene.spot.lon, scene.spot.lat), 11));
  if (scene.near) {
    const centre = view.pixel(scene.near.lon, scene.near.lat);
    pen.stroke(circle(new Path2D(), centre, scene.near.metres / view.metresPerPixel));
    pen.fillRect(centre[0] - 4, centre[1] - 4, 8, 8);
  }

  colours("ink", "paper");
  pen.lineWidth = 3;
  // Further out, the names would cover each other.
  if (view.metresPerPixel < 90)
    for (const [name, lon, lat] of scene.districts) writeName(pen, name, ...view.pixel(lon, lat));
  paintScale(pen, view);
}
