import { chatView } from "./chat/view.js";
import { connectView } from "./connect.js";
import { datasetView } from "./dataset/dataset.js";
import { embeddedView } from "./dataset/embedded.js";
import { searchView } from "./finding/search.js";
import { answer, settle } from "./frame/answers.js";
import { button, externalLink } from "./frame/controls.js";
import { h, render } from "./frame/dom.js";
import { downloadStatus } from "./frame/downloads.js";
import { awaited } from "./frame/notices.js";
import { keepDrawing } from "./frame/redraw.js";
import { change, current, isFirstVisit, link, restoreScroll } from "./frame/route.js";
import { language, setLanguage, t } from "./texts/index.js";

/** @import { State } from "./frame/route.js" */

const NAME = "Berlin Open Data";
const isEmbedded = location.pathname === "/embed";
const focusContent = () => document.getElementById("content")?.focus({ preventScroll: true });

/** @type {(about: Answers["about"], view: string) => import("./frame/dom.js").Content} */
function header(about, view) {
  /** @param {"explore" | "chat" | "connect"} name */
  const entry = (name) =>
    link({ view: name !== "explore" && name }, { "aria-current": view === name && "page" }, t(name));
  const other = language() === "de" ? "en" : "de";
  const label = { de: "Deutsch", en: "English" }[other];
  return h(
    "header",
    {},
    button(t("skip"), focusContent, { class: "skip" }),
    link({}, { class: "brand" }, h("img", { src: "/static/icon.svg", alt: "" }), NAME),
    h("nav", { "aria-label": t("sections") }, entry("explore"), about.chat && entry("chat"), entry("connect")),
    button(label, () => change({ lang: other }), { id: "language", lang: other, class: "small" }),
    about.demo && h("p", { class: "demo" }, t("demo")),
  );
}

/** @type {(about: Answers["about"], state: State) => import("./frame/dom.js").Content} */
function page(about, state) {
  const view = state.view === "connect" || (state.view === "chat" && about.chat) ? state.view : "explore";
  const views = {
    chat: chatView,
    connect: connectView,
    explore: () => (state.dataset ? datasetView(state, about) : searchView(state)),
  };
  return [
    header(about, view),
    h("main", { id: "content", tabindex: -1 }, h("div", { key: `${view} ${state.dataset}` }, views[view](about))),
    h("footer", {}, t("footer"), " ", externalLink("https://daten.berlin.de", "daten.berlin.de")),
    downloadStatus(),
  ];
}

keepDrawing(() => {
  const state = current();
  const focused = document.activeElement;
  setLanguage(state.lang ?? navigator.language);
  const about = !isEmbedded && answer("about", {});
  document.body.classList.toggle("framed", isEmbedded);
  if (!about) render(document.body, h("main", {}, embeddedView(state)));
  else render(document.body, about.latest ? page(about.latest, state) : awaited(about, () => null));
  const subject = state.dataset ? document.querySelector("h1")?.textContent : state.q;
  document.title = [subject !== "*" && subject, NAME].filter(Boolean).join(" · ");
  // The keyboard stays where it was, or else moves to the new content.
  if (focused && !focused.isConnected) (document.getElementById(focused.id) ?? { focus: focusContent }).focus();
  restoreScroll(settle());
});

// A shared chart opens on the chart, unless the reader has already gone elsewhere.
const opened = location.href;
const showChart = (/** @type {Event} */ { target }) => {
  const chart = target instanceof Element && target.closest(".outcome");
  if (chart && location.href === opened && !scrollY) chart.scrollIntoView();
};
if (isFirstVisit && !isEmbedded) addEventListener("painted", showChart, { once: true });
