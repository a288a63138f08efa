// The SQL box, and the chart of its result.
import { load } from "./api.js";
import { h, select } from "./dom.js";
import { notes, picture, table, warnings } from "./parts.js";
import { current, remember } from "./route.js";
import { number, t } from "./texts.js";

const KINDS = ["bar", "line", "area", "scatter", "histogram", "pie", "map"];

function chartPanel(request, columns) {
  const names = columns.map(([name]) => name);
  const state = current();
  const known = (name, fallback) => (names.includes(name) ? name : fallback);
  const firstNumber = columns.slice(1).find(([, type]) => ["integer", "number"].includes(type))?.[0];
  const choice = { kind: KINDS.includes(state.kind) ? state.kind : "bar", x: known(state.x, names[0]), y: known(state.y, firstNumber ?? ""), color: known(state.color, "") };
  const title = h("input", { value: state.title, maxlength: 200 });
  const output = h("div");
  const draw = () => {
    const drawing = { ...choice, y: choice.kind === "histogram" ? "" : choice.y, title: title.value };
    remember(drawing);
    load(output, "chart", { ...request, ...drawing }, (chart) => {
      const image = picture(chart.png, chart.title);
      const links = [h("a", { class: "button", href: image.src, download: chart.name }, t("savePng")), h("a", { class: "button", href: chart.spec }, "Vega-Lite")];
      return [warnings(chart.said.warnings), image, h("p", { class: "chips" }, links)];
    });
  };
  const chooser = (name, options) => select(t(`chart.${name}`), options, choice[name], (value) => (choice[name] = value));
  const named = names.map((name) => [name, name]);
  const onsubmit = (event) => {
    event.preventDefault();
    draw();
  };
  if (state.kind && names.includes(state.x)) draw();
  return [
    h("h2", {}, t("chart")),
    h(
      "form",
      { class: "toolbar chart-form", onsubmit },
      chooser("kind", KINDS.map((kind) => [kind, t(`kind.${kind}`)])),
      chooser("x", named),
      chooser("y", [["", "–"], ...named]),
      chooser("color", [["", "–"], ...named]),
      h("label", { class: "field" }, h("span", {}, t("chart.title")), title),
      h("button", { class: "primary" }, t("draw")),
    ),
    output,
  ];
}

export function analysisPanel(state, ref, schema) {
  const box = h("textarea", { id: "sql", rows: 3, spellcheck: "false", "aria-label": "SQL" }, state.sql ?? schema.sql);
  const output = h("div");
  const run = () => {
    remember({ sql: box.value });
    const request = { sql: box.value, tables: { t: ref } };
    load(output, "query", request, (result) => {
      const count = h("span", { class: "muted", role: "status" }, t("shownRows", number(result.cells.rows.length), number(result.cells.total)));
      const files = Object.entries(result.links).map(([format, url]) => h("a", { class: "button", href: url }, format.toUpperCase()));
      const rows = [table(t("result"), result.cells.columns, result.cells.rows), h("p", { class: "chips" }, count, files), notes(result.said.notes)];
      return [warnings(result.said.warnings), h("div", { class: "answer" }, h("div", {}, rows), h("div", {}, chartPanel(request, result.cells.columns)))];
    });
  };
  box.addEventListener("keydown", (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && run());
  const insert = (name) => {
    box.setRangeText(`"${name.replaceAll('"', '""')}"`, box.selectionStart, box.selectionEnd, "end");
    box.focus();
  };
  const columns = schema.rows.map(([name]) => h("button", { class: "chip", onclick: () => insert(name) }, name));
  run();
  return [
    h("p", { class: "muted" }, t("sqlHint")),
    box,
    h("details", { class: "notes" }, h("summary", {}, t("insertColumn")), h("p", { class: "chips" }, columns)),
    h("p", {}, h("button", { class: "primary", onclick: run }, t("run"))),
    output,
  ];
}
