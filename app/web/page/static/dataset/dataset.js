// A dataset's screen: what it is, and the tabs.
import { answer } from "../frame/answers.js";
import { copyButton, externalLink } from "../frame/controls.js";
import { h } from "../frame/dom.js";
import { awaited, notes, warnings } from "../frame/notices.js";
import { changeLink, link } from "../frame/route.js";
import { moment } from "../texts/formats.js";
import { t } from "../texts/index.js";
import { askPanel } from "./ask.js";
import { tableChoosers } from "./choosers.js";
import { columnsPanel } from "./columns.js";
import { fixButton } from "./fixes.js";
import { narrowingBar } from "./narrowing.js";
import { mapPanel } from "./places.js";
import { rowsPanel } from "./rows.js";
import { sqlPanel } from "./sql.js";
import { OTHER_TABLE, refOf } from "./state.js";

/**
 * @import { Content } from "../frame/dom.js"
 * @import { State } from "../frame/route.js"
 */

const PANELS = { map: mapPanel, preview: rowsPanel, ask: askPanel, analysis: sqlPanel, schema: columnsPanel };
const TABS = /** @type {(keyof typeof PANELS)[]} */ (Object.keys(PANELS));
const SHORT_DESCRIPTION = 240;

/** @param {Answers["dataset"]} found */
function introduction(found) {
  const { author, period, title, readable } = found.dataset;
  const modified = found.modified && `${t("modified")} ${moment(found.modified, "date")}`;
  const facts = [author, period, `${t("licence")}: ${found.licence || t("unknown")}`, modified].filter(Boolean);
  const isLong = found.description.length > SHORT_DESCRIPTION;
  const sources = found.resources.map(({ url, name, format }) =>
    h("li", {}, externalLink(url, name || url), ` (${format})`),
  );
  return [
    h(
      "div",
      { class: "bar spread titled" },
      h("h1", {}, title),
      copyButton(t("copyLink"), location.href, { class: "small" }),
    ),
    h("p", { class: "muted" }, facts.join(" · "), " · ", externalLink(found.page, "daten.berlin.de")),
    found.description &&
      h(
        "p",
        { class: "description" },
        isLong ? `${found.description.slice(0, SHORT_DESCRIPTION)}…` : found.description,
      ),
    h(
      "details",
      { class: "notes", open: !readable },
      h("summary", {}, t("details")),
      isLong && h("p", { class: "description" }, found.description),
      h(
        "p",
        { class: "bar" },
        found.tags.map((tag) => h("span", { class: "chip" }, tag)),
      ),
      h("ul", {}, sources),
    ),
    warnings(found.said),
  ];
}

/** @type {(state: State, table: Answers["table"], about: Answers["about"]) => Content} */
function workbench(state, table, about) {
  const tabs = TABS.filter((name) => name !== "map" || table.has_geometry);
  const tab = tabs.find((name) => name === state.tab) ?? (state.offset ? "preview" : tabs[0]);
  const entries = tabs.map((name) =>
    changeLink({ tab: name }, { id: `tab-${name}`, "aria-current": name === tab && "page" }, t(`tab.${name}`)),
  );
  const fix = (/** @type {Said} */ one) => fixButton(state, one);
  // A query's result brings the remarks that concern it.
  const said = tab === "ask" || tab === "analysis" ? [] : table.said;
  return [
    h("nav", { class: "tabs", "aria-label": t("views") }, entries),
    ["map", "preview", "ask"].includes(tab) && narrowingBar(state, table),
    warnings(said, fix),
    h("div", { key: tab }, PANELS[tab](state, table, about)),
    notes(said, fix),
  ];
}

/** @type {(state: State, found: Answers["dataset"], isDeadLink?: boolean) => Content} */
function otherWays(state, found, isDeadLink) {
  const as = { class: "button" };
  const { wfs_twin: twin, stand_in: standIn } = found;
  const original = found.resources.find((own) => own.id === state.resource) ?? found.resources[0];
  return [
    (state.table || state.resource || state.years) &&
      changeLink({ ...OTHER_TABLE, table: "", resource: "", years: "" }, as, t("openMainTable")),
    twin && link({ dataset: twin.name }, as, t("dataBehind")),
    standIn && standIn.name !== twin?.name && link({ dataset: standIn.name }, as, t("openInstead", standIn.title)),
    link({ q: found.dataset.title, readable: "true" }, as, t("findSimilar")),
    original && !isDeadLink && externalLink(original.url, t("originalFile")),
  ];
}

/** @type {(state: State, about: Answers["about"]) => Content} */
export function datasetView(state, about) {
  /** @param {Answers["dataset"]} found */
  const view = (found) => {
    if (!found.resources.some((own) => own.readable)) {
      return [
        introduction(found),
        h(
          "div",
          { class: "notice" },
          h("p", {}, t("nothingReadable")),
          h("div", { class: "bar" }, otherWays(state, found)),
        ),
      ];
    }
    const table = answer("table", { ref: refOf(state) }, state.dataset);
    return [
      introduction(found),
      tableChoosers(state, found, table.failure ? undefined : table.latest),
      awaited(table, (shown) => workbench(state, shown, about), otherWays(state, found, table.failure?.isDeadLink)),
    ];
  };
  const search = link({ q: state.dataset?.replaceAll("-", " ") }, { class: "button" }, t("findSimilar"));
  return awaited(answer("dataset", { dataset_id: state.dataset }), view, search);
}
