/** What a player is told when something has gone wrong. */

import { ApiError } from "./api.js";
import { language, pageTexts, t } from "./language.js";

/** The refusals whose reason, which the server gives in English, helps a player to put it right. */
const WITH_REASON = new Set(["bad_option", "bad_input", "illegal_move", "webhook_not_allowed"]);

/** A reason that a library wrote for programmers quotes code, or names a type. */
const FOR_PROGRAMMERS = /[`${}]|Expected|Error|JSON/;

const PLACE_IN_CARDS = /\brow (\d+)(?:, column ([^:\n]+))?:/g;

/** What is wrong with a card set or an option, as far as it can be said in the reader's language.
 * @param {ApiError} error */
function reasonOf({ code, message }) {
  if (!WITH_REASON.has(code) || message === code) return "";
  if (language.value === "en" && !FOR_PROGRAMMERS.test(message)) {
    return t("error.reason", { reason: message.replace(/\.$/, "") });
  }
  const places = [...message.matchAll(PLACE_IN_CARDS)].map(([, row, column]) =>
    t(column ? "error.cell" : "error.row", { row, column }),
  );
  return places.length ? t("error.places", { places: places.join("; ") }) : "";
}

/** What went wrong, as a sentence. @param {unknown} error */
export function explain(error) {
  if (!(error instanceof ApiError)) {
    console.error(error);
    return t("error.other");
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
