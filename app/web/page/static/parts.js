// Pieces that several views show.
import { h } from "./dom.js";
import { link } from "./route.js";
import { number, t } from "./texts.js";

export const warnings = (texts) => texts.map((text) => h("p", { class: "notice warning" }, h("strong", {}, `${t("warning")}: `), text));

export const notes = (texts) =>
  texts.length > 0 && h("details", { class: "notes" }, h("summary", {}, t("notes", texts.length)), h("ul", {}, texts.map((text) => h("li", {}, text))));

export const chips = (texts) => texts.map((text) => h("span", { class: "chip" }, text));

// `columns` are pairs of name and type.
export function table(label, columns, rows) {
  const kind = (at) => ({ class: ["integer", "number"].includes(columns[at][1]) ? "number" : "text" });
  const totalMark = columns.findIndex(([name]) => name === "is_total");
  const head = columns.map(([name, type], at) => h("th", { scope: "col", "data-long": name.length > 20, ...kind(at) }, name, type && h("small", {}, t(`type.${type}`))));
  const body = rows.map((row) => h("tr", { class: row[totalMark] === "true" && "total" }, row.map((cell, at) => h("td", kind(at), cell))));
  return h("div", { class: "scroll", tabindex: 0, role: "region", "aria-label": label }, h("table", {}, h("thead", {}, h("tr", {}, head)), h("tbody", {}, body)));
}

export function pager(state, shown, total, size) {
  const offset = Number(state.offset ?? 0);
  if (!shown) return null;
  return h(
    "nav",
    { class: "pager", "aria-label": t("pages") },
    offset > 0 && link({ ...state, offset: Math.max(0, offset - size) }, { class: "button", id: "previous" }, t("previous")),
    h("span", {}, t("range", number(offset + 1), number(offset + shown), number(total))),
    offset + shown < total && link({ ...state, offset: offset + size }, { class: "button", id: "next" }, t("next")),
  );
}

export const picture = (png, description) => h("img", { class: "chart", src: `data:image/png;base64,${png}`, alt: description });
