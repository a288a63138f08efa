// A chart's values on hover, on tap, and by the arrow keys.
import { h, render } from "../frame/dom.js";
import { moment, number, rounded } from "../texts/formats.js";
import { t } from "../texts/index.js";

/** @typedef {{ datum: Record<string, Cell>, x: number, y: number, shape?: Element, isBar?: boolean }} Spot */

const DATA_MARK = "values";
const POINTED = ["line", "area", "symbol"];
const REACH_PX = 60;
// A point that is nearer than this counts before the shape that it lies on.
const UNDER_PX = 6;
/** @type {Record<string, number | undefined>} */
const STEPS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1, Home: -Infinity, End: Infinity };

/** @type {(mark: SceneMark, left: number, top: number) => Spot[]} */
function spotsOf(mark, left, top) {
  return mark.items.flatMap(({ x = 0, y = 0, items = [], datum, bounds, _svg }) => {
    if (mark.marktype === "group") return items.flatMap((inner) => spotsOf(inner, left + x, top + y));
    if (!datum || !mark.name?.startsWith(DATA_MARK)) return [];
    if (POINTED.includes(mark.marktype)) return [{ datum, x: left + x, y: top + y }];
    return [
      {
        datum,
        x: left + (bounds.x1 + bounds.x2) / 2,
        y: top + (bounds.y1 + bounds.y2) / 2,
        shape: _svg,
        isBar: mark.marktype === "rect",
      },
    ];
  });
}

/** @type {(value: Cell | undefined, form: TooltipLine["form"]) => string} */
function valueText(value, form) {
  if (value == null) return t("noValue");
  if (form === "text" || typeof value === "boolean") return String(value);
  if (form === "number") return rounded(Number(value));
  return form === "share" ? number(Number(value), { style: "percent", maximumFractionDigits: 1 }) : moment(value, form);
}

/** @type {(datum: Spot["datum"], line: TooltipLine) => import("../frame/dom.js").Content} */
function told(datum, { field, end, label, form }) {
  const value = valueText(datum[field], form);
  const text = end ? t("upTo", value, valueText(datum[end], form)) : value;
  return h("p", {}, h("span", {}, `${label}: `), h("strong", {}, text));
}

/** @type {(plot: HTMLElement, view: VegaView, lines: TooltipLine[]) => void} */
export function addTooltip(plot, view, lines) {
  // A line with dots has each value twice.
  const spots = [
    ...new Map(spotsOf(view.scenegraph().root, 0, 0).map((spot) => [spot.shape ?? spot.datum, spot])).values(),
  ];
  const tip = Object.assign(document.createElement("div"), { className: "tip", role: "status" });
  const ring = Object.assign(document.createElement("div"), { className: "ring", hidden: true });
  plot.append(ring, tip);
  let at = -1;

  function origin() {
    const { e = 0, f = 0 } = plot.querySelector("g")?.getScreenCTM() ?? {};
    return { left: e, top: f };
  }

  /** @param {number} index */
  function show(index) {
    spots[at]?.shape?.classList.remove("lit");
    at = index;
    const spot = spots[at];
    render(tip, spot && lines.map((line) => told(spot.datum, line)));
    ring.hidden = !spot || Boolean(spot.shape);
    if (!spot) return;
    spot.shape?.classList.add("lit");
    const frame = plot.getBoundingClientRect();
    const [x, y] = [origin().left - frame.left + spot.x, origin().top - frame.top + spot.y];
    Object.assign(ring.style, { left: `${x}px`, top: `${y}px` });
    const left = Math.max(0, Math.min(x - tip.offsetWidth / 2, frame.width - tip.offsetWidth));
    const top = y > tip.offsetHeight + 14 ? y - tip.offsetHeight - 14 : y + 16;
    Object.assign(tip.style, { left: `${left}px`, top: `${top}px` });
  }

  /** The shape under the pointer, or else the nearest point. @param {PointerEvent} event */
  function point({ clientX, clientY }) {
    const under = document.elementsFromPoint(clientX, clientY);
    const { left, top } = origin();
    /** @param {Spot} spot */
    const distance = ({ x, y, shape, isBar }) => {
      if (!shape) return Math.hypot(left + x - clientX, top + y - clientY);
      if (under.includes(shape)) return UNDER_PX;
      if (!isBar) return Infinity;
      // A short bar is too small for a finger.
      const box = shape.getBoundingClientRect();
      const [beside, above] = [
        Math.max(box.left - clientX, clientX - box.right, 0),
        Math.max(box.top - clientY, clientY - box.bottom, 0),
      ];
      return beside && above ? Infinity : UNDER_PX + beside + above;
    };
    let [best, least] = [-1, REACH_PX];
    spots.forEach((spot, index) => {
      const away = distance(spot);
      if (away < least) [best, least] = [index, away];
    });
    show(best);
  }

  plot.onpointermove = point;
  plot.onpointerdown = point;
  plot.onpointerleave = (event) => event.pointerType === "mouse" && show(-1);
  plot.onfocus = () => plot.matches(":focus-visible") && show(Math.max(at, 0));
  plot.onblur = () => show(-1);
  plot.onkeydown = (event) => {
    const step = STEPS[event.key];
    if (event.key === "Escape") show(-1);
    if (!step) return;
    event.preventDefault();
    show(Math.max(0, Math.min(at + step, spots.length - 1)));
  };
}
