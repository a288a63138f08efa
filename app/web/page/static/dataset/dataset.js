// A dataset's screen: what it is, which of its tables is open, and the tabs.
import { answer } from "../frame/answers.js";
import { checkbox, copyButton, externalLink, select } from "../frame/controls.js";
import { h } from "../frame/dom.js";
import { awaited, notes, warnings } from "../frame/notices.js";
import { change, changeLink, link } from "../frame/route.js";
import { moment } from "../texts/formats.js";
import { t } from "../texts/index.js";
import { askPanel } from "./ask.js";
import { columnsPanel } from "./columns.js";
import { fixButton } from "./fixes.js";
import { narrowingBar } from "./narrowing.js";
import { mapPanel } from "./places.js";
import { rowsPanel } from "./rows.js";
import { sqlPanel } from "./sql.js";
import { OTHER_PERIOD, refOf } from "./state.js";

/**
 * @import { Content } from "../frame/dom.js"
 * @import { Option } from "../frame/controls.js"
 * @import { State } from "../frame/route.js"
 */

const PANELS = { map: mapPanel, preview: rowsPanel, ask: askPanel, analysis: sqlPanel, schema: columnsPanel };
const TABS = /** @type {(keyof typeof PANELS)[]} */ (Object.keys(PANELS));
const SHORT_DESCRIPTION = 240;
const ALL = "*";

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

/** @type {(state: State, found: Answers["dataset"], table?: Answers["table"]) => Content} */
function tableChoosers(state, found, table) {
  /** @type {Option[]} */
  const files = found.resources
    .filter((own) => own.readable)
    .map((own) => [own.id, [own.name, own.format].filter(Boolean).join(" · ")]);
  /** @type {Option[]} */
  const sheets = table?.siblings.map(([name, about]) => [name, `${name} (${about})`]) ?? [];
  const isStack = Boolean(state.years || state.table?.includes(ALL));
  const sheet = isStack ? (state.table ?? "") : (table?.name ?? "");
  if ((sheets.length || (isStack && sheet)) && !sheets.some(([name]) => name === sheet))
    sheets.unshift([sheet, sheet === ALL ? t("allTogether") : sheet || "–"]);
  if (isStack && sheet) sheets.push(["", t("mainTable")]);
  if (state.resource === ALL) files.push([ALL, t("allTogether")]);
  const file = files.find(([id]) => id === state.resource)?.[0] ?? table?.resource ?? files[0][0];
  const years = state.years ?? (table?.years ?? found.years)?.join("-");
  return h(
    "div",
    { class: "bar choosers" },
    files.length > 1 &&
      select("resource", t("resource"), files, file, (resource) =>
        change({ resource, table: "", offset: 0, spot: "" }),
      ),
    sheets.length > 1 &&
      select("table", t("table"), sheets, sheet, (name) => change({ table: name, offset: 0, spot: "" })),
    years &&
      checkbox("years", t("allYears", years.replace("-", "–")), Boolean(state.years), (on) =>
        change({ ...OTHER_PERIOD, years: on && years }),
      ),
  );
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
      changeLink({ table: "", resource: "", years: "", offset: 0 }, as, t("openMainTable")),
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
