// The tables of a written query, their columns, and the dialog that adds one.
import { answer } from "../frame/answers.js";
import { button, dialog, searchForm, select } from "../frame/controls.js";
import { h } from "../frame/dom.js";
import { awaited } from "../frame/notices.js";
import { redraw } from "../frame/redraw.js";
import { change } from "../frame/route.js";
import { t } from "../texts/index.js";
import { addedTables, tablesOf } from "./state.js";

/**
 * @import { Content } from "../frame/dom.js"
 * @import { State } from "../frame/route.js"
 */

/** @type {string | null} What the dialog searches for, while it is open. */
let sought = null;

/** @param {string | null} text */
function seek(text) {
  sought = text;
  redraw();
}

/** @param {State} state */
function addingDialog(state) {
  const taken = tablesOf(state);
  const alias = [..."uvwxyzabc"].find((letter) => !taken[letter]) ?? "z";
  /** @param {Summary} dataset */
  const choice = ({ name, title, period }) => {
    const add = () => {
      change({ with: { ...addedTables(state), [alias]: { dataset_id: name } } });
      document.querySelector("dialog")?.close();
    };
    return h("li", {}, button([title, period].filter(Boolean).join(" · "), add, { class: "plain" }));
  };
  /** @param {Answers["search"]} found */
  const list = ({ hits }) =>
    hits.length
      ? h(
          "ul",
          {},
          hits.map((hit) => choice(hit.dataset)),
        )
      : t("hits", 0);
  return dialog(
    t("addTable"),
    () => seek(null),
    searchForm("other", t("searchLabel"), { maxlength: 500, autofocus: true }, t("search"), seek),
    sought && awaited(answer("search", { query: sought, readable: true }), list),
  );
}

/** @type {(state: State, alias: string, ref: Ref, insert: (text: string) => void) => Content} */
function tableCard(state, alias, ref, insert) {
  const { [alias]: added, ...others } = addedTables(state);
  const title = answer("dataset", { dataset_id: ref.dataset_id }).latest?.dataset.title ?? ref.dataset_id;
  /** @param {Answers["table"]} table */
  const view = ({ columns, siblings, name, has_geometry: hasGeometry }) => [
    added &&
      siblings.length > 1 &&
      select(
        `sheet-${alias}`,
        t("table"),
        siblings.map(([own]) => [own, own]),
        name,
        (table) => change({ with: { ...others, [alias]: { ...ref, table } } }),
      ),
    h(
      "p",
      { class: "bar" },
      columns.map((column) =>
        button(column.name, () => insert(`"${column.name.replaceAll('"', '""')}"`), {
          class: "chip",
          title: column.label,
        }),
      ),
      hasGeometry && button("geom", () => insert("geom"), { class: "chip" }),
    ),
  ];
  const part = [title, ref.table, ref.years?.join("–"), ref.bbox && t("onlyAroundPlace")].filter(Boolean).join(" · ");
  return h(
    "details",
    { class: "notes", key: alias, open: Boolean(added) && !state.kind },
    h("summary", {}, h("code", {}, alias), ` ${part}`),
    awaited(answer("table", { ref }, alias), view),
    added && button(t("remove", alias), () => change({ with: others }), { class: "small" }),
  );
}

/** @type {(state: State, insert: (text: string) => void) => Content} */
export const tableList = (state, insert) => [
  Object.entries(tablesOf(state)).map(([alias, ref]) => tableCard(state, alias, ref, insert)),
  sought !== null && addingDialog(state),
];

export const addTableButton = () => button(t("addTable"), () => seek(""), { id: "add-table" });
