// Calls to the server. A view asks for an answer each time it is drawn, and is drawn again when that arrives.
import { language } from "../texts/index.js";
import { redraw } from "./redraw.js";

const PASSING = ["offline", "upstream", "timeout", "rate_limit"];
const DEAD_LINKS = ["link-dead", "link-invalid", "link-not-http"];
const MOST_KEPT = 40;
const KEPT_MS = 10 * 60_000;

export class Failure extends Error {
  /** @param {string} kind */
  constructor(kind, message = "", code = "") {
    super(message);
    this.kind = kind;
    this.code = code;
  }

  get isDeadLink() {
    return DEAD_LINKS.includes(this.code);
  }

  get mayPass() {
    return PASSING.includes(this.kind) && !this.isDeadLink;
  }
}

/** @param {unknown} error */
export const asFailure = (error) => (error instanceof Failure ? error : new Failure("offline"));

/**
 * Asks until the load is done, reporting its progress.
 * @template {keyof Answers} Name
 * @param {Name} name
 * @param {object} parameters
 * @param {(progress: string) => void} onProgress
 * @param {AbortSignal} [signal]
 * @returns {Promise<Answers[Name]>}
 */
export async function call(name, parameters, onProgress, signal) {
  const request = {
    method: "POST",
    headers: { "accept-language": language() },
    body: JSON.stringify(parameters),
    signal,
  };
  for (;;) {
    const response = await fetch(`/api/${name}`, request);
    const body = await response.json();
    if (!response.ok) throw new Failure(body.error, body.message, body.code);
    if (response.status !== 202) return body;
    onProgress(body.loading);
  }
}

/**
 * @template T
 * @typedef {object} Answer
 * @property {T} [value]
 * @property {T} [latest] The value, or until that arrives the one before it on the same subject.
 * @property {Failure} [failure]
 * @property {string} progress
 * @property {() => void} retry
 */

/** @type {Map<string, Answer<unknown> & { control: AbortController, asked: number }>} */
const kept = new Map();
/** @type {Map<string, unknown>} */
const latest = new Map();
const wanted = new Set();

/** @type {(key: string, name: keyof Answers, parameters: object) => Answer<unknown>} */
function start(key, name, parameters) {
  const retry = () => {
    kept.delete(key);
    redraw();
  };
  const entry = { progress: "", retry, control: new AbortController(), asked: Date.now() };
  /** @param {Partial<Answer<unknown>>} news */
  const tell = (news) => {
    Object.assign(entry, news);
    redraw();
  };
  kept.set(key, entry);
  call(name, parameters, (progress) => tell({ progress }), entry.control.signal).then(
    (value) => tell({ value }),
    (error) => tell({ failure: asFailure(error) }),
  );
  return entry;
}

/**
 * @template {keyof Answers} Name
 * @param {Name} name
 * @param {object} parameters
 * @param {unknown} [subject] Answers on one subject stand in for each other while the next is loading.
 */
export function answer(name, parameters, subject = parameters) {
  const key = JSON.stringify([name, parameters, language()]);
  const slot = JSON.stringify([name, subject]);
  const entry = kept.get(key) ?? start(key, name, parameters);
  wanted.add(key).add(slot);
  if (entry.value) latest.set(slot, entry.value);
  return /** @type {Answer<Answers[Name]>} */ ({ ...entry, latest: latest.get(slot) });
}

/** After a drawing: gives up what it no longer asked for, and tells whether all that it did ask for is there. */
export function settle() {
  for (const slot of latest.keys()) if (!wanted.has(slot)) latest.delete(slot);
  for (const [key, entry] of kept) {
    const isWorthKeeping = entry.value && kept.size <= MOST_KEPT && Date.now() - entry.asked < KEPT_MS;
    if (wanted.has(key) || isWorthKeeping) continue;
    entry.control.abort();
    kept.delete(key);
  }
  wanted.clear();
  return [...kept.values()].every((entry) => entry.value || entry.failure);
}
