// Files that the server prepares. They go on whatever the reader does meanwhile.
import { t } from "../texts/index.js";
import { asFailure, call } from "./answers.js";
import { button } from "./controls.js";
import { h, save } from "./dom.js";
import { failed, loading, warnings } from "./notices.js";
import { redraw } from "./redraw.js";

/**
 * @typedef {"download" | "download_result"} Maker
 * @type {Map<string, import("./answers.js").Answer<Answers["download"]>>}
 */
const jobs = new Map();

/** @type {(maker: Maker, parameters: object) => Promise<void>} */
async function prepare(maker, parameters) {
  const key = JSON.stringify(parameters);
  for (const [other, job] of jobs) if (job.value || job.failure) jobs.delete(other);
  if (jobs.has(key)) return;
  /** @type {import("./answers.js").Answer<Answers["download"]>} */
  const job = { progress: "", retry: () => prepare(maker, parameters) };
  jobs.set(key, job);
  redraw();
  try {
    job.value = await call(maker, parameters, (progress) => {
      job.progress = progress;
      redraw();
    });
    save(job.value.link);
  } catch (error) {
    job.failure = asFailure(error);
  }
  redraw();
}

/** @type {(maker: Maker, parameters: object, hasGeometry: boolean, label: string) => import("./dom.js").Content} */
export function downloadButtons(maker, parameters, hasGeometry, label) {
  const formats = { xlsx: "XLSX", csv: "CSV", "excel.csv": t("excelCsv"), json: "JSON", parquet: "Parquet" };
  const buttons = Object.entries({ ...formats, ...(hasGeometry && { geojson: "GeoJSON" }) }).map(([format, name]) =>
    button(name, () => prepare(maker, { ...parameters, format }), { class: "small" }),
  );
  return h(
    "div",
    { class: "bar downloads", role: "group", "aria-label": label, key: "downloads" },
    h("span", { class: "muted" }, label),
    buttons,
  );
}

export function downloadStatus() {
  const cards = [...jobs].map(([key, { value, failure, progress, retry }]) => {
    const close = () => {
      jobs.delete(key);
      redraw();
    };
    const link = value && h("a", { href: value.link }, value.link.split("/").pop());
    return h(
      "div",
      { class: "card", key },
      failure && failed(failure, retry),
      value && [h("p", { role: "status" }, t("saving"), " ", link), warnings(value.said)],
      value || failure ? button(t("close"), close, { class: "small" }) : loading(progress),
    );
  });
  return jobs.size > 0 && h("aside", { class: "toasts", "aria-label": t("download") }, cards);
}
