import { answer } from "../frame/answers.js";
import { button, removable, searchForm, select } from "../frame/controls.js";
import { h } from "../frame/dom.js";
import { awaited, warnings } from "../frame/notices.js";
import { pager } from "../frame/pager.js";
import { change, link, visit, wholeNumber } from "../frame/route.js";
import { number } from "../texts/formats.js";
import { t } from "../texts/index.js";
import { startView } from "./start.js";

/**
 * @import { Content } from "../frame/dom.js"
 * @import { Option } from "../frame/controls.js"
 * @import { State } from "../frame/route.js"
 */

const FILTERS = /** @type {const} */ (["readable", "category", "organization", "format", "year", "licence"]);
const SORTS = /** @type {const} */ (["relevance", "newest", "modified", "title"]);
const isWide = matchMedia("(min-width: 800px)").matches;

/** @type {(name: string, value: string) => string} */
const valueText = (name, value) => (name === "readable" ? t(value === "true" ? "readable" : "unreadable") : value);

/** @param {Hit} hit */
function hitCard({ dataset, match, description, years, can_answer: canAnswer, availability }) {
  return h(
    "li",
    { class: "card hit", key: dataset.name },
    h("h2", {}, link({ dataset: dataset.name }, {}, dataset.title)),
    h("p", { class: "muted" }, [dataset.author, dataset.period].filter(Boolean).join(" · ")),
    description && h("p", {}, description),
    h(
      "p",
      { class: "bar" },
      canAnswer
        ? h("span", { class: "chip good" }, t("readable"))
        : h("span", { class: "chip" }, `${t("unreadable")}: ${availability}`),
      dataset.formats.map((format) => h("span", { class: "chip" }, format)),
      ["Partial", "Low"].includes(match) && h("span", { class: "chip weak" }, t("weakMatch")),
    ),
    years.length > 0 &&
      h(
        "p",
        { class: "bar muted" },
        t("otherYears"),
        years.map((other) => link({ dataset: other.name }, {}, other.period || other.name)),
      ),
  );
}

/** @type {(state: State, facets: Answers["search"]["facets"]) => Content} */
function choosers(state, facets) {
  const filters = FILTERS.map((name) => {
    const chosen = state[name] ?? "";
    /** @type {Option[]} */
    const options = facets[name].map(([value, count]) => [value, `${valueText(name, value)} (${number(count)})`]);
    if (chosen && !options.some(([value]) => value === chosen)) options.push([chosen, valueText(name, chosen)]);
    const label = t(name === "readable" ? "access" : name);
    return select(name, label, [["", t("all")], ...options], chosen, (value) => change({ [name]: value, offset: 0 }));
  });
  const sorts = SORTS.map((key) => /** @type {Option} */ ([key, t(`sort.${key}`)]));
  const order = select("sort", t("sort"), sorts, sortOf(state), (sort) => change({ sort, offset: 0 }));
  return h("details", { class: "filters", open: isWide }, h("summary", {}, t("filters")), filters, order);
}

/** @param {State} state */
const sortOf = (state) => SORTS.find((sort) => sort === state.sort) ?? "relevance";

/** @type {(state: State, found: Answers["search"]) => Content} */
function results(state, found) {
  const also = found.also.length > 0 && h("span", { class: "muted" }, ` · ${t("also")} ${found.also.join(", ")}`);
  const suggestions = found.suggestions.map((word) => link({ q: word }, {}, word));
  return h(
    "div",
    { class: "beside" },
    choosers(state, found.facets),
    h(
      "div",
      {},
      h("p", { role: "status" }, h("strong", {}, t("hits", number(found.total))), also),
      warnings(found.said),
      found.said.map((one) => one.weight !== "warning" && h("p", { class: "notice" }, one.text)),
      suggestions.length > 0 && h("p", { class: "notice bar" }, t("similar"), suggestions),
      !found.total && link({}, { class: "button" }, t("browseTopics")),
      h("ol", { class: "hits" }, found.hits.map(hitCard)),
      pager(found, () => scrollTo(0, 0)),
    ),
  );
}

/** @param {State} state */
export function searchView(state) {
  const box = { value: state.q === "*" ? "" : state.q, maxlength: 500, placeholder: t("searchHint"), class: "large" };
  const form = searchForm("query", t("searchLabel"), box, t("search"), (text) =>
    visit({ ...state, q: text || "*", offset: 0 }),
  );
  const active = FILTERS.flatMap((name) => (state[name] ? [[name, state[name]]] : []));
  if (!state.q && !active.length) return startView(form);
  const request = {
    query: state.q ?? "*",
    ...Object.fromEntries(active),
    sort: sortOf(state),
    offset: wholeNumber(state.offset),
  };
  const chips = active.map(([name, value]) =>
    removable(valueText(name, value), () => change({ [name]: "", offset: 0 })),
  );
  const clear = button(t("clearFilters"), () => visit({ q: state.q ?? "*", sort: state.sort }), { class: "plain" });
  return [
    h("h1", { class: "unseen" }, t("searchLabel")),
    form,
    active.length > 0 && h("div", { class: "bar", key: "chips" }, chips, clear),
    awaited(
      answer("search", request, "hits"),
      (found) => results(state, found),
      active.length > 0 && link({ q: state.q ?? "*" }, { class: "button" }, t("searchUnfiltered")),
    ),
  ];
}
