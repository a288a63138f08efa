// A remark's fix, and the way out of a selection that fails, as buttons.
import { answer } from "../frame/answers.js";
import { button } from "../frame/controls.js";
import { change } from "../frame/route.js";
import { t } from "../texts/index.js";
import { addedTables, drawingInAddress, NO_SELECTION, OTHER_PERIOD, OTHER_TABLE, refOf } from "./state.js";

/**
 * @import { Content } from "../frame/dom.js"
 * @import { State } from "../frame/route.js"
 */

/** Opens a query in the editor. Of the address, `t` follows the choosers unless it is cut to a box.
 * @type {(sql: string, tables: Record<string, Ref>, drawing?: Drawing | null) => void} */
export function openSql(sql, tables, drawing = null) {
  const { t: own, ...others } = tables;
  const added = own?.bbox ? tables : others;
  change({ tab: "analysis", sql, draft: "", with: added, ...drawingInAddress(drawing) });
}

/** @type {(state: State, said: Said, tables?: Record<string, Ref>, drawing?: Drawing | null) => Content} */
export function fixButton(state, { fix, alias }, tables = { t: refOf(state) }, drawing = null) {
  if (!fix) return null;
  const small = { class: "small" };
  if (fix.sql)
    return button(
      t("useFixedQuery"),
      () => openSql(fix.sql, tables, drawing && { ...drawing, title: "", subtitle: "" }),
      small,
    );
  // Yearly sheets belong together, but the file's other sheets may not.
  const years = fix.table === "*" && !alias && !state.years && answer("table", { ref: refOf(state) }).value?.years;
  if (years)
    return button(t("allYears", years.join("–")), () => change({ ...OTHER_PERIOD, years: years.join("-") }), small);
  const part = fix.table || fix.resource_id;
  const apply = () => {
    if (!alias) return change({ ...OTHER_TABLE, [fix.table ? "table" : "resource"]: part });
    const ref = { ...tables[alias], [fix.table ? "table" : "resource_id"]: part };
    change({ with: { ...addedTables(state), [alias]: ref } });
  };
  if (alias && state.tab !== "analysis") return null;
  return button(part.includes("*") ? t("takeAll") : t("openInstead", part), apply, small);
}

/** @param {State} state */
export const clearButton = (state) =>
  (state.find || state.where || state.near) && button(t("showAllRows"), () => change(NO_SELECTION));
