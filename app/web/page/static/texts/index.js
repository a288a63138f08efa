import { GERMAN } from "./de.js";
import { ENGLISH } from "./en.js";

export const language = () => (document.documentElement.lang === "de" ? "de" : "en");

/** @param {string} wanted */
export function setLanguage(wanted) {
  document.documentElement.lang = wanted.startsWith("de") ? "de" : "en";
}

/** @returns {Record<string, string | undefined>} */
const texts = () => (language() === "de" ? GERMAN : ENGLISH);

/** @type {(key: keyof typeof ENGLISH, ...values: (string | number)[]) => string} */
export const t = (key, ...values) => (texts()[key] ?? "").replaceAll("{}", () => String(values.shift()));

/** For a key that is made of what the server said. @type {(key: string, otherwise: string) => string} */
export const tOr = (key, otherwise) => texts()[key] ?? otherwise;
