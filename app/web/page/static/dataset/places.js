// A table's places on a map, and the attributes of the one that is picked.
import { answer } from "../frame/answers.js";
import { button } from "../frame/controls.js";
import { h } from "../frame/dom.js";
import { downloadButtons } from "../frame/downloads.js";
import { awaited } from "../frame/notices.js";
import { parsed, remember } from "../frame/route.js";
import { MovableMap } from "../map/map.js";
import { boxAround } from "../map/mercator.js";
import { number } from "../texts/formats.js";
import { t } from "../texts/index.js";
import { clearButton } from "./fixes.js";
import { cellContent, headingText } from "./grid.js";
import { refOf, selectionOf } from "./state.js";

/**
 * @import { Content } from "../frame/dom.js"
 * @import { State } from "../frame/route.js"
 */

/** @type {Box} */
const BERLIN = [13.08, 52.33, 13.77, 52.68];
/** @type {MovableMap | undefined} */
let map;

/** @type {(text: string | undefined) => Box | null} */
function boxOf(text) {
  const [west, south, east, north] = text?.split(",").map(Number) ?? [];
  return west < east && south < north ? [west, south, east, north] : null;
}

/** @param {Answers["features"]} found */
function coverage({ features, at_source: atSource }) {
  const parts = [
    !atSource && t("onMap", number(features.total)),
    features.is_thinned && t("thinned"),
    features.unplaced > 0 && t("unplaced", number(features.unplaced)),
  ];
  return h("p", { class: "muted", role: "status" }, parts.filter(Boolean).join(" "));
}

/** @param {Answers["rows_at"]} found */
function attributes(found) {
  const cards = found.rows.map((row) =>
    h(
      "dl",
      {},
      found.columns.map((column, at) => {
        const isTelling = !column.is_helper || ["area_m2", "length_m"].includes(column.name);
        return (
          isTelling &&
          row[at] !== null &&
          h(
            "div",
            {},
            h("dt", {}, headingText(column)),
            h("dd", {}, cellContent(found, column, row[at], column.is_helper)),
          )
        );
      }),
    ),
  );
  const more = found.total - found.rows.length;
  return [
    cards,
    !found.total && h("p", {}, t("nothingHere")),
    more > 0 && h("p", { class: "muted" }, t("moreHere", number(more))),
  ];
}

/** @type {(request: object, spot: Near) => Content} */
const pickedCard = (request, spot) =>
  h(
    "section",
    { class: "card picked", "aria-label": t("picked"), "aria-live": "polite", tabindex: 0 },
    button(t("close"), () => remember({ spot: "" }), { class: "small" }),
    awaited(answer("rows_at", { ...request, spot }), attributes),
  );

/** @type {(state: State, table: Answers["table"], about: Answers["about"]) => Content} */
export function mapPanel(state, table, about) {
  const request = { ref: refOf(state), selection: selectionOf(state) };
  const { near } = request.selection;
  const box = boxOf(state.box);
  /** @type {Near | null} */
  const spot = parsed(state.spot);
  const found = answer("features", { ...request, box }, request.ref);
  const features = found.failure ? undefined : found.latest?.features;
  const atSource = found.latest?.at_source ?? 0;
  const home = near ? boxAround(near) : features && !table.is_large ? features.extent : BERLIN;
  const scene = { tiles: about.tiles, districts: answer("districts", {}).latest ?? [], features, near, spot };
  const drawn = (/** @type {HTMLElement} */ canvas) => {
    /** @type {import("../map/map.js").Wishes} */
    const wishes = {
      scene,
      box,
      home,
      moved: (own) => remember({ box: String(own) }),
      picked: (own) => remember({ spot: own }),
    };
    if (map?.canvas !== canvas) map = new MovableMap(/** @type {HTMLCanvasElement} */ (canvas), wishes);
    map.show(wishes);
  };
  return [
    h(
      "div",
      { class: "map" },
      h(
        "div",
        { class: "window" },
        h("canvas", { id: "map", tabindex: 0, role: "application", "aria-label": t("mapKeys"), drawn }),
        h(
          "div",
          { class: "zoom" },
          button("+", () => map?.zoom(2), { "aria-label": t("zoomIn") }),
          button("−", () => map?.zoom(0.5), { "aria-label": t("zoomOut") }),
          button("⌂", () => remember({ box: "" }), { "aria-label": t("zoomHome") }),
        ),
        features &&
          atSource > 0 &&
          h("p", { class: "notice warning", role: "status" }, t("someOnMap", number(features.total), number(atSource))),
        h(
          "p",
          { class: "credit", key: "credit" },
          [about.tiles && about.tiles_credit, t("outlinesCredit")].filter(Boolean).join(" · "),
        ),
      ),
      spot && pickedCard(request, spot),
    ),
    awaited(found, coverage, clearButton(state)),
    downloadButtons("download", request, true, t(state.find || state.where || near ? "downloadShown" : "download")),
  ];
}
