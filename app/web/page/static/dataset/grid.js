// Rows as a person reads them: labels with units, names for keys, and numbers in their language.
import { h } from "../frame/dom.js";
import { cellText, moment, number } from "../texts/formats.js";
import { t } from "../texts/index.js";

/** @import { Content } from "../frame/dom.js" */

const LONG_TEXT = 40;
const DEEPEST_LEVEL = 3;

/** @param {Heading} column */
const isAmount = (column) => column.role === "measure" && ["integer", "number"].includes(column.type);

/** @param {Heading} column */
const isSection = (column) => /^section(_\d+)?$/.test(column.name);

/** @param {Heading} column */
export const headingText = (column) => [column.label, column.unit && h("small", {}, ` ${column.unit}`)];

/** @type {(grid: Grid, column: Heading, value: Cell, isComputed?: boolean) => Content} */
export function cellContent(grid, column, value, isComputed) {
  const names = grid.names[column.name] ?? {};
  const text = cellText(value, column, isComputed);
  return Object.hasOwn(names, String(value)) ? [names[String(value)], " ", h("small", {}, text)] : text;
}

/** A result's groups are named: its months as months, and the group of empty cells as such.
 * @type {(grid: Grid, at: number) => (value: Cell) => Content} */
function computedContent(grid, at) {
  const column = grid.columns[at];
  const days = grid.rows.map((row) => row[at]).filter(Boolean);
  const areMonths =
    column.type === "date" && /^mon(at|th)$/i.test(column.name) && days.every((day) => String(day).endsWith("-01"));
  return (value) => {
    if (value === null) return at === 0 && !isAmount(column) && h("small", {}, t("noValue"));
    return areMonths ? moment(String(value), "month") : cellContent(grid, column, value, true);
  };
}

/** @type {(label: string, ...children: Content[]) => Content} */
export const scrollingTable = (label, ...children) =>
  h(
    "div",
    { class: "scroll", tabindex: 0, role: "region", "aria-label": label, key: "table" },
    h("table", {}, children),
  );

/**
 * @param {string} label
 * @param {Grid} grid
 * @param {object} [options]
 * @param {boolean} [options.withHelpers]
 * @param {boolean} [options.isComputed]
 * @param {(column: Heading) => { sorted?: string, content: Content }} [options.head]
 */
export function gridTable(label, grid, { withHelpers, isComputed, head } = {}) {
  const position = (/** @type {string} */ name) => grid.columns.findIndex((column) => column.name === name);
  const [totalMark, levelMark] = [position("is_total"), position("row_level")];
  const all = [...grid.columns.entries()];
  const own = all.filter(([, column]) => !column.is_helper);
  const [first, ...rest] = withHelpers || !own.length ? all : own;
  // Rows of the same label differ by their section, which the readers put last.
  const shown = [first, ...rest.toSorted(([, a], [, b]) => Number(isSection(b)) - Number(isSection(a)))];
  /** @type {(at: number, column: Heading) => string} */
  const kindOf = (at, column) => {
    if (isAmount(column)) return "number";
    return grid.rows.some((row) => String(row[at]).length > LONG_TEXT) ? "long" : "short";
  };
  const kinds = shown.map(([at, column]) => kindOf(at, column));
  const heads = shown.map(([, column], place) => {
    const { sorted, content } = head?.(column) ?? { content: headingText(column) };
    const title = [column.name, column.description].filter(Boolean).join(": ");
    return h("th", { scope: "col", class: kinds[place], "aria-sort": sorted, title, key: column.name }, content);
  });
  const contents = shown.map(([at, column]) =>
    isComputed ? computedContent(grid, at) : (/** @type {Cell} */ value) => cellContent(grid, column, value),
  );
  const body = grid.rows.map((row, line) => {
    const cells = shown.map(([at], place) => h("td", { class: kinds[place] }, contents[place](row[at])));
    if (grid.distances) cells.splice(1, 0, h("td", { class: "number" }, number(grid.distances[line])));
    const level = Math.min(Number(row[levelMark] ?? 0), DEEPEST_LEVEL);
    return h("tr", { class: row[totalMark] === true && "total", "data-level": level || null }, cells);
  });
  if (grid.distances)
    heads.splice(1, 0, h("th", { scope: "col", class: "number" }, t("distance"), h("small", {}, " m")));
  return scrollingTable(label, h("thead", {}, h("tr", {}, heads)), h("tbody", {}, body));
}
