/** @import { Table } from "./types.js" */

import { t } from "./language.js";
import { legible, peopleIn, tagAlike, tellApart } from "./names.js";
import { me } from "./session.js";

/** What each seat is called. No two are called alike. @param {Table} table */
export function seatNames(table) {
  const { players, names, seat_names } = table;
  const own = mySeats(table);
  const called = players.map((who, seat) => {
    const n = seat + 1;
    if (!who.player_id) return who.bot ? t("seat.bot", { n }) : t("seat.numbered", { n });
    const given = own.length > 1 && own.includes(seat) && seat_names?.[seat];
    if (given) return given;
    // A table that was read from a log file has no names, so its players are numbered.
    return names ? legible(names[seat]) : t("seat.player", { n });
  });
  return tagAlike(called, (seat) => String(seat + 1));
}

/** Those who were taken off a seat after the start, in the order of their going.
 * @param {Table} table */
export const replacedPlayers = (table) =>
  table.former_players.filter(({ state }) => state !== "waiting");

/** What each seat was called at a version of the game. The entry that removes a player still has
 * their name.
 * @param {Table} table @param {number} version */
export function seatNamesAt(table, version) {
  const players = [...table.players];
  const names = table.names && [...table.names];
  for (const { seat, player_id, bot, version: until } of replacedPlayers(table).reverse()) {
    if (until < version) break;
    players[seat] = { ...players[seat], player_id, bot };
    if (names) names[seat] = table.names_by_id?.[player_id ?? ""] ?? null;
  }
  return seatNames({ ...table, players, names });
}

/** The name of anyone whom a table mentions. @param {Table} table @param {string | null} playerId */
export const nameOf = (table, playerId) => namesAt(table)(playerId);

/** What to call those whom a table mentions, and others who are shown with them.
 * @param {Table | undefined} table @param {{player_id: string, name: string | null}[]} others */
export const namesAt = (table, others = []) =>
  tellApart([...peopleIn(table?.names_by_id ?? {}), ...others]);

/** The names of the other people who sit at a table. @param {Table} table */
export const opponentsAt = (table) =>
  [...new Set(table.players.map((who) => who.player_id))].flatMap((id) =>
    id && !isMe(id) ? [nameOf(table, id)] : [],
  );

/** @param {string | null | undefined} playerId */
export const isMe = (playerId) => Boolean(playerId) && playerId === me.value?.player_id;

/** @param {Table} table */
export const mySeats = ({ players }) =>
  players.flatMap((who, seat) => (isMe(who.player_id) ? [seat] : []));

/** @param {Table} table */
export const emptySeats = ({ players }) =>
  players.flatMap((who, seat) => (who.player_id || who.bot ? [] : [seat]));

/** Whether the viewer has a seat that they have not resigned. @param {Table} table */
export const stillPlays = (table) => mySeats(table).some((seat) => !table.players[seat].resigned);

/** T2: whether the viewer was taken off this table. @param {Table} table */
export const wasRemoved = (table) => table.former_players.some((one) => isMe(one.player_id));

/** T3: whether this is a rematch that waits for the viewer's answer. @param {Table} table */
export const isOfferedToMe = (table) => table.status === "open" && table.offered_to.some(isMe);

/** T4: whether the viewer has the powers that begin with a table's creator. @param {Table} table */
export const inCharge = (table) => isMe(table.in_charge);

/** @param {Table} table */
export const organises = (table) => inCharge(table) && !mySeats(table).length;

/** The question on one of these topics that still waits for answers.
 * @param {Table} table @param {...string} topics */
export const openQuestion = (table, ...topics) =>
  table.questions.find(({ about, declined_at }) => topics.includes(about) && !declined_at);

/** When the first of the viewer's running clocks runs out, if one runs. @param {Table} table */
export function myDeadline(table) {
  const running = mySeats(table).flatMap((seat) => table.deadlines?.[seat] ?? []);
  return running.length ? Math.min(...running) : null;
}
