// Which of a dataset's tables is open: its file, its sheet, and its years.
import { checkbox, select } from "../frame/controls.js";
import { h } from "../frame/dom.js";
import { change } from "../frame/route.js";
import { t } from "../texts/index.js";
import { OTHER_PERIOD, OTHER_TABLE } from "./state.js";

/**
 * @import { Content } from "../frame/dom.js"
 * @import { Option } from "../frame/controls.js"
 * @import { State } from "../frame/route.js"
 * @typedef {(state: State, found: Answers["dataset"], table?: Answers["table"]) => Content} Chooser
 * While a table loads, `table` is still the one before it, so the address has the last word.
 */

const ALL = "*";

/** @type {Chooser} */
function fileChooser(state, found, table) {
  /** @type {Option[]} */
  const files = found.resources
    .filter((own) => own.readable)
    .map((own) => [own.id, [own.name, own.format].filter(Boolean).join(" · ")]);
  if (state.resource === ALL) files.push([ALL, t("allTogether")]);
  const chosen = files.find(([id]) => id === state.resource)?.[0] ?? table?.resource ?? files[0][0];
  const choose = (/** @type {string} */ resource) => change({ ...OTHER_TABLE, resource, table: "" });
  return files.length > 1 && select("resource", t("resource"), files, chosen, choose);
}

/** @type {Chooser} */
function sheetChooser(state, _found, table) {
  /** @type {Option[]} */
  const sheets = table?.siblings.map(([name, about]) => [name, `${name} (${about})`]) ?? [];
  const isListed = (/** @type {string | undefined} */ name) => sheets.some(([own]) => own === name);
  const isStack = Boolean(state.years || state.table?.includes(ALL));
  const chosen = (isStack || isListed(state.table) ? state.table : table?.name) ?? "";
  const isChosenStack = isStack && chosen;
  if ((sheets.length || isChosenStack) && !isListed(chosen))
    sheets.unshift([chosen, chosen === ALL ? t("allTogether") : chosen || "–"]);
  if (isChosenStack) sheets.push(["", t("mainTable")]);
  const choose = (/** @type {string} */ name) => change({ ...OTHER_TABLE, table: name });
  return sheets.length > 1 && select("table", t("table"), sheets, chosen, choose);
}

/** @type {Chooser} */
function yearsChooser(state, found, table) {
  const years = state.years ?? (table?.years ?? found.years)?.join("-");
  const toggle = (/** @type {boolean} */ on) => change({ ...OTHER_PERIOD, years: on && years });
  return years && checkbox("years", t("allYears", years.replace("-", "–")), Boolean(state.years), toggle);
}

/** @type {Chooser} */
export const tableChoosers = (state, found, table) =>
  h(
    "div",
    { class: "bar choosers" },
    [fileChooser, sheetChooser, yearsChooser].map((chooser) => chooser(state, found, table)),
  );
