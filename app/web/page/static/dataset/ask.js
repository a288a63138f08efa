// A question that is chosen, not written. The server offers only what is sound, and writes the SQL.
import { answer } from "../frame/answers.js";
import { button, input, select } from "../frame/controls.js";
import { h } from "../frame/dom.js";
import { awaited } from "../frame/notices.js";
import { change } from "../frame/route.js";
import { t, tOr } from "../texts/index.js";
import { clearButton, openSql } from "./fixes.js";
import { outcome } from "./outcome.js";
import { askingOf, NO_QUESTION } from "./state.js";

/**
 * @import { Content } from "../frame/dom.js"
 * @import { Option } from "../frame/controls.js"
 * @import { State } from "../frame/route.js"
 */

/** @type {Record<string, object | undefined>} What no longer follows once a choice has changed. */
const OUTDATED_BY = { measure: { how: "" }, by: { as: "" }, split: { as: "" } };

/** @type {(state: State, asked: Answers["ask"]) => Drawing | null} */
export const askedDrawing = (state, { drawing }) => drawing && { ...drawing, title: state.headline || drawing.title };

/** @param {Answers["ask"]} asked */
const settled = ({ choices }) => ({ measure: choices.measure.chosen, by: choices.by.chosen });

/** While its answer loads, a choice is shown as it was made, and the next one builds on it.
 * @type {(state: State, asked: Answers["ask"]) => Answers["ask"]} */
function withChoicesMade(state, asked) {
  /** @type {(choice: Answers["ask"]["choices"]["by"], wanted?: string) => typeof choice} */
  const made = (choice, wanted) =>
    wanted && choice.options.some(([value]) => value === wanted) ? { ...choice, chosen: wanted } : choice;
  const choices = Object.entries(asked.choices).map(([name, own]) => [
    name,
    made(own, state[name === "kind" ? "as" : name]),
  ]);
  const wanted = askingOf(state).question.pins;
  const pins = asked.pins.map((pin) => ({ ...pin, choice: made(pin.choice, wanted[pin.column]) }));
  return { ...asked, choices: Object.fromEntries(choices), pins };
}

/** @type {(asked: Answers["ask"], name: keyof Answers["ask"]["choices"]) => Content} */
function chooser(asked, name) {
  const { chosen, options } = asked.choices[name];
  const isOptional = name === "split" || name === "per";
  /** @type {Option[]} */
  const listed = options.map(([value, label, group]) => [
    value,
    label || tOr(`${name}.${value}`, value),
    tOr(`group.${group}`, ""),
  ]);
  if (isOptional) listed.unshift(["", t(`${name}.none`)]);
  // The way in which rows are taken together is shown even where there is only one.
  const isWorthShowing =
    listed.length > 1 ||
    name === "measure" ||
    name === "by" ||
    (name === "how" && !["count", "value"].includes(chosen));
  /** @param {string} value */
  const choose = (value) =>
    change({
      ...settled(asked),
      ...OUTDATED_BY[name],
      ...(name === "kind" ? { as: value } : { [name]: value, headline: "" }),
    });
  return isWorthShowing && select(`ask-${name}`, t(`ask.${name}`), listed, chosen, choose);
}

/** @type {(state: State, asked: Answers["ask"]) => Content} */
function questionForm(state, asked) {
  const { pins } = askingOf(state).question;
  const pinned = asked.pins.map(({ column, label, choice }, at) =>
    select(`pin-${at}`, label, choice.options, choice.chosen, (value) =>
      change({ pins: { ...pins, [column]: value }, headline: "" }),
    ),
  );
  const headline = { value: state.headline, placeholder: asked.drawing?.title, maxlength: 200 };
  return h(
    "div",
    { class: "question", role: "group", "aria-label": t("ask.question") },
    /** @type {const} */ (["measure", "how", "by", "split", "per"]).map((name) => chooser(asked, name)),
    pinned,
    chooser(asked, "kind"),
    asked.drawing && input("headline", t("chart.title"), headline, (text) => change({ headline: text })),
    button(t("editSql"), () => openSql(asked.sql, asked.tables, askedDrawing(state, asked)), { id: "edit-sql" }),
  );
}

/** @param {State} state */
export function askPanel(state) {
  const question = answer("ask", askingOf(state), "question");
  const waysOn = [button(t("askAnew"), () => change(NO_QUESTION)), clearButton(state)];
  /** @param {Answers["ask"]} asked */
  const answered = (asked) => {
    const query = { sql: asked.sql, tables: asked.tables };
    const whole = { ...state, ...settled(asked), how: asked.choices.how.chosen, as: asked.choices.kind.chosen };
    /** @param {Answers["result"]} result */
    const view = (result) =>
      "mistake" in result
        ? h("p", { class: "notice error" }, result.mistake)
        : outcome(whole, query, result, askedDrawing(state, asked), { said: asked.said });
    return awaited(answer("result", query, "asked"), view, waysOn);
  };
  if (!question.latest) return awaited(question, answered, waysOn);
  return h(
    "div",
    { class: "beside" },
    questionForm(state, withChoicesMade(state, question.latest)),
    h("div", {}, awaited(question, answered, waysOn)),
  );
}
