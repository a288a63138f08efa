// The figure inside an MCP Apps client. It speaks JSON-RPC with its host, and reaches nothing else.
import { h, render } from "../frame/dom.js";
import { setLanguage, t } from "../texts/index.js";
import { figure, paintAll } from "./figure.js";
import { picture } from "./vega.js";

/**
 * @typedef {{ theme?: string, locale?: string }} HostContext
 * @typedef {{ content?: { type: string, text?: string, data?: string }[], isError?: boolean }} ToolResult
 * @typedef {{ downloadFile?: object, openLinks?: object }} Abilities
 */

const VIEW = "ui://berlin-open-data/chart.html";
/** @type {Map<number, { resolve: (result: never) => void, reject: (error: unknown) => void }>} */
const waiting = new Map();
/** @type {Abilities} */
let abilities = {};
let requests = 0;

/** @param {object} message */
const post = (message) => parent.postMessage({ jsonrpc: "2.0", ...message }, "*");

/** @type {<T>(method: string, params: object) => Promise<T>} */
const request = (method, params) =>
  new Promise((resolve, reject) => {
    waiting.set(++requests, { resolve, reject });
    post({ id: requests, method, params });
  });

/** @param {HostContext} context */
function adapt({ theme, locale }) {
  if (theme) document.documentElement.dataset.theme = theme;
  if (locale) setLanguage(locale);
  paintAll();
}

/** @type {(spec: Spec, link: string) => import("../frame/dom.js").Content} */
function actions(spec, link) {
  const saveSvg = async () => {
    const uri = `file:///${link.split("/").pop()?.replace(/png$/, "svg")}`;
    const resource = { uri, mimeType: "image/svg+xml", text: await (await picture(spec, "svg")).text() };
    await request("ui/download-file", { contents: [{ type: "resource", resource }] });
  };
  return [
    abilities.openLinks &&
      h("button", { class: "small", onclick: () => request("ui/open-link", { url: link }) }, t("saveAs", "PNG")),
    abilities.downloadFile && h("button", { class: "small", onclick: saveSvg }, t("saveAs", "SVG")),
  ];
}

/** Some hosts pass on only a result's `content`, so all is taken from there. @param {ToolResult} result */
async function show({ content = [], isError }) {
  const text = content.map((block) => block.text ?? "").join("\n");
  /** @param {string} name */
  const lines = (name) => [...text.matchAll(new RegExp(`^\\*\\*${name}\\*\\*: (.*)`, "gm"))].map((match) => match[1]);
  const warnings = lines("Warning").map((line) => h("p", { class: "notice warning" }, line.replace(/\\(\W)/g, "$1")));
  const [specLink] = lines("Vega-Lite spec");
  if (isError || !specLink)
    return render(document.body, h("p", { class: "notice" }, t(isError ? "notDrawn" : "loading")));
  try {
    /** @type {{ contents: { text: string }[] }} */
    const { contents } = await request("resources/read", { uri: `${VIEW}?data=${specLink}` });
    const spec = JSON.parse(contents[0].text);
    render(document.body, [warnings, figure(spec, actions(spec, lines("Link")[0]))]);
  } catch {
    // The link has expired, or the host reads no resources.
    const png = content.find((block) => block.type === "image")?.data;
    const alt = text.match(/^# (.*)/m)?.[1];
    render(document.body, [warnings, png ? h("img", { src: `data:image/png;base64,${png}`, alt }) : t("notDrawn")]);
  }
}

addEventListener("message", ({ source, data }) => {
  if (source !== parent || data?.jsonrpc !== "2.0") return;
  if (data.method === "ui/notifications/tool-result") show(data.params);
  else if (data.method === "ui/notifications/tool-cancelled") show({ isError: true });
  else if (data.method === "ui/notifications/host-context-changed") adapt(data.params);
  else if (["ping", "ui/resource-teardown"].includes(data.method)) post({ id: data.id, result: {} });
  else if (data.method && "id" in data) post({ id: data.id, error: { code: -32601, message: "Method not found" } });
  else if (data.error) waiting.get(data.id)?.reject(data.error);
  else waiting.get(data.id)?.resolve(/** @type {never} */ (data.result));
});

async function start() {
  const appInfo = { name: "Berlin Open Data chart", version: "1" };
  /** @type {{ hostCapabilities: Abilities, hostContext?: HostContext }} */
  const host = await request("ui/initialize", { appInfo, appCapabilities: {}, protocolVersion: "2026-01-26" });
  abilities = host.hostCapabilities;
  adapt(host.hostContext ?? {});
  render(document.body, h("p", { class: "muted" }, t("loading")));
  post({ method: "ui/notifications/initialized", params: {} });
  const report = () =>
    post({ method: "ui/notifications/size-changed", params: { height: document.body.offsetHeight } });
  new ResizeObserver(report).observe(document.body);
}
start();
