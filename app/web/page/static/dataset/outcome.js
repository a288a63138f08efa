// A query's outcome: its warnings, its chart, its rows and its files.
import { figure } from "../figure/figure.js";
import { saveButtons } from "../figure/saving.js";
import { answer } from "../frame/answers.js";
import { copyButton } from "../frame/controls.js";
import { h } from "../frame/dom.js";
import { downloadButtons } from "../frame/downloads.js";
import { awaited, notes, warnings } from "../frame/notices.js";
import { address } from "../frame/route.js";
import { cellText, number } from "../texts/formats.js";
import { language, t } from "../texts/index.js";
import { fixButton } from "./fixes.js";
import { gridTable, headingText } from "./grid.js";

/**
 * @import { Content } from "../frame/dom.js"
 * @import { State } from "../frame/route.js"
 * @typedef {{ sql: string, tables: Record<string, Ref> }} Query
 */

const EMBEDDED_PX = { map: 860, ranking: 860, plot: 640, round: 640 };

/** @type {(query: Query, drawing: Drawing) => import("../frame/answers.js").Answer<Answers["chart"]>} */
export function chartOf(query, { kind, x, y, color, title, subtitle, classes, labels, trend, most_bars }) {
  return answer("chart", { ...query, kind, x, y, color, title, subtitle, classes, labels, trend, most_bars }, "chart");
}

/** @type {(state: State, about: Spec["usermeta"]) => Content} */
function embedButton(state, { title, layout }) {
  const frame = document.createElement("iframe");
  const attributes = {
    src: location.origin + address({ ...state, draft: "", lang: language() }, "/embed"),
    title,
    width: "100%",
    height: `${EMBEDDED_PX[layout]}`,
    frameborder: "0",
  };
  for (const [name, value] of Object.entries(attributes)) frame.setAttribute(name, value);
  return copyButton(t("copyEmbed"), frame.outerHTML, { class: "small" });
}

/** @param {Result} result */
function singleFigure({ columns: [column], rows: [[value]] }) {
  return h(
    "p",
    { class: "card single" },
    h("b", {}, cellText(value, column, true) || t("noValue")),
    " ",
    headingText(column),
  );
}

/**
 * @param {State} state With all choices made, so that an embedded chart stays what it is.
 * @param {Query} query
 * @param {Result} result
 * @param {Drawing | null} drawing
 * @param {{ said?: Said[], controls?: Content }} more
 */
export function outcome(state, query, result, drawing, { said = [], controls }) {
  const chart = drawing && result.total > 0 ? chartOf(query, drawing) : null;
  const all = [...said, ...result.said, ...(chart?.latest?.said ?? [])];
  const fix = (/** @type {Said} */ one) => fixButton(state, one, query.tables, drawing);
  const isSingle = result.total === 1 && result.columns.length === 1;
  const hasGeometry =
    result.geometries.length > 0 || result.columns.some(({ name }) => name === "geometry_coordinates");
  /** @param {Answers["chart"]} drawn */
  const view = ({ spec, name }) => figure(spec, saveButtons(spec, name), embedButton(state, spec.usermeta));
  return h(
    "div",
    { class: "outcome" },
    warnings(all, fix),
    chart && awaited(chart, view),
    controls,
    isSingle ? singleFigure(result) : gridTable(t("result"), result, { isComputed: true }),
    h(
      "p",
      { class: "muted", role: "status", key: "count" },
      t("someRows", number(result.rows.length), number(result.total)),
    ),
    downloadButtons("download_result", query, hasGeometry, t("downloadResult")),
    notes(all, fix),
  );
}
