// The address holds the whole view, so that every view can be shared.
import { h } from "./dom.js";
import { redraw } from "./redraw.js";

/**
 * @import { Attributes, Content } from "./dom.js"
 * @typedef {Record<string, string | undefined>} State
 * @typedef {Record<string, unknown>} Changes An empty value takes its name out of the address.
 */

/** @type {number | null} Where the reader was on a page that they come back to, until it has loaded. */
let scrollWanted = history.state?.scroll ?? null;
export const isFirstVisit = scrollWanted === null;

/** @returns {State} */
export const current = () => Object.fromEntries(new URLSearchParams(location.search));

/** @type {(state: Changes, path?: string) => string} */
export function address(state, path = "/") {
  const pairs = Object.entries({ lang: current().lang, ...state })
    .map(([name, value]) => [name, value && typeof value === "object" ? JSON.stringify(value) : String(value || "")])
    .filter(([, text]) => text && text !== "{}");
  return pairs.length ? `${path}?${new URLSearchParams(pairs)}` : path;
}

/**
 * An object that the address holds. What is wrong inside it is for the server to say.
 * @template {object} T
 * @param {string | undefined} text
 * @returns {T | null}
 */
export function parsed(text) {
  try {
    const value = JSON.parse(text ?? "");
    return typeof value === "object" ? value : null;
  } catch {
    return null;
  }
}

/** @param {string | undefined} text */
export const wholeNumber = (text) => (/^\d{1,9}$/.test(text ?? "") ? Number(text) : 0);

const noteScroll = () => history.replaceState({ scroll: scrollWanted ?? scrollY }, "");

/** @param {Changes} state */
function push(state) {
  noteScroll();
  scrollWanted = null;
  if (address(state) !== location.pathname + location.search) history.pushState(null, "", address(state));
  redraw();
}

/** Another screen. @param {Changes} state */
export function visit(state) {
  push(state);
  scrollTo(0, 0);
}

/** A step on this screen, which Back undoes. @param {Changes} changes */
export const change = (changes) => push({ ...current(), ...changes });

/** A change too small for a step of its own. @param {Changes} changes */
export function remember(changes) {
  history.replaceState(history.state, "", address({ ...current(), ...changes }));
  redraw();
}

/** @type {(href: string, follow: () => void, attributes: Attributes, children: Content) => Content} */
function anchor(href, follow, attributes, children) {
  /** @param {MouseEvent} event */
  const onclick = (event) => {
    if (event.metaKey || event.ctrlKey || event.shiftKey) return;
    event.preventDefault();
    follow();
  };
  return h("a", { href, onclick, ...attributes }, children);
}

/** @type {(state: Changes, attributes: Attributes, ...children: Content[]) => Content} */
export const link = (state, attributes, ...children) =>
  anchor(address(state), () => visit(state), attributes, children);

/** @type {(changes: Changes, attributes: Attributes, ...children: Content[]) => Content} */
export const changeLink = (changes, attributes, ...children) =>
  anchor(address({ ...current(), ...changes }), () => change(changes), attributes, children);

/** @param {boolean} isComplete */
export function restoreScroll(isComplete) {
  if (scrollWanted !== null) scrollTo(0, scrollWanted);
  if (isComplete) scrollWanted = null;
}

history.scrollRestoration = "manual";
addEventListener("scrollend", noteScroll);
addEventListener("pagehide", noteScroll);
addEventListener("popstate", () => {
  scrollWanted = history.state?.scroll ?? 0;
  redraw();
});
