// The bar that narrows a table by words, values and place. The table, its map and its questions share it.
import { answer } from "../frame/answers.js";
import { button, removable, searchForm, select } from "../frame/controls.js";
import { h } from "../frame/dom.js";
import { awaited } from "../frame/notices.js";
import { redraw } from "../frame/redraw.js";
import { change } from "../frame/route.js";
import { filterText, number } from "../texts/formats.js";
import { t } from "../texts/index.js";
import { filterDialog, narrow, openFilter } from "./filter.js";
import { NO_SELECTION, refOf, selectionOf } from "./state.js";

/**
 * @import { Content } from "../frame/dom.js"
 * @import { State } from "../frame/route.js"
 */

const RADII = [100, 250, 500, 1_000, 2_000, 5_000];
const USUAL_RADIUS = 1_000;
const VALUES_NAMED = 3;
/** The address that was typed, until it is clear which place it means. */
let sought = "";

/** @param {number} metres */
const distanceText = (metres) => (metres < 1_000 ? `${metres} m` : `${number(metres / 1_000)} km`);

/** @param {Near | null} near */
function moveTo(near) {
  sought = "";
  change({ near, offset: 0, box: "", spot: "", headline: "" });
}

/** @param {Near | null} near */
function candidates(near) {
  /** @param {Answers["places"]["places"][0]} place */
  const choose = ([name, lon, lat]) =>
    moveTo({ lon: Number(lon.toFixed(6)), lat: Number(lat.toFixed(6)), metres: near?.metres ?? USUAL_RADIUS, name });
  const found = answer("places", { query: sought });
  if (found.value?.is_clear) return void choose(found.value.places[0]);
  return awaited(found, ({ places }) => {
    const buttons = places.map((place) => {
      // A radius needs a point, and the reader must know that a street or an area has become one.
      const name = place[3] ? place[0] : t("middleOf", place[0]);
      return button(name, () => choose([name, place[1], place[2], true]), { class: "small" });
    });
    return h("div", { class: "notice bar", role: "status" }, t("whichPlace"), buttons);
  });
}

/** @param {Near | null} near */
function placeControls(near) {
  const seek = (/** @type {string} */ text) => {
    sought = text;
    if (text) redraw();
    else moveTo(null);
  };
  const radii = near && [...new Set([...RADII, near.metres])].sort((a, b) => a - b);
  return [
    searchForm("place", t("findPlace"), { value: near?.name, maxlength: 200 }, t("find"), seek),
    radii &&
      select(
        "radius",
        t("radius"),
        radii.map((own) => [String(own), distanceText(own)]),
        String(near.metres),
        (metres) => moveTo({ ...near, metres: Number(metres) }),
      ),
  ];
}

/** @type {(column: Heading, condition: Condition, names?: Record<string, string>) => string} */
function conditionText(column, { values = [], least, most }, names = {}) {
  const named = values.map((value) =>
    value === null ? t("noValue") : Object.hasOwn(names, value) ? names[value] : filterText(value, column),
  );
  const more = named.length > VALUES_NAMED && `+${named.length - VALUES_NAMED}`;
  const ends = [least && `≥ ${filterText(least, column)}`, most && `≤ ${filterText(most, column)}`];
  return `${column.label}: ${[...named.slice(0, VALUES_NAMED), more, ...ends].filter(Boolean).join(", ")}`;
}

/** @type {(state: State, table: Answers["table"]) => Content} */
function chips(state, table) {
  const selection = selectionOf(state);
  const near = table.has_geometry && selection.near;
  const narrowed = table.columns.filter((column) => Object.hasOwn(selection.where, column.name));
  if (!narrowed.length && !selection.find && !near) return null;
  // The same request as that for the table's first page.
  const page = answer(
    "rows",
    { ref: refOf(state), selection: { ...selection, order: "", descending: false }, offset: 0 },
    "count",
  );
  return h(
    "div",
    { class: "bar", key: "chips" },
    selection.find && removable(`“${selection.find}”`, () => change({ find: "", offset: 0, headline: "" })),
    narrowed.map((column) =>
      removable(conditionText(column, selection.where[column.name], page.latest?.names[column.name]), () =>
        narrow(column.name, null),
      ),
    ),
    near &&
      removable(t("around", distanceText(near.metres), near.name || `${near.lat}, ${near.lon}`), () => moveTo(null)),
    button(t("clearFilters"), () => change(NO_SELECTION), { class: "plain" }),
    h("span", { class: "muted", role: "status" }, page.value && matching(page.value, table)),
  );
}

/** Of a large layer, only the rows around the place may have been loaded.
 * @type {(page: Answers["rows"], table: Answers["table"]) => string} */
const matching = (page, table) =>
  table.is_large ? t("rowCount", number(page.total)) : t("someRows", number(page.total), number(page.unfiltered));

/** @type {(state: State, table: Answers["table"]) => Content} */
export function narrowingBar(state, table) {
  const { find, near } = selectionOf(state);
  const own = table.columns.filter((column) => !column.is_helper);
  const first = own.find((column) => column.role === "category") ?? own[0] ?? table.columns[0];
  return h(
    "div",
    { class: "narrowing", key: "narrowing" },
    h(
      "div",
      { class: "bar" },
      searchForm("find", t("findRows"), { value: find, maxlength: 200 }, t("search"), (text) =>
        change({ find: text, offset: 0, spot: "", headline: "" }),
      ),
      button(t("addFilter"), () => openFilter(first.name), { id: "add-filter" }),
      table.has_geometry && placeControls(near),
    ),
    table.has_geometry && sought && candidates(near),
    chips(state, table),
    filterDialog(state, table.columns),
  );
}
