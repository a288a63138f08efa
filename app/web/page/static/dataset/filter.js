// The dialog in which a column is narrowed, by its values or by a range.
import { answer } from "../frame/answers.js";
import { button, checkbox, dialog, input, searchForm, select } from "../frame/controls.js";
import { h } from "../frame/dom.js";
import { awaited } from "../frame/notices.js";
import { redraw } from "../frame/redraw.js";
import { change, current } from "../frame/route.js";
import { filterText, number } from "../texts/formats.js";
import { t } from "../texts/index.js";
import { refOf, selectionOf } from "./state.js";

/**
 * @import { Content } from "../frame/dom.js"
 * @import { State } from "../frame/route.js"
 */

/** @type {Record<string, string | undefined>} */
const RANGE_INPUTS = { integer: "number", number: "number", date: "date", timestamp: "date", time: "time" };
/** @type {{ name: string, find: string } | null} */
let open = null;

/** @type {(name: string, find?: string) => void} */
export function openFilter(name, find = "") {
  open = { name, find };
  redraw();
}

/** @type {(name: string, changes: Condition | null) => void} */
export function narrow(name, changes) {
  const { where } = selectionOf(current());
  const parts = Object.entries(changes ? { ...where[name], ...changes } : {}).filter(([, part]) => part?.length);
  const others = Object.entries(where).filter(([other]) => other !== name);
  const own = parts.length ? [[name, Object.fromEntries(parts)]] : [];
  change({ where: Object.fromEntries([...others, ...own]), offset: 0, spot: "", headline: "" });
}

/** @type {(column: Heading, condition: Condition, facet?: Answers["values"]) => Content} */
function range(column, condition, facet) {
  const type = RANGE_INPUTS[column.type];
  const ends = /** @type {const} */ (["least", "most"]).map((end) =>
    input(end, t(end), { type, step: "any", value: condition[end] }, (value) => narrow(column.name, { [end]: value })),
  );
  const span = facet?.least != null && [facet.least, facet.most].map((end) => filterText(String(end), column));
  return (
    type && [
      h("div", { class: "pair", key: column.name }, ends),
      span && h("p", { class: "muted" }, t("span", ...span)),
    ]
  );
}

/** @type {(column: Heading, condition: Condition, facet: Answers["values"]) => Content} */
function valueList(column, { values: chosen = [] }, facet) {
  const boxes = facet.values.map(([value, name, count]) => {
    const text = value === null ? t("noValue") : name || filterText(value, column);
    const label = [
      h("span", {}, text, name && h("small", {}, ` ${value}`)),
      " ",
      h("span", { class: "muted" }, number(count)),
    ];
    const others = chosen.filter((own) => own !== value);
    return checkbox(JSON.stringify(value), label, chosen.includes(value), (on) =>
      narrow(column.name, { values: on ? [...others, value] : others }),
    );
  });
  const more = facet.distinct - facet.values.length;
  return [h("div", { class: "values" }, boxes), more > 0 && h("p", { class: "muted" }, t("moreValues", number(more)))];
}

/** @type {(state: State, columns: Heading[]) => Content} */
export function filterDialog(state, columns) {
  const column = columns.find(({ name }) => name === open?.name);
  if (!open || !column) return null;
  const selection = selectionOf(state);
  const condition = selection.where[column.name] ?? {};
  const facet = answer("values", { ref: refOf(state), selection, column: column.name, find: open.find }, column.name);
  const isListed =
    !["number", "date", "timestamp"].includes(column.type) && !(column.role === "measure" && column.type === "integer");
  const offered = columns.filter((own) => own === column || !own.is_helper || own.role !== "coordinate");
  const close = () => {
    open = null;
  };
  return dialog(
    t("filters"),
    close,
    select(
      "column",
      t("column"),
      offered.map((own) => [own.name, own.label]),
      column.name,
      openFilter,
    ),
    range(column, condition, facet.latest),
    isListed &&
      searchForm("value", t("findValue"), { value: open.find, maxlength: 200 }, t("search"), (text) =>
        openFilter(column.name, text),
      ),
    awaited(facet, (found) => isListed && valueList(column, condition, found)),
    button(t("clearFilter"), () => narrow(column.name, null), { class: "plain" }),
  );
}
