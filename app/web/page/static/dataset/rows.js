// The table itself, to sort, page through and save.
import { answer } from "../frame/answers.js";
import { checkbox } from "../frame/controls.js";
import { h } from "../frame/dom.js";
import { downloadButtons } from "../frame/downloads.js";
import { awaited } from "../frame/notices.js";
import { pager } from "../frame/pager.js";
import { change, wholeNumber } from "../frame/route.js";
import { t } from "../texts/index.js";
import { openFilter } from "./filter.js";
import { clearButton } from "./fixes.js";
import { gridTable, headingText } from "./grid.js";
import { refOf, selectionOf, sortedSelectionOf } from "./state.js";

/** @import { State } from "../frame/route.js" */

/** @param {State} state */
function sortingHead(state) {
  const { where } = selectionOf(state);
  return (/** @type {Heading} */ column) => {
    const isSorted = state.order === column.name;
    // Amounts are first shown from the top. A third click gives the file's order back.
    const fromTop = column.role === "measure";
    const isSecondWay = isSorted && Boolean(state.descending) !== fromTop;
    const next = isSecondWay
      ? { order: "", descending: false }
      : { order: column.name, descending: isSorted !== fromTop };
    const filter = {
      class: "funnel",
      "aria-label": t("filterBy", column.label),
      "data-active": Object.hasOwn(where, column.name),
    };
    const content = h(
      "div",
      { class: "head" },
      h("button", { class: "sorter", onclick: () => change({ ...next, offset: 0 }) }, headingText(column)),
      h("button", { ...filter, onclick: () => openFilter(column.name) }),
    );
    return { sorted: isSorted ? (state.descending ? "descending" : "ascending") : undefined, content };
  };
}

/** @type {(state: State, table: Answers["table"]) => import("../frame/dom.js").Content} */
export function rowsPanel(state, table) {
  const request = { ref: refOf(state), selection: sortedSelectionOf(state) };
  const withHelpers = Boolean(state.helpers);
  /** @param {Answers["rows"]} page */
  const view = (page) => [
    table.title && h("p", { class: "muted", key: "title" }, table.title),
    gridTable(t("tab.preview"), page, { withHelpers, head: sortingHead(state) }),
    !page.total && h("p", { class: "notice bar", key: "none" }, t("noRows"), clearButton(state)),
    h(
      "div",
      { class: "bar spread" },
      pager(page),
      page.columns.some((column) => column.is_helper) &&
        checkbox("helpers", t("showHelpers"), withHelpers, (helpers) => change({ helpers })),
    ),
    downloadButtons(
      "download",
      request,
      table.has_geometry,
      t(page.total < page.unfiltered ? "downloadShown" : "download"),
    ),
  ];
  return awaited(answer("rows", { ...request, offset: wholeNumber(state.offset) }, "table"), view, clearButton(state));
}
