/** Making a rematch, and answering the offer of one. */

/** @import { Table } from "../core/types.js" */

import { get, write } from "../core/api.js";
import { commandWithNonce } from "../core/evidence.js";
import { navigate } from "../core/router.js";
import { isMe, mySeats } from "../core/seats.js";

/** Gives the seats of a hot-seat rematch the names that they had before.
 * @param {Table} table @param {Table} next */
function keepNames(table, next) {
  const [before, now] = [mySeats(table), mySeats(next)];
  const seat_names = next.players.map(
    (_, seat) => table.seat_names?.[before[now.indexOf(seat)]] ?? null,
  );
  return write("PUT", `/tables/${next.table_id}/notes`, { body: { seat_names } });
}

/** Makes or joins the rematch of a table that has ended, and goes to it. @param {Table} table */
export async function rematch(table) {
  /** @type {Table | "" | null | undefined} */
  const made = table.rematch && (await get(`/tables/${table.rematch}`));
  // Only a player who makes or joins the rematch sends a nonce for its seed.
  const needsSeat =
    !made || (made.status === "open" && mySeats(table).length && !mySeats(made).length);
  const next = needsSeat ? await commandWithNonce(`/tables/${table.table_id}/rematch`) : made;
  if (needsSeat && mySeats(next).length > 1) await keepNames(table, next);
  navigate(`/tables/${next.table_id}`);
}

/** Takes every seat that a rematch keeps for the viewer. @param {Table} next */
export async function takeKeptSeats({ table_id, kept_for }) {
  for (const _ of kept_for.filter(isMe)) {
    await commandWithNonce(`/tables/${table_id}/join`, {}, table_id);
  }
}
