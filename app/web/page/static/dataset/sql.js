// The SQL editor.
import { answer } from "../frame/answers.js";
import { button } from "../frame/controls.js";
import { h } from "../frame/dom.js";
import { awaited } from "../frame/notices.js";
import { change, current, remember } from "../frame/route.js";
import { t } from "../texts/index.js";
import { drawingForm, drawingOf } from "./drawing.js";
import { outcome } from "./outcome.js";
import { drawingInAddress, refOf, tablesOf } from "./state.js";
import { addTableButton, tableList } from "./tables.js";

/**
 * @import { Content } from "../frame/dom.js"
 * @import { State } from "../frame/route.js"
 */

const TYPING_PAUSE_MS = 500;
const CONTEXT_CHARS = 120;
let typing = 0;

const editor = () => /** @type {HTMLTextAreaElement | null} */ (document.getElementById("sql"));

/** What is typed and not yet run is in the address too. */
function keepDraft() {
  clearTimeout(typing);
  const text = editor()?.value;
  if (text !== undefined) remember({ draft: text !== current().sql && text });
}

/** @type {(sql: string, before: string) => void} */
function run(sql, before) {
  clearTimeout(typing);
  change({ sql, draft: "", ...(sql !== before && { title: "", subtitle: "" }) });
}

/** @param {string} text */
function insert(text) {
  const box = editor();
  box?.setRangeText(text, box.selectionStart, box.selectionEnd, "end");
  box?.focus();
  keepDraft();
}

/** @param {Mistake} found */
function mistakeView({ mistake, parts: [before, wrong, after], corrected }) {
  const select = () => {
    editor()?.focus();
    editor()?.setSelectionRange(before.length, before.length + wrong.length);
  };
  return h(
    "div",
    { class: "notice error", role: "alert" },
    h("p", {}, mistake),
    h("pre", {}, before.slice(-CONTEXT_CHARS), h("mark", {}, wrong), after.slice(0, CONTEXT_CHARS)),
    h(
      "div",
      { class: "bar" },
      corrected && button(t("correctAndRun"), () => run(corrected, "")),
      button(t("goToMistake"), select),
    ),
  );
}

/** @type {(state: State, sql: string) => Content} */
function workspace(state, sql) {
  const query = { sql, tables: tablesOf(state) };
  const result = answer("result", query, "written");
  const submit = () => {
    const text = editor()?.value.trim() ?? sql;
    if (text === sql) result.retry();
    run(text, sql);
  };
  const box = {
    id: "sql",
    value: state.draft ?? sql,
    rows: Math.min(16, Math.max(3, sql.split("\n").length + 1)),
    spellcheck: "false",
    autocapitalize: "off",
    "aria-label": "SQL",
    onchange: keepDraft,
    oninput: () => {
      clearTimeout(typing);
      typing = setTimeout(keepDraft, TYPING_PAUSE_MS);
    },
    onkeydown: (/** @type {KeyboardEvent} */ event) =>
      event.key === "Enter" && (event.ctrlKey || event.metaKey) && submit(),
  };
  /** @param {Answers["result"]} found */
  const view = (found) => {
    if ("mistake" in found) return mistakeView(found);
    // Until the new rows are there, the old ones say nothing of how to draw them.
    const drawing = result.value ? drawingOf(state, found) : null;
    const whole = /** @type {State} */ ({ ...state, sql, ...drawingInAddress(drawing) });
    return outcome(whole, query, found, drawing, { controls: drawingForm(found, drawing) });
  };
  return [
    h("p", { class: "muted" }, t("sqlHint")),
    h("textarea", box),
    h("p", { class: "bar" }, button(t("run"), submit, { class: "primary" }), addTableButton()),
    h("div", {}, tableList(state, insert)),
    awaited(result, view),
  ];
}

/** @param {State} state */
export function sqlPanel(state) {
  const starter = !state.sql && answer("schema", { ref: refOf(state) });
  if (starter && !starter.latest) return awaited(starter, () => null);
  return workspace(state, (starter ? starter.latest?.starter_sql : state.sql) ?? "");
}
