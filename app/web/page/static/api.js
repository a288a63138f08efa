import { fill, h } from "./dom.js";
import { language, t } from "./texts.js";

// Asks until the load is done, reporting its progress.
export async function api(name, parameters, { signal, onProgress } = {}) {
  for (;;) {
    let response, body;
    try {
      response = await fetch(`/api/${name}`, { method: "POST", headers: { "accept-language": language() }, body: JSON.stringify(parameters), signal });
      body = await response.json();
    } catch (error) {
      throw signal?.aborted ? error : Object.assign(new Error(""), { kind: "offline" });
    }
    if (response.status === 202) onProgress?.(body.loading);
    else if (response.ok) return body;
    else throw Object.assign(new Error(body.message), { kind: body.error });
  }
}

const running = new WeakMap();

// Shows progress in `target`, then what `render` makes of the answer, or the failure. A newer call replaces an older.
export async function load(target, name, parameters, render) {
  running.get(target)?.abort();
  const control = new AbortController();
  running.set(target, control);
  const status = h("span", {}, t("loading"));
  fill(target, h("p", { class: "loading", role: "status" }, h("progress", { "aria-label": t("loading") }), status));
  const onProgress = (text) => (target.isConnected ? fill(status, `${t("loading")} ${text}`) : control.abort());
  try {
    fill(target, render(await api(name, parameters, { signal: control.signal, onProgress })));
  } catch (error) {
    if (control.signal.aborted) return;
    const again = h("button", { onclick: () => load(target, name, parameters, render) }, t("retry"));
    const heading = h("strong", {}, t(`error.${error.kind ?? "upstream"}`));
    fill(target, h("div", { class: "notice error", role: "alert" }, heading, h("p", {}, error.message), error.kind !== "validation" && again));
  }
}
