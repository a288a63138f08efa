// What the address says of a table: which it is, how it is narrowed, and what is asked of it.
import { parsed } from "../frame/route.js";

/** @import { State } from "../frame/route.js" */

export const NO_SELECTION = {
  find: "",
  where: "",
  near: "",
  order: "",
  descending: "",
  spot: "",
  offset: 0,
  box: "",
  headline: "",
};
/** A chart's words were true of the table that they were written for. */
export const OTHER_TABLE = { offset: 0, spot: "", headline: "", title: "", subtitle: "" };
export const OTHER_PERIOD = { ...OTHER_TABLE, by: "", as: "", pins: "" };
export const NO_QUESTION = { measure: "", how: "", by: "", split: "", per: "", pins: "", as: "", headline: "" };

/** @type {(state: State) => Ref} */
export const refOf = (state) => ({
  dataset_id: state.dataset ?? "",
  resource_id: state.resource,
  table: state.table,
  years: state.years?.split("-").map(Number),
});

/** @type {(state: State) => RowSelection} */
export function selectionOf(state) {
  /** @type {Record<string, Condition> | null} */
  const where = parsed(state.where);
  /** @type {Near | null} */
  const near = parsed(state.near);
  const conditions = Object.entries(where ?? {}).filter(([, own]) => own && Array.isArray(own.values ?? []));
  const isPlace = near && [near.lon, near.lat, near.metres].every(Number.isFinite);
  return { find: state.find ?? "", where: Object.fromEntries(conditions), near: isPlace ? near : null };
}

/** @param {State} state */
export const sortedSelectionOf = (state) => ({
  ...selectionOf(state),
  order: state.order ?? "",
  descending: Boolean(state.descending),
});

/** @param {State} state */
export function askingOf(state) {
  const { measure, how, by, split, per } = state;
  /** @type {Record<string, string>} */
  const pins = parsed(state.pins) ?? {};
  const question = { measure, how, by, split, per, pins };
  return { ref: refOf(state), selection: selectionOf(state), question, kind: state.as ?? "" };
}

/** The tables that were added to a query. @type {(state: State) => Record<string, Ref>} */
export function addedTables(state) {
  /** @type {Record<string, Ref> | null} */
  const tables = parsed(state.with);
  return Object.fromEntries(Object.entries(tables ?? {}).filter(([, ref]) => ref?.dataset_id));
}

/** @type {(state: State) => Record<string, Ref>} */
export const tablesOf = (state) => ({ t: refOf(state), ...addedTables(state) });

/** A drawing as the address holds it; without one, what takes it out. @param {Drawing | null} drawing */
export function drawingInAddress(drawing) {
  const { kind, x, y, color, title, subtitle, classes, labels, trend, most_bars: top } = drawing ?? {};
  return { kind, x, y, color, title, subtitle, classes, labels, trend, top };
}
