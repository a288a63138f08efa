// What each column holds and means.
import { answer } from "../frame/answers.js";
import { h } from "../frame/dom.js";
import { awaited } from "../frame/notices.js";
import { cellText, number, rounded } from "../texts/formats.js";
import { t } from "../texts/index.js";
import { headingText, scrollingTable } from "./grid.js";
import { refOf } from "./state.js";

const VALUES_NAMED = 5;

/** @param {Answers["schema"]["columns"][0]} column */
function row({ heading, gaps, distinct, least, most, mean, commonest, meaning }) {
  const span = least !== null && `${cellText(least, heading)} – ${cellText(most, heading)}`;
  return h(
    "tr",
    {},
    h("td", {}, headingText(heading), heading.label !== heading.name && [h("br"), h("code", {}, heading.name)]),
    h("td", {}, t(`type.${heading.type}`)),
    h("td", {}, meaning),
    h("td", { class: "number" }, number(gaps)),
    h("td", { class: "number" }, number(distinct)),
    h("td", { class: "short" }, span),
    h("td", { class: "number" }, mean !== null && rounded(mean)),
    h(
      "td",
      { class: "long" },
      commonest
        .slice(0, VALUES_NAMED)
        .map(([value, count]) => `${value} (${number(count)})`)
        .join(", "),
    ),
  );
}

/** @param {import("../frame/route.js").State} state */
export function columnsPanel(state) {
  const heads = t("schemaColumns")
    .split("|")
    .map((name) => h("th", { scope: "col" }, name));
  return awaited(answer("schema", { ref: refOf(state) }), ({ columns }) =>
    scrollingTable(t("tab.schema"), h("thead", {}, h("tr", {}, heads)), h("tbody", {}, columns.map(row))),
  );
}
