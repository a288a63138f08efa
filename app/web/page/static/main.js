import { load } from "./api.js";
import { chatView } from "./chat.js";
import { connectView } from "./connect.js";
import { datasetView } from "./dataset.js";
import { externalLink, fill, h } from "./dom.js";
import { current, go, link } from "./route.js";
import { searchView } from "./search.js";
import { language, t } from "./texts.js";

function header(about, view) {
  const entry = (name) => link({ view: name !== "explore" && name }, { "aria-current": view === name && "page" }, t(name));
  const other = language() === "de" ? "en" : "de";
  const label = { de: "Deutsch", en: "English" }[other];
  return h(
    "header",
    {},
    link({}, { class: "brand" }, h("img", { src: "/static/icon.svg", alt: "" }), "Berlin Open Data"),
    h("nav", { "aria-label": t("sections") }, entry("explore"), about.chat && entry("chat"), entry("connect")),
    h("button", { id: "language", lang: other, "aria-label": label, onclick: () => go({ ...current(), lang: other }) }, other.toUpperCase()),
  );
}

function page(about) {
  const state = current();
  const view = state.view === "connect" || (state.view === "chat" && about.chat) ? state.view : "explore";
  document.documentElement.lang = language();
  document.title = [state.q, "Berlin Open Data"].filter(Boolean).join(" · ");
  const views = { chat: chatView, connect: connectView, explore: () => (state.dataset ? datasetView(state) : searchView(state)) };
  const main = h("main", { id: "content", tabindex: -1 }, views[view](about));
  return [
    h("button", { class: "skip", onclick: () => main.focus() }, t("skip")),
    header(about, view),
    about.demo && h("p", { class: "demo" }, t("demo")),
    main,
    h("footer", {}, t("footer"), " ", externalLink("https://daten.berlin.de", "daten.berlin.de")),
  ];
}

load(document.body, "about", {}, (about) => {
  addEventListener("popstate", () => {
    const focused = document.activeElement?.id;
    fill(document.body, page(about));
    // The keyboard stays where it was, or else moves to the new content.
    (document.getElementById(focused) ?? document.getElementById("content")).focus({ preventScroll: true });
    if (!focused?.startsWith("tab-")) scrollTo(0, 0);
  });
  return page(about);
});
