/** Makes a table in such a way that a lost answer leaves no second one behind. */

/** @import { TableAttempt } from "../core/attempts.js" */
/** @import { Table } from "../core/types.js" */

import { ApiError, command, isRefusal, randomHex, write } from "../core/api.js";
import { makingTable } from "../core/attempts.js";
import { commandWithNonce, keepCommitment, keepNonce } from "../core/evidence.js";
import { navigate } from "../core/router.js";
import { emptySeats } from "../core/seats.js";
import { me } from "../core/session.js";

/** After this long, asking for the same table again means a new one. */
const REMEMBERED_FOR = 15 * 60_000;

/** @param {TableAttempt} attempt */
async function send({ path, wish, key, nonce }) {
  /** @type {Table} */
  const table = await write("POST", path, { body: { ...wish, nonce }, key });
  if (nonce) keepNonce(table.table_id, nonce);
  keepCommitment(table);
  return table;
}

/** Cancels the table of an attempt that the player has given up, unless someone has come to it.
 * @param {TableAttempt} attempt */
async function withdraw(attempt) {
  try {
    const { table_id, status, players, creator } = await send(attempt);
    const alone = players.every(({ player_id }) => !player_id || player_id === creator);
    if (status === "open" && alone) await command(`/tables/${table_id}/cancel`);
  } catch (error) {
    if (!isRefusal(error)) throw error;
  }
}

/** Gives the free seats to bots, and starts. @param {Table} table @param {unknown} level */
async function startWithBots(table, level) {
  const path = `/tables/${table.table_id}`;
  await Promise.all(emptySeats(table).map(() => command(`${path}/bots`, { level })));
  await commandWithNonce(`${path}/start`, {}, table.table_id);
}

/**
 * Makes a table, and goes to it.
 * @param {string} path
 * @param {Record<string, unknown>} wish the request's body
 * @param {unknown} [bots] the level of the bots with which to start at once
 * @returns {Promise<void>}
 */
export async function makeTable(path, wish, bots) {
  const as = me.value?.player_id ?? null;
  const kept = makingTable.value;
  const earlier = kept?.as === as && Date.now() - kept.at < REMEMBERED_FOR ? kept : null;
  const repeated = earlier?.path === path && JSON.stringify(earlier.wish) === JSON.stringify(wish);
  if (earlier && !repeated) await withdraw(earlier);
  // Only a creator who takes a seat adds a nonce to the table's seed.
  const nonce = wish.sit === false ? undefined : randomHex();
  const attempt = repeated ? earlier : { path, wish, key: randomHex(), nonce, as, at: Date.now() };
  makingTable.set(attempt);
  try {
    const table = await send(attempt);
    if (bots && table.status === "open") await startWithBots(table, bots);
    makingTable.set(null);
    // The player may have found the earlier table in the lobby, and be done with it.
    if (repeated && table.ended_at) return await makeTable(path, wish, bots);
    navigate(`/tables/${table.table_id}`);
  } catch (error) {
    if (error instanceof ApiError && error.status === 422) makingTable.set(null);
    throw error;
  }
}
