import { load } from "./api.js";
import { h, select } from "./dom.js";
import { chips, pager, warnings } from "./parts.js";
import { go, link } from "./route.js";
import { number, t } from "./texts.js";

const FILTERS = ["category", "organization", "format", "year"];
const SORTS = ["relevance", "newest", "modified", "title"];

function hit({ dataset: found, match, description, years: others }) {
  const years = others.map((other) => link({ dataset: other.name }, {}, other.period || other.name));
  return h(
    "li",
    { class: "card hit" },
    h("h2", {}, link({ dataset: found.name }, {}, found.title)),
    h("p", { class: "muted" }, [found.author, found.period].filter(Boolean).join(" · ")),
    description && h("p", {}, description),
    h(
      "p",
      { class: "chips" },
      h("span", { class: found.readable ? "chip good" : "chip" }, t(found.readable ? "readable" : "unreadable")),
      chips(found.formats),
      ["Partial", "Low"].includes(match) && h("span", { class: "chip weak" }, t("weakMatch")),
    ),
    years.length > 0 && h("p", { class: "chips muted" }, t("otherYears"), years),
  );
}

function filters(state, facets) {
  const change = (name) => (value) => go({ ...state, [name]: value, offset: 0 });
  const choosers = FILTERS.map((name) => {
    const options = facets[name].map(([value, count]) => [value, `${value} (${number(count)})`]);
    if (state[name] && !options.some(([value]) => value === state[name])) options.push([state[name], state[name]]);
    return select(t(name), [["", t("all")], ...options], state[name] ?? "", change(name));
  });
  const order = select(t("sort"), SORTS.map((key) => [key, t(`sort.${key}`)]), state.sort, change("sort"));
  const open = matchMedia("(min-width: 800px)").matches || FILTERS.some((name) => state[name]);
  return h("details", { class: "filters", open }, h("summary", {}, t("filters")), choosers, order);
}

function results(state, found) {
  const suggestions = found.suggestions.map((word) => link({ q: word }, {}, word));
  return h(
    "div",
    { class: "results" },
    filters(state, found.facets),
    h(
      "div",
      {},
      h("p", { role: "status" }, h("strong", {}, t("hits", number(found.total))), found.also.length > 0 && h("span", { class: "muted" }, ` · ${t("also")} ${found.also.join(", ")}`)),
      warnings(found.said.warnings),
      found.said.notes.map((note) => h("p", { class: "notice" }, note)),
      suggestions.length > 0 && h("p", { class: "notice chips" }, t("similar"), suggestions),
      h("ol", { class: "hits" }, found.hits.map(hit)),
      pager(state, found.hits.length, found.total, found.page_size),
    ),
  );
}

export function searchView(state) {
  const input = h("input", { type: "search", id: "query", value: state.q, maxlength: 500, placeholder: t("searchHint"), "aria-label": t("searchLabel") });
  const onsubmit = (event) => {
    event.preventDefault();
    go({ ...state, q: input.value.trim() || "*", offset: 0 });
  };
  const form = h("form", { class: "search", role: "search", onsubmit }, input, h("button", { class: "primary" }, t("search")));
  if (!state.q) {
    const topics = t("topics").map((topic) => link({ q: topic }, { class: "button" }, topic));
    const steps = t("steps").map(([title, text]) => h("li", { class: "card" }, h("h2", {}, title), h("p", {}, text)));
    return [h("section", { class: "hero" }, h("h1", {}, t("headline")), h("p", { class: "lead" }, t("lead")), form, h("p", { class: "chips" }, topics)), h("ol", { class: "steps" }, steps)];
  }
  const output = h("div");
  const chosen = Object.fromEntries([...FILTERS, "sort", "offset"].filter((name) => state[name]).map((name) => [name, state[name]]));
  load(output, "search", { query: state.q, ...chosen }, (found) => results(state, found));
  return [h("h1", { class: "unseen" }, t("searchLabel")), form, output];
}
