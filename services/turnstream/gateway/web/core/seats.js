/** @import { Table } from "./types.js" */

import { t } from "./language.js";
import { me } from "./session.js";

/** What each seat is called. No two are called the same. @param {Table} table */
export function seatNames(table) {
  const { players, names, seat_names } = table;
  const own = mySeats(table);
  const called = players.map((who, seat) => {
    const n = seat + 1;
    if (!who.player_id) return who.bot ? t("seat.bot", { n }) : t("seat.numbered", { n });
    const given = own.length > 1 && own.includes(seat) && seat_names?.[seat];
    if (given) return given;
    // A table that was read from a log file has no names, so its players are numbered.
    return names ? (names[seat] ?? t("seat.erased")) : t("seat.player", { n });
  });
  const shared = (/** @type {string} */ name) => called.indexOf(name) !== called.lastIndexOf(name);
  // The number is in brackets, because a score or a count often follows a name.
  return called.map((name, seat) => (shared(name) ? `${name} (${seat + 1})` : name));
}

/** @param {Table} table */
export const mySeats = ({ players }) =>
  players.flatMap((who, seat) => (me.value && who.player_id === me.value.player_id ? [seat] : []));

/** @param {Table} table */
export const emptySeats = ({ players }) =>
  players.flatMap((who, seat) => (who.player_id || who.bot ? [] : [seat]));

/** @param {Table} table */
export const madeByMe = (table) => table.creator === me.value?.player_id;
