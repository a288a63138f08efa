// /embed: only the chart of an address, for a frame on another site.
import { figure } from "../figure/figure.js";
import { answer } from "../frame/answers.js";
import { externalLink } from "../frame/controls.js";
import { h } from "../frame/dom.js";
import { awaited, warnings } from "../frame/notices.js";
import { address } from "../frame/route.js";
import { t } from "../texts/index.js";
import { askedDrawing } from "./ask.js";
import { drawingOf } from "./drawing.js";
import { chartOf } from "./outcome.js";
import { askingOf, tablesOf } from "./state.js";

/** @param {import("../frame/route.js").State} state */
export function embeddedView(state) {
  const source = externalLink(location.origin + address(state), t("exploreData"));
  /** @type {(query: import("./outcome.js").Query, drawing: Drawing | null, said: Said[]) => import("../frame/dom.js").Content} */
  const drawn = (query, drawing, said) =>
    drawing
      ? awaited(
          chartOf(query, drawing),
          (chart) => [figure(chart.spec, source), warnings([...said, ...chart.said])],
          source,
        )
      : h("p", { class: "notice" }, t("notDrawn"), " ", source);
  if (state.tab !== "analysis") {
    return awaited(
      answer("ask", askingOf(state)),
      (asked) => drawn({ sql: asked.sql, tables: asked.tables }, askedDrawing(state, asked), asked.said),
      source,
    );
  }
  const query = { sql: state.sql ?? "", tables: tablesOf(state) };
  return awaited(
    answer("result", query),
    (result) => drawn(query, "mistake" in result ? null : drawingOf(state, result), []),
    source,
  );
}
