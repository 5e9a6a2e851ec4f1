/** The page's own texts, and dates and lengths of time in the reader's language. */

import { local } from "./root.js";
import { recall, remember, Store } from "./store.js";
import { fill } from "./template.js";

export const LANGUAGES = { en: "English", it: "Italiano" };

export const language = new Store("en");
/** @type {Record<string, string>} */
export let pageTexts = {};

/** @param {string} code */
async function load(code) {
  setLanguage(code, await (await fetch(local(`/static/texts/${code}.json`))).json());
}

/** @param {string} code @param {Record<string, string>} texts */
export function setLanguage(code, texts) {
  pageTexts = texts;
  document.documentElement.lang = code;
  language.set(code);
}

export function loadLanguage() {
  const wishes = [recall("language"), ...navigator.languages.map((tag) => tag.slice(0, 2))];
  return load(wishes.find((code) => code in LANGUAGES) ?? "en");
}

/** @param {string} code */
export function chooseLanguage(code) {
  remember("language", code);
  return load(code);
}

/** @param {string} key @param {Record<string, any>} [data] */
export const t = (key, data = {}) => fill(pageTexts[key] ?? key, data, pageTexts, []);

/** @type {[Intl.RelativeTimeFormatUnit, number][]} */
const UNITS = [
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
];

/** Formats a duration, such as "5 minutes", in the largest unit that gives a whole number.
 * @param {number} seconds */
export function duration(seconds, unitDisplay = /** @type {"long" | "narrow"} */ ("long")) {
  const [unit, size] = UNITS.find(([, size]) => seconds % size === 0) ?? ["second", 1];
  return (seconds / size).toLocaleString(language.value, { style: "unit", unit, unitDisplay });
}

/** Formats a length of time, rounded down to the largest unit of which it has at least two.
 * @param {number} milliseconds */
export function roughly(milliseconds) {
  const seconds = Math.max(0, milliseconds / 1000);
  const [unit, size] = UNITS.find(([, size]) => seconds >= 2 * size) ?? ["second", 1];
  const style = /** @type {const} */ ({ style: "unit", unit, unitDisplay: "long" });
  return Math.floor(seconds / size).toLocaleString(language.value, style);
}

/** Formats a time in the next weeks, such as "Sat, Dec 26, 4:30 PM". @param {number} at */
export const dayAndTime = (at) =>
  new Date(at).toLocaleString(language.value, {
    weekday: "short",
    day: "numeric",
    month: "short",
    hour: "numeric",
    minute: "2-digit",
  });

/** Formats a past time, such as "3 hours ago". @param {number} at */
export function ago(at) {
  const seconds = (Date.now() - at) / 1000;
  const [unit, size] = UNITS.find(([, size]) => seconds >= size) ?? ["second", Infinity];
  const format = new Intl.RelativeTimeFormat(language.value, { numeric: "auto" });
  return format.format(-Math.floor(seconds / size), unit);
}

/** @param {number} value */
export const number = (value, maximumFractionDigits = 0) =>
  value.toLocaleString(language.value, { maximumFractionDigits });

/** Joins words into a list, such as "Ada, Bo and Cy". @param {string[]} words */
export const together = (words) => new Intl.ListFormat(language.value).format(words);
