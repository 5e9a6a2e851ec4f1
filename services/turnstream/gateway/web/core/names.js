/** Telling apart players whose names read alike. */

import LOOK_ALIKES from "../vendor/look-alikes.js";
import { t } from "./language.js";

const PROTOTYPES = new Map(
  Object.entries(LOOK_ALIKES).flatMap(([prototype, alike]) =>
    [...alike].map((char) => /** @type {const} */ ([char, prototype])),
  ),
);
/** Besides what Unicode calls ignorable, these are the characters that fonts draw as a space. */
const UNSEEN = /[\p{DI}\s\u2800\ufffc\u{1d159}\u{13441}\u{13442}]/gu;
const ACCENTS = /[\u0300-\u036f]/g;
const SHORTEST_TAG = 4;

/** @param {string} text */
const asPrototypes = (text) => Array.from(text, (char) => PROTOTYPES.get(char) ?? char).join("");

/** Names that read alike have the same likeness. It is the skeleton of UTS #39, without case,
 * accents or spaces.
 * @param {string} name */
export function likeness(name) {
  const plain = asPrototypes(name.normalize("NFD")).normalize("NFKD").replace(UNSEEN, "");
  return asPrototypes(asPrototypes(plain).toLowerCase()).toLowerCase().replace(ACCENTS, "");
}

/** A name as it is shown. An older release may have stored one that shows nothing.
 * @param {string | null | undefined} name null for an erased player */
export function legible(name) {
  if (name === null || name === undefined) return t("seat.erased");
  return /[^\p{C}\p{M}]/u.test(name.replace(UNSEEN, "")) ? name : t("name.blank");
}

/** Adds a tag to each name that reads like another, until no two do.
 * @param {string[]} names @param {(place: number) => string} tagOf a different text for each place */
export function tagAlike(names, tagOf) {
  const tagged = new Set();
  while (true) {
    // The tag is in brackets, because a score or a count often follows a name.
    const shown = names.map((name, at) => (tagged.has(at) ? `${name} (${tagOf(at)})` : name));
    const likenesses = shown.map(likeness);
    const first = new Map(likenesses.map((one, at) => /** @type {const} */ ([one, at])).reverse());
    const last = new Map(likenesses.map((one, at) => [one, at]));
    const before = tagged.size;
    // A second round catches someone who has made another player's tag part of their own name.
    for (const [at, one] of likenesses.entries()) {
      if (first.get(one) !== last.get(one)) tagged.add(at);
    }
    if (tagged.size === before) return shown;
  }
}

/** As much of the start of a player's id as tells it from the others.
 * @param {string} id @param {string[]} ids */
export function idTag(id, ids = []) {
  let end = 1 + SHORTEST_TAG;
  while (ids.some((other) => other !== id && other.startsWith(id.slice(0, end)))) end++;
  return `#${id.slice(1, end)}`;
}

/** What to call each of some players who are shown together. No two are called alike.
 * @param {{player_id: string, name?: string | null}[]} people a player may come more than once
 * @returns {(playerId: string | null | undefined) => string} */
export function tellApart(people) {
  const byId = new Map(people.map(({ player_id, name }) => [player_id, legible(name)]));
  const ids = [...byId.keys()];
  const shown = tagAlike([...byId.values()], (at) => idTag(ids[at], ids));
  const called = new Map(ids.map((id, at) => [id, shown[at]]));
  return (playerId) => called.get(playerId ?? "") ?? t("seat.erased");
}

/** Names by id, as `tellApart` takes them. @param {Record<string, string>} names */
export const peopleIn = (names) =>
  Object.entries(names).map(([player_id, name]) => ({ player_id, name }));
