// A chart with its headline and source, as the page, an embedding site and an MCP client all show it.
import { h, render } from "../frame/dom.js";
import { t } from "../texts/index.js";
import { fitted } from "./fitting.js";
import { addTooltip } from "./tooltip.js";
import { embed } from "./vega.js";

const darkness = matchMedia("(prefers-color-scheme: dark)");
/** @type {Map<Element, { spec: Spec, look?: string, view?: VegaView }>} */
const plots = new Map();
const sizes = new ResizeObserver(() => requestAnimationFrame(paintAll));

function isDark() {
  const { theme } = document.documentElement.dataset;
  return theme ? theme === "dark" : darkness.matches;
}

/** @param {HTMLElement} element */
async function paint(element) {
  const plot = plots.get(element);
  const look = `${element.clientWidth} ${isDark()}`;
  if (!plot || plot.look === look || !element.clientWidth) return;
  plot.look = look;
  const canvas = Object.assign(document.createElement("div"), { ariaHidden: "true" });
  try {
    const view = await embed(canvas, fitted(plot.spec, element.clientWidth, isDark()));
    if (plots.get(element) !== plot || plot.look !== look) return view.finalize();
    plot.view?.finalize();
    plot.view = view;
    element.replaceChildren(canvas);
    addTooltip(element, view, plot.spec.usermeta.tooltip);
    element.dispatchEvent(new Event("painted", { bubbles: true }));
  } catch (error) {
    console.error(error);
    const again = h("button", { onclick: () => paint(element) }, t("retry"));
    plot.look = undefined;
    render(element, h("p", { class: "notice error", role: "alert" }, t("notDrawn"), " ", again));
  }
}

export function paintAll() {
  for (const [element, plot] of plots) {
    if (element instanceof HTMLElement && element.isConnected) paint(element);
    else {
      plot.view?.finalize();
      plots.delete(element);
      sizes.unobserve(element);
    }
  }
}
darkness.addEventListener("change", paintAll);

/** @type {(spec: Spec, ...actions: import("../frame/dom.js").Content[]) => import("../frame/dom.js").Content} */
export function figure(spec, ...actions) {
  const { title, subtitle, footer } = spec.usermeta;
  const drawn = (/** @type {HTMLElement} */ element) => {
    const before = plots.get(element);
    if (before?.spec === spec) return;
    plots.set(element, { spec, view: before?.view });
    sizes.observe(element);
    paintAll();
  };
  const label = `${title}. ${t("chartKeys")}`;
  return h(
    "figure",
    { class: "figure" },
    h("figcaption", {}, h("h2", {}, title), subtitle && h("p", {}, subtitle)),
    h("div", { class: "plot", role: "application", tabindex: 0, "aria-label": label, foreign: true, drawn }),
    h(
      "div",
      { class: "source" },
      footer.map((line) => h("p", {}, line)),
    ),
    h("div", { class: "bar" }, actions),
  );
}
