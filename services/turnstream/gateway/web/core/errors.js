/** What a player is told when something has gone wrong. */

/** @import { Api } from "./types.js" */

import { ApiError } from "./api.js";
import { language, pageTexts, t } from "./language.js";
import { fill } from "./template.js";

/** The refusals whose reason, which the server gives in English, helps a player to put it right. */
const WITH_REASON = new Set(["bad_option", "bad_input", "illegal_move", "webhook_not_allowed"]);

/** A reason that a library wrote for programmers quotes code, or names a type. */
const FOR_PROGRAMMERS = /[`${}]|Expected|Error|JSON/;

/** One fault of a card set. A game that has no text for it gives its English sentence.
 * @param {Api["CardProblem"]} fault @param {Record<string, string>} gameTexts */
function faultInWords({ code, detail, row, column, other_row, values }, gameTexts) {
  const texts = { ...gameTexts, ...pageTexts };
  const template = gameTexts[`fault.${code}`] ?? pageTexts[`fault.${code}`];
  const places = t(column ? "error.cell" : "error.row", { row, column });
  return [
    row && t("error.places", { places }),
    template
      ? fill(template, { column, ...values }, texts, [])
      : t("error.reason", { reason: detail }),
    other_row && t("error.other_row", { row: other_row }),
  ]
    .filter(Boolean)
    .join(" ");
}

/** What is wrong with an option or an entry, as far as it can be said in the reader's language.
 * @param {ApiError} error */
function reasonOf({ code, message }) {
  if (!WITH_REASON.has(code) || message === code) return "";
  const readable = language.value === "en" && !FOR_PROGRAMMERS.test(message);
  return readable ? t("error.reason", { reason: message.replace(/\.$/, "") }) : "";
}

/** What went wrong, as a sentence. @param {unknown} error */
export function explain(error) {
  if (!(error instanceof ApiError)) {
    console.error(error);
    return t("error.other");
  }
  if (error.faults.length) {
    return error.faults.map((fault) => faultInWords(fault, error.texts)).join("\n");
  }
  const key = `error.${error.code}`;
  return key in pageTexts ? `${t(key)} ${reasonOf(error)}`.trim() : t("error.other");
}

/** A fault in what the player entered, found before the server was asked. @param {string} code */
export const badEntry = (code) => new ApiError({ status: 422, code });

/** Copies a chosen file into memory. That fails if it has changed since it was chosen.
 * @param {File} file */
export async function readFile(file) {
  try {
    return new Blob([await file.arrayBuffer()]);
  } catch {
    throw badEntry("unreadable_file");
  }
}
