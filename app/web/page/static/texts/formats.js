// Numbers and dates as the reader writes them.
import { language, t } from "./index.js";

const locale = () => (language() === "de" ? "de-DE" : "en-GB");
/** @type {Record<"month" | "date" | "timestamp", Intl.DateTimeFormatOptions>} */
const MOMENTS = {
  month: { month: "long", year: "numeric" },
  date: { dateStyle: "medium" },
  timestamp: { dateStyle: "medium", timeStyle: "medium" },
};

/** @type {(value: number, options?: Intl.NumberFormatOptions) => string} */
export const number = (value, options = { maximumSignificantDigits: 15 }) =>
  value.toLocaleString(
    locale(),
    Number.isInteger(value) && !options.style ? { useGrouping: options.useGrouping } : options,
  );

/** For what was computed, and has more digits than meaning. @param {number} value */
export const rounded = (value) =>
  number(value, Math.abs(value) < 1 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 2 });

/** Times have no zone, and are shown as they were given.
 * @type {(value: string | number, form: keyof typeof MOMENTS) => string} */
export function moment(value, form) {
  const date = new Date(
    typeof value === "string" && /[T ][\d:.]+$/.test(value) ? `${value.replace(" ", "T")}Z` : value,
  );
  return Number.isNaN(date.getTime())
    ? String(value)
    : date.toLocaleString(locale(), { timeZone: "UTC", ...MOMENTS[form] });
}

/** @type {(value: Cell, column: Heading, isComputed?: boolean) => string} */
export function cellText(value, column, isComputed = false) {
  if (value === null) return "";
  if (typeof value === "boolean") return t(value ? "yes" : "no");
  if (column.type === "date" || column.type === "timestamp") return moment(value, column.type);
  if (typeof value === "string") return value;
  // Years, keys and coordinates are no amounts.
  if (column.role !== "measure") return number(value, { useGrouping: false, maximumFractionDigits: 6 });
  return isComputed ? rounded(value) : number(value);
}

/** A value as filters hold it, which is as text. @type {(text: string, column: Heading) => string} */
export function filterText(text, column) {
  if (column.type === "boolean") return cellText(text === "true", column);
  if (column.type === "timestamp") return moment(text, "date");
  return cellText(["integer", "number"].includes(column.type) ? Number(text) : text, column);
}
