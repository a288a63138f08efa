// The start page: what there is, by topic and by what opens.
import { answer } from "../frame/answers.js";
import { h } from "../frame/dom.js";
import { awaited } from "../frame/notices.js";
import { link } from "../frame/route.js";
import { number } from "../texts/formats.js";
import { t } from "../texts/index.js";

/** @import { Content } from "../frame/dom.js" */

const FORMATS_SHOWN = 6;

/** @type {(filters: Record<string, string>, name: string, count: number) => Content} */
const tile = (filters, name, count) =>
  h(
    "li",
    {},
    link({ q: "*", ...filters }, { class: "card tile" }, h("span", {}, name), " ", h("b", {}, number(count))),
  );

/** @param {Answers["search"]} opening */
function overview({ facets }) {
  const readable = "true";
  return [
    h("h2", {}, t("byTopic")),
    h("p", { class: "muted" }, t("byTopicHint")),
    h(
      "ul",
      { class: "tiles" },
      facets.category.map(([category, count]) => tile({ category, readable }, category, count)),
    ),
    h("h2", {}, t("byAccess")),
    h(
      "ul",
      { class: "tiles" },
      facets.readable.map(([own, count]) =>
        tile({ readable: own }, t(own === readable ? "readable" : "unreadable"), count),
      ),
      facets.format
        .filter(([format]) => ["WFS", "CSV", "XLSX", "XLS", "JSON", "GeoJSON"].includes(format))
        .slice(0, FORMATS_SHOWN)
        .map(([format, count]) => tile({ format, readable }, format === "WFS" ? t("mapLayers") : format, count)),
    ),
  ];
}

/** @param {Content} form */
export function startView(form) {
  const topics = t("topics")
    .split("|")
    .map((topic) => link({ q: topic }, { class: "button" }, topic));
  return [
    h(
      "section",
      { class: "hero" },
      h("h1", {}, t("headline")),
      h("p", { class: "lead" }, t("lead")),
      form,
      h("p", { class: "bar" }, topics),
    ),
    awaited(answer("search", { query: "*", readable: true }), overview),
  ];
}
