import { analysisPanel } from "./analysis.js";
import { load } from "./api.js";
import { externalLink, h, save, select } from "./dom.js";
import { chips, notes, pager, table, warnings } from "./parts.js";
import { go, link } from "./route.js";
import { t } from "./texts.js";

function tableChooser(state, shown) {
  const options = shown.tables.map(([name, size]) => [name, `${name} (${size})`]);
  if (!options.length) return null;
  if (!options.some(([name]) => name === shown.name)) options.unshift([shown.name, shown.name]);
  return select(t("table"), options, shown.name, (name) => go({ dataset: state.dataset, resource: state.resource, tab: state.tab, table: name }));
}

function downloads(ref, formats) {
  const status = h("div");
  const fetchFile = (format) =>
    load(status, "download", { ref, format }, ({ link: url }) => {
      save(url);
      return h("p", { class: "muted", role: "status" }, t("saving"), " ", h("a", { href: url }, url.split("/").pop()));
    });
  const buttons = formats.map((format) => h("button", { onclick: () => fetchFile(format) }, format === "excel.csv" ? t("excelCsv") : format.toUpperCase()));
  return [h("div", { class: "chips", role: "group", "aria-label": t("download") }, h("span", { class: "muted" }, t("download")), buttons), status];
}

const PANELS = {
  preview: (target, state, ref) =>
    load(target, "preview", { ref, offset: state.offset ?? 0 }, (shown) => [
      h("div", { class: "toolbar" }, tableChooser(state, shown.choice), h("div", {}, downloads(ref, shown.formats))),
      warnings(shown.said.warnings),
      table(t("preview"), shown.cells.columns, shown.cells.rows),
      pager(state, shown.cells.rows.length, shown.cells.total, shown.page_size),
      notes(shown.said.notes),
    ]),
  schema: (target, state, ref) =>
    load(target, "schema", { ref }, (shown) => [
      h("div", { class: "toolbar" }, tableChooser(state, shown.choice)),
      warnings(shown.said.warnings),
      table(t("schema"), t("schemaColumns").map((name) => [name]), shown.rows.map(([name, type, ...rest]) => [name, t(`type.${type}`), ...rest])),
      notes(shown.said.notes),
    ]),
  analysis: (target, state, ref) => load(target, "schema", { ref }, (shown) => [h("div", { class: "toolbar" }, tableChooser(state, shown.choice)), analysisPanel(state, ref, shown)]),
};

function workbench(state, found) {
  const readable = found.resources.filter((resource) => resource.readable);
  if (!readable.length) return h("p", { class: "notice" }, t("nothingReadable"), " ", found.wfs_twin && link({ dataset: found.wfs_twin.name }, {}, t("dataBehind")));
  const tab = Object.hasOwn(PANELS, state.tab) ? state.tab : "preview";
  const tabs = Object.keys(PANELS).map((name) => link({ ...state, tab: name, offset: 0 }, { id: `tab-${name}`, "aria-current": name === tab && "page" }, t(name)));
  const options = readable.map((resource) => [resource.id, [resource.name, resource.format].filter(Boolean).join(" · ")]);
  const panel = h("div");
  PANELS[tab](panel, state, { dataset_id: found.dataset.name, resource_id: state.resource, table: state.table });
  return [
    readable.length > 1 && select(t("resource"), options, state.resource, (resource) => go({ dataset: state.dataset, tab, resource })),
    h("nav", { class: "tabs", "aria-label": t("views") }, tabs),
    panel,
  ];
}

function details(found) {
  const sources = found.resources.map((resource) => h("li", {}, externalLink(resource.url, resource.name || resource.url), ` (${resource.format})`));
  const facts = [found.dataset.author, found.dataset.period, `${t("licence")}: ${found.licence || t("unknown")}`, found.modified && `${t("modified")} ${found.modified}`];
  const isLong = found.description.length > 320;
  return [
    h("h1", {}, found.dataset.title),
    h("p", { class: "muted" }, facts.filter(Boolean).join(" · "), " · ", externalLink(found.page, "daten.berlin.de")),
    found.description && h("p", { class: "description" }, isLong ? `${found.description.slice(0, 300)}…` : found.description),
    h("details", { class: "notes", open: !found.dataset.readable }, h("summary", {}, t("details")), isLong && h("p", {}, found.description), h("p", { class: "chips" }, chips(found.tags)), h("ul", {}, sources)),
    warnings(found.said.warnings),
  ];
}

let last;

export function datasetView(state) {
  const render = (found) => {
    last = found;
    document.title = `${found.dataset.title} · Berlin Open Data`;
    return [details(found), workbench(state, found)];
  };
  // Changing tab or page must not blank the heading.
  if (last?.dataset.name === state.dataset) return render(last);
  const output = h("div");
  load(output, "dataset", { dataset_id: state.dataset }, render);
  return output;
}
