/** The audit of a log, held against what this browser saw while the game was played. */

/** @import { Inspection } from "../core/types.js" */

import { request } from "../core/api.js";
import { evidenceOf } from "../core/evidence.js";
import { t } from "../core/language.js";
import { html } from "../core/preact.js";
import { host } from "../core/session.js";
import { CopyBox } from "../ui/controls.js";
import { Icon } from "../ui/icon.js";

/** @typedef {Inspection & {tableId: string | null}} Audit */

/** @param {Blob} file @param {URLSearchParams} query @returns {Promise<Inspection>} */
export const inspect = (file, query) =>
  request("POST", `/logs?${query}`, { body: file, patience: 10_000 });

/**
 * @param {Blob} file
 * @param {{tableId?: string | null, key?: string}} known the table that it should be of, and the
 *   key that should have signed it
 * @returns {Promise<Audit>}
 */
export async function audit(file, { tableId = null, key }) {
  const receipts = tableId ? evidenceOf(tableId).receipts : [];
  const query = new URLSearchParams(receipts.map((receipt) => ["receipt", receipt]));
  query.set("face_up", "true");
  if (key) query.set("key", key);
  const found = await inspect(file, query);
  const named = found.verdict.table_id;
  const sawIt = !tableId && named && evidenceOf(named).receipts.length;
  return sawIt ? audit(file, { tableId: named, key }) : { ...found, tableId: tableId ?? named };
}

/** Lists the checks, each by the key of its text. `passed` is null for what could not be checked.
 * @param {Audit} found @returns {{key: string, passed: boolean | null}[]} */
function checksOf({ verdict, table, tableId }) {
  if (!table)
    return [{ key: verdict.bad_version === null ? "failed" : "failed_at", passed: false }];
  const { commitment, nonces, receipts } = evidenceOf(tableId ?? "");
  const ours = host.value?.public_keys.includes(verdict.signer ?? "");
  const signer = verdict.signer_verified ? "signer.given" : ours ? "signer.host" : "signer.unknown";
  const own = Object.entries({
    commitment: commitment ? commitment === table.commitment : null,
    nonces: nonces.length ? nonces.every((nonce) => table.nonces.includes(nonce)) : null,
    receipts: receipts.length ? verdict.receipts === receipts.length : null,
  }).flatMap(([name, passed]) => (passed === null ? [] : [{ key: `${name}.${passed}`, passed }]));
  return [
    { key: "chain", passed: true },
    { key: "chance", passed: true },
    { key: "moves", passed: true },
    { key: signer, passed: verdict.signer_verified || ours || null },
    ...(own.length ? own : [{ key: "no_evidence", passed: null }]),
  ];
}

/** @param {Audit} found */
export const passes = (found) => checksOf(found).every(({ passed }) => passed !== false);

/** @param {{found: Audit}} props */
export function Verdict({ found }) {
  const { verdict, tableId } = found;
  const passed = passes(found);
  const receipt = evidenceOf(tableId ?? "").receipts.at(-1);
  const command = [
    `turnstream audit ${tableId}.jsonl`,
    verdict.signer && `--key ${verdict.signer}`,
    receipt && `--receipt ${receipt}`,
  ];
  // The id and the key come from an untrusted file, so the command is offered for pasting into a
  // shell only if they hold no special characters.
  const safe = /^[\w-]+$/.test(`${tableId}${verdict.signer}`);
  const remarks = [verdict.reason, ...verdict.notes].filter(Boolean);
  return html`<div class="ts-verdict">
    <h3 data-passed=${passed}><${Icon} name=${passed ? "shield" : "warning"} /> ${t(`audit.passed.${passed}`)}</h3>
    <ul>
      ${checksOf(found).map(
        ({ key, passed }) => html`<li data-passed=${passed}>
          <${Icon} name=${passed === null ? "eye" : passed ? "check" : "close"} />${t(`audit.${key}`, verdict)}
        </li>`,
      )}
    </ul>
    ${
      remarks.length > 0 &&
      html`<details>
        <summary>${t("audit.remarks")}</summary>
        ${remarks.map((remark) => html`<p><small lang="en">${remark}</small></p>`)}
      </details>`
    }
    ${
      verdict.ok &&
      safe &&
      html`<small>${t("audit.limits")}</small>
        <${CopyBox} label=${t("audit.command")} text=${command.filter(Boolean).join(" ")} />`
    }
  </div>`;
}
