/** What this browser saw of a table while it was played, to compare with the log afterwards. */

/** @import { Table } from "./types.js" */

import { command, randomHex } from "./api.js";
import { host } from "./session.js";
import { recall, remember } from "./store.js";

/** Each hash covers all the entries before it, so it is enough to keep the last few. */
const RECEIPTS_KEPT = 8;

/** @typedef {{commitment?: string, keys?: string[], nonces: string[], receipts: string[]}} Evidence */

/** @param {string} tableId @returns {Evidence} */
export const evidenceOf = (tableId) => recall(`evidence ${tableId}`, { nonces: [], receipts: [] });

/** @param {string} tableId @param {(kept: Evidence) => Partial<Evidence>} change */
function keep(tableId, change) {
  const kept = evidenceOf(tableId);
  remember(`evidence ${tableId}`, { ...kept, ...change(kept) });
}

/** Keeps the first commitment seen for a table, and the host's keys. A commitment seen after the
 * game has ended proves nothing, because the host's secret is public by then.
 * @param {Table} table */
export function keepCommitment({ table_id, commitment, ended_at }) {
  if (ended_at) return;
  keep(table_id, (kept) => ({
    commitment: kept.commitment ?? commitment,
    keys: [...new Set([...(host.value?.public_keys ?? []), ...(kept.keys ?? [])])],
  }));
}

/** @param {string} tableId @param {string} hash */
export const keepReceipt = (tableId, hash) =>
  keep(tableId, ({ receipts }) => ({
    receipts: [...new Set([...receipts, hash])].slice(-RECEIPTS_KEPT),
  }));

/** @param {string} tableId @param {string} nonce */
export const keepNonce = (tableId, nonce) =>
  keep(tableId, ({ nonces }) => ({ nonces: [...new Set([...nonces, nonce])] }));

/**
 * A command that adds this browser's own randomness to a table's seed.
 * @param {string} path
 * @param {object} [body]
 * @param {string} [tableId] if left out, the command answers with the table
 */
export async function commandWithNonce(path, body = {}, tableId = undefined) {
  const nonce = randomHex();
  const answer = await command(path, { ...body, nonce });
  keepNonce(tableId ?? answer.table_id, nonce);
  if (!tableId) keepCommitment(answer);
  return answer;
}
