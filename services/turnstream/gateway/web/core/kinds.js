/** What differs between the kinds of game: teams, co-operative and solo games, and blanks. */

/** @import { Ruleset, Standing, Table, View } from "./types.js" */

import { t } from "./language.js";

/** Whether the viewer has a move to make, listed or to be filled in. @param {View} view */
export const hasMove = (view) => view.legal.length > 0 || Boolean(view.blanks?.length);

/** The seats of each team. @param {Table} table */
export const teamsAt = (table) => table.kind?.teams ?? [];

/** The seats that win and lose together, side by side. @param {Table} table */
export function sidesAt(table) {
  const seats = table.players.map((_, seat) => seat);
  if (table.kind?.cooperative) return [seats];
  return teamsAt(table).length ? teamsAt(table) : seats.map((seat) => [seat]);
}

/** @param {Table} table @param {number} seat */
export const sideOf = (table, seat) => sidesAt(table).find((side) => side.includes(seat)) ?? [];

/** @param {Table} table @param {number} seat */
export const teamName = (table, seat) =>
  t("kind.team", { n: 1 + teamsAt(table).findIndex((team) => team.includes(seat)) });

/** A solo game that is played for its score alone is neither won nor lost.
 * @param {Table} table @param {Standing} standing */
export const isWin = (table, { rank, won }) => rank === 1 && (won ?? table.seats > 1);

/** A place such as "2nd", or where there are no rivals "Won" or "Lost".
 * @param {Table} table @param {Standing} standing */
export function placeInWords(table, standing) {
  if (sidesAt(table).length > 1) return t("rank", standing);
  if (typeof standing.won !== "boolean") return t("kind.solo");
  return t(isWin(table, standing) ? "result.won" : "result.lost");
}

/** @param {Table} table */
export const tableKindInWords = ({ kind, seats }) =>
  [
    seats === 1 ? t("kind.solo") : kind?.cooperative && t("kind.cooperative"),
    kind?.teams?.length && t("kind.teams"),
    kind?.lowest_wins && t("kind.lowest_wins"),
  ].filter(Boolean);

/** @param {Ruleset} info */
export const gameKindInWords = (info) =>
  [
    info.cooperative && info.max_seats > 1 && t("kind.cooperative"),
    info.min_seats === 1 && t("kind.solo"),
    info.seats_with_teams?.length && t("kind.teams"),
  ].filter(Boolean);

/** The words on the button that starts a game at once. @param {Ruleset} info */
export function quickGameInWords(info) {
  if (info.max_seats === 1) return t("lobby.quick.solo");
  return t(info.cooperative ? "lobby.quick.cooperative" : "lobby.quick");
}
