import { fill, h } from "./dom.js";
import { t } from "./texts.js";

function snippet(title, hint, text) {
  const code = h("pre", { tabindex: 0 }, text);
  const copy = async () => {
    getSelection().selectAllChildren(code);
    // Without HTTPS there is no clipboard; the text is then at least selected.
    await navigator.clipboard?.writeText(text).then(() => fill(button, t("copied")), () => {});
  };
  const button = h("button", { onclick: copy, "aria-label": `${t("copy")}: ${title}` }, t("copy"));
  return h("section", { class: "card snippet" }, h("h2", {}, title), button, h("p", { class: "muted" }, hint), code);
}

export function connectView({ url }) {
  const desktop = { mcpServers: { "berlin-open-data": { command: "npx", args: ["-y", "mcp-remote", url] } } };
  const call = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "search_berlin_datasets", arguments: { query: "Kita" } } };
  return [
    h("h1", {}, t("connectTitle")),
    h("p", { class: "lead" }, t("connectLead")),
    snippet(t("address"), t("addressHint"), url),
    snippet("Claude Desktop", t("desktopHint"), JSON.stringify(desktop, null, 2)),
    snippet("Claude Code", t("terminalHint"), `claude mcp add --transport http berlin-open-data ${url}`),
    snippet("curl", t("terminalHint"), `curl ${url} --json '${JSON.stringify(call)}'`),
  ];
}
