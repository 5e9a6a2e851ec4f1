/** The audit of a log: what this browser checks for itself, and what only the host can check. */

/** @import { Inspection } from "../core/types.js" */
/** @import { Shown } from "./shown.js" */
/** @import { Log, Report } from "./verify.mjs" */

import { request } from "../core/api.js";
import { evidenceOf } from "../core/evidence.js";
import { host } from "../core/session.js";
import { isReplayOf } from "./shown.js";
import { verify } from "./verify.mjs";

/**
 * @typedef {object} Audit
 * @property {Report} own this browser's verdict
 * @property {Inspection} [hosts] the host's, unless it gave none
 * @property {unknown} [refusal] why it gave none
 * @property {string} tableId
 * @property {boolean} hosted the table is said to be of this host
 * @property {string} [key] the key that should have signed the log
 */

/**
 * A line of the verdict, by the key of its text. `passed` is null for what could not be checked,
 * and is left out of a mere remark.
 * @typedef {{key: string, passed?: boolean | null, data?: object}} Finding
 * @typedef {{passed: boolean | null, own: Finding[], hosts: Finding[]}} Findings
 */

/** @param {Blob} file @param {URLSearchParams} query @returns {Promise<Inspection>} */
export const inspect = (file, query) =>
  request("POST", `/logs?${query}`, { body: file, patience: 10_000 });

/**
 * @param {Blob} file
 * @param {{tableId?: string, key?: string}} known the table that it should be of, and the key that
 *   should have signed it
 * @returns {Promise<Audit>}
 */
export async function audit(file, { tableId, key }) {
  const query = new URLSearchParams({ face_up: "true", ...(key && { key }) });
  const [own, answer] = await Promise.all([
    verify(file, (header) => ({
      ...evidenceOf(tableId ?? header.table_id),
      keys: key ? [key] : [],
    })),
    inspect(file, query).then(
      (hosts) => ({ hosts, refusal: undefined }),
      (refusal) => ({ hosts: undefined, refusal }),
    ),
  ]);
  if (!answer.hosts && own.ok === null && !own.log) throw answer.refusal;
  const named = own.log?.header.table_id ?? answer.hosts?.verdict.table_id ?? "";
  return { own, ...answer, tableId: tableId ?? String(named), hosted: Boolean(tableId), key };
}

/** The keys that may have signed the log, by the best source that there is.
 * @param {Audit} found @returns {{source: "given" | "kept" | "host", keys: string[]}} */
export function trustedKeys({ key, tableId }) {
  const { keys } = evidenceOf(tableId);
  if (key) return { source: "given", keys: [key] };
  if (keys?.length) return { source: "kept", keys };
  return { source: "host", keys: host.value?.public_keys ?? [] };
}

/** @param {Audit} found @param {Log} log @returns {Finding} */
function signerOf(found, { seal }) {
  const { source, keys } = trustedKeys(found);
  const data = { signer: seal.public_key };
  const trusted = keys.includes(seal.public_key);
  if (source === "given" && !trusted) return { key: "signer.wrong", passed: false, data };
  if (!found.own.checks.signature) return { key: "no_signatures", passed: null };
  if (trusted) return { key: `signer.${source}`, passed: true };
  // An honest host may have changed its key since, and a file may come from any host.
  if (source === "kept") return { key: "signer.changed", passed: null, data };
  return { key: "signer.unknown", passed: found.hosted ? null : undefined, data };
}

/** @param {Audit} found @param {Shown} [shown] @returns {Finding[]} */
function ownFindings(found, shown) {
  const { ok, checks, badVersion, log } = found.own;
  if (!log && ok === null)
    return [{ key: crypto.subtle ? "unreadable" : "no_crypto", passed: null }];
  if (!log)
    return [{ key: `${Object.keys(checks)[0]}.false`, passed: false, data: { entry: badVersion } }];

  const { receipts } = evidenceOf(found.tableId);
  const entries = log.entries.length;
  const data = {
    entries,
    entry: log.entries.findLastIndex(({ hash }) => receipts.includes(hash)) + 1,
  };
  /** @param {string} name @param {boolean | null} [passed] @returns {Finding[]} */
  const line = (name, passed) =>
    passed === undefined ? [] : [{ key: `${name}.${passed}`, passed, data }];
  const matches = shown && log.header.table_id === found.tableId && isReplayOf(shown, log);
  return [
    ...line("chain", true),
    signerOf(found, log),
    ...("commitment" in checks ? line("commitment", checks.commitment) : line("secret", true)),
    ...line("nonces", checks.nonces),
    ...("receipts" in checks ? line("receipts", checks.receipts) : [{ key: "no_evidence" }]),
    ...line(matches && !shown.faceUp ? "replay.seat" : "replay", matches),
  ];
}

/** @param {Audit} found @returns {Finding} */
function hostsFinding({ hosts }) {
  if (!hosts) return { key: "moves.null", passed: null };
  const { ok, moves, bad_version: entry } = hosts.verdict;
  if (ok) return { key: "moves.true", passed: true, data: { moves } };
  return { key: entry === null ? "moves.false" : "chain.false", passed: false, data: { entry } };
}

/** The audit passes only if nothing failed and nothing was left unchecked.
 * @param {Audit} found @param {Shown} [shown] the replay on the screen @returns {Findings} */
export function findingsOf(found, shown) {
  const [own, hosts] = [ownFindings(found, shown), [hostsFinding(found)]];
  const all = [...own, ...hosts].map(({ passed }) => passed);
  return { passed: all.includes(false) ? false : all.includes(null) ? null : true, own, hosts };
}
