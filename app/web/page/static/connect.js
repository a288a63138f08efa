import { copyButton } from "./frame/controls.js";
import { h } from "./frame/dom.js";
import { t } from "./texts/index.js";

/** @type {(title: string, hint: string, text: string) => import("./frame/dom.js").Content} */
const snippet = (title, hint, text) =>
  h(
    "section",
    { class: "card snippet" },
    h("h2", {}, title),
    copyButton(t("copy"), text, { "aria-description": title }),
    h("p", { class: "muted" }, hint),
    h("pre", {}, text),
  );

/** @param {Answers["about"]} about */
export function connectView(about) {
  const url = `${about.url}/mcp`;
  const desktop = { mcpServers: { "berlin-open-data": { command: "npx", args: ["-y", "mcp-remote", url] } } };
  const params = { name: "search_berlin_datasets", arguments: { query: "Kita" } };
  const call = { jsonrpc: "2.0", id: 1, method: "tools/call", params };
  return [
    h("h1", {}, t("connectTitle")),
    h("p", { class: "lead" }, t("connectLead")),
    snippet(t("address"), t("addressHint"), url),
    snippet("Claude Desktop", t("desktopHint"), JSON.stringify(desktop, null, 2)),
    snippet("Claude Code", t("terminalHint"), `claude mcp add --transport http berlin-open-data ${url}`),
    snippet("curl", t("terminalHint"), `curl ${url} --json '${JSON.stringify(call)}'`),
  ];
}
