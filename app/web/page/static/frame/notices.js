// What stands beside or in place of an answer: progress, failures, warnings and notes.
import { t, tOr } from "../texts/index.js";
import { button } from "./controls.js";
import { h } from "./dom.js";

/**
 * @import { Content } from "./dom.js"
 * @import { Answer, Failure } from "./answers.js"
 */

/** @param {string} progress */
export const loading = (progress) =>
  h(
    "p",
    { class: "loading", role: "status", key: "loading" },
    h("progress", { "aria-label": t("loading") }),
    `${t("loading")} ${progress}`,
  );

/** @type {(failure: Failure, retry: () => void, waysOn?: Content) => Content} */
export const failed = (failure, retry, waysOn) =>
  h(
    "div",
    { class: "notice error", role: "alert", key: "failure" },
    h("strong", {}, tOr(`error.${failure.kind}`, t("error.upstream"))),
    h("p", {}, failure.message),
    h("div", { class: "bar" }, waysOn, failure.mayPass && button(t("retry"), retry)),
  );

/**
 * While the next answer loads, the last stays, faded, so that nothing jumps and the keyboard keeps its place.
 * @template T
 * @param {Answer<T>} answer
 * @param {(value: T) => Content} view
 * @param {Content} [waysOn] Offered with a failure.
 * @returns {Content}
 */
export function awaited(answer, view, waysOn) {
  if (answer.failure) return failed(answer.failure, answer.retry, waysOn);
  return h(
    "div",
    { class: "awaited", key: "awaited", "aria-busy": String(!answer.value) },
    !answer.value && loading(answer.progress),
    answer.latest && h("div", {}, view(answer.latest)),
  );
}

/** @type {(text: string, fix?: Content) => Content} */
export const warning = (text, fix) =>
  h("div", { class: "notice warning", key: text }, h("p", {}, h("strong", {}, `${t("warning")}: `), text), fix);

/** @param {Said[]} said */
const distinct = (said) => [...new Map(said.map((one) => [one.text, one])).values()];

/** @type {(said: Said[], fix?: (one: Said) => Content) => Content} */
export const warnings = (said, fix) =>
  distinct(said).map((one) => one.weight === "warning" && warning(one.text, fix?.(one)));

/** Notes bear on what the numbers mean, and are in view. Details of the reading are folded away.
 * @type {(said: Said[], fix?: (one: Said) => Content) => Content} */
export function notes(said, fix) {
  const [open, folded] = ["note", "detail"].map((weight) =>
    distinct(said)
      .filter((one) => one.weight === weight)
      .map((one) => h("li", {}, one.text, " ", fix?.(one))),
  );
  return [
    open.length > 0 && h("ul", { class: "notes", key: "notes" }, open),
    folded.length > 0 &&
      h(
        "details",
        { class: "notes", key: "details" },
        h("summary", {}, t("notes", folded.length)),
        h("ul", {}, folded),
      ),
  ];
}
