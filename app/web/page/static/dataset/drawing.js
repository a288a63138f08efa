// How the result of a written query is drawn: as the address says, or else as its columns suggest.
import { checkbox, input, select } from "../frame/controls.js";
import { h } from "../frame/dom.js";
import { change, wholeNumber } from "../frame/route.js";
import { t } from "../texts/index.js";
import { drawingInAddress } from "./state.js";

/**
 * @import { Content } from "../frame/dom.js"
 * @import { Option } from "../frame/controls.js"
 * @import { State } from "../frame/route.js"
 */

const KINDS = /** @type {const} */ (["bar", "line", "area", "scatter", "histogram", "pie", "map"]);
const NONE = "none";
const CLASS_COUNTS = [3, 4, 5, 6, 7];

/** `SELECT *` has no `geom`, but what it is made of. @param {Result} result */
function namesOf({ columns }) {
  const names = columns.map(({ name }) => name);
  return names.includes("geometry_coordinates") ? [...new Set([...names, "geom"])] : names;
}

/** @type {(state: State, result: Result) => Drawing | null} */
export function drawingOf(state, result) {
  const names = namesOf(result);
  const known = (/** @type {string | undefined} */ name) => names.find((own) => own === name);
  const [kind, x] = [KINDS.find((own) => own === state.kind), known(state.x)];
  if (state.kind === NONE) return null;
  if (!kind || !x) return result.drawing;
  const needsY = kind !== "histogram" && x !== "geom" && !result.geometries.includes(x);
  const firstNumber = result.columns.find(({ name, type }) => name !== x && ["integer", "number"].includes(type))?.name;
  return {
    kind,
    x,
    y: known(state.y) ?? (needsY ? firstNumber : null),
    color: known(state.color),
    title: state.title,
    subtitle: state.subtitle,
    classes: (kind === "map" && wholeNumber(state.classes)) || null,
    labels: kind === "map" || kind === "scatter" ? known(state.labels) : null,
    trend: kind === "scatter" && Boolean(state.trend),
    most_bars: wholeNumber(state.top) || null,
  };
}

/** @type {(result: Result, drawing: Drawing | null) => Content} */
export function drawingForm(result, drawing) {
  const names = namesOf(result);
  /** @param {object} changes */
  const redraw = (changes) => change({ ...drawingInAddress(drawing ?? { kind: NONE, x: names[0] }), ...changes });
  /** @type {Option[]} */
  const columns = names.map((name) => [name, name]);
  /** Words about one column do not fit another. @type {(name: "x" | "y" | "color" | "labels") => Content} */
  const column = (name) =>
    select(
      `chart-${name}`,
      t(`chart.${name}`),
      name === "x" ? columns : [["", "–"], ...columns],
      drawing?.[name] ?? "",
      (value) => redraw({ [name]: value, ...((name === "x" || name === "y") && { title: "" }) }),
    );
  /** @type {(name: "title" | "subtitle", maxlength: number) => Content} */
  const words = (name, maxlength) =>
    input(`chart-${name}`, t(`chart.${name}`), { value: drawing?.[name], maxlength }, (text) =>
      redraw({ [name]: text }),
    );
  const kinds = [...KINDS, /** @type {typeof NONE} */ (NONE)].map(
    (kind) => /** @type {Option} */ ([kind, t(`kind.${kind}`)]),
  );
  const classes = CLASS_COUNTS.map((count) => /** @type {Option} */ ([`${count}`, `${count}`]));
  /** @param {string} kind */
  const chooseKind = (kind) =>
    redraw({ kind, ...(kind === "histogram" && { x: drawing?.y ?? names[0], y: "", title: "" }) });
  return h(
    "div",
    { class: "drawing", role: "group", "aria-label": t("chart"), key: "drawing" },
    select("chart-kind", t("chart.kind"), kinds, drawing?.kind ?? NONE, chooseKind),
    drawing && [column("x"), column("y"), column("color"), words("title", 200), words("subtitle", 300)],
    (drawing?.kind === "map" || drawing?.kind === "scatter") && column("labels"),
    drawing?.kind === "map" &&
      select(
        "chart-classes",
        t("chart.classes"),
        [["", t("continuous")], ...classes],
        String(drawing.classes ?? ""),
        (count) => redraw({ classes: count }),
      ),
    drawing?.kind === "scatter" &&
      checkbox("trend", t("chart.trend"), Boolean(drawing.trend), (trend) => redraw({ trend })),
    drawing?.kind === "bar" &&
      checkbox("top", t("chart.top"), Boolean(drawing.most_bars), (on) => redraw({ top: on && 25 })),
  );
}
