/** An audit's findings, and the commands with which to check them away from this host. */

/** @import { Audit, Finding, Findings } from "./audit.js" */

import { explain } from "../core/errors.js";
import { evidenceOf } from "../core/evidence.js";
import { t } from "../core/language.js";
import { html } from "../core/preact.js";
import { local } from "../core/root.js";
import { CopyBox } from "../ui/controls.js";
import { Icon } from "../ui/icon.js";
import { trustedKeys } from "./audit.js";

/** @param {{findings: Finding[]}} props */
const List = ({ findings }) =>
  html`<ul>
    ${findings.map(
      ({ key, passed, data }) => html`<li data-passed=${passed}>
        <${Icon} name=${passed ? "check" : passed === false ? "close" : passed === null ? "warning" : "eye"} />
        ${t(`audit.${key}`, data)}
      </li>`,
    )}
  </ul>`;

/** The values come from the host or from a file, so one that a shell could take for more than a
 * word is left out.
 * @param {string} name @param {(string | undefined)[]} values */
const flags = (name, values) =>
  values.flatMap((value) => (/^\w+$/.test(value ?? "") ? [`--${name} ${value}`] : []));

/** @param {{found: Audit}} props */
function Commands({ found }) {
  const { tableId, own, hosts, hosted } = found;
  const { commitment, nonces, receipts } = evidenceOf(tableId);
  const { source, keys } = trustedKeys(found);
  const signer = own.log?.seal.public_key ?? hosts?.verdict.signer;
  const key = keys.find((one) => one === signer) ?? (hosted || source !== "host" ? keys[0] : "");
  const common = [
    `${/^\w[\w-]*$/.test(tableId) ? tableId : "game"}.jsonl`,
    ...flags("key", [key]),
    ...flags("receipt", receipts.slice(-1)),
  ];
  const all = [...common, ...flags("commitment", [commitment]), ...flags("nonce", nonces)];
  return html`<h4>${t("audit.yourself")}</h4>
    <small>${t("audit.limits")}</small>
    <${CopyBox} label=${t("audit.command")} text="turnstream audit ${common.join(" ")}" />
    <small>${t("audit.node")} <a href=${local("/static/replay/verify.mjs")} download="verify.mjs">${t("audit.node.file")}</a></small>
    <${CopyBox} label=${t("audit.node.command")} text="node verify.mjs ${all.join(" ")}" />`;
}

/** @param {{found: Audit, findings: Findings}} props */
export function Verdict({ found, findings: { passed, own, hosts } }) {
  const verdict = found.hosts?.verdict;
  const remarks = [found.own.reason, verdict?.reason, ...(verdict?.notes ?? [])].filter(Boolean);
  return html`<div class="ts-verdict">
    <h3 data-passed=${passed}><${Icon} name=${passed ? "shield" : "warning"} /> ${t(`audit.passed.${passed}`)}</h3>
    <section aria-label=${t("audit.own")}><h4>${t("audit.own")}</h4><${List} findings=${own} /></section>
    <section aria-label=${t("audit.hosts")}>
      <h4>${t("audit.hosts")}</h4>
      <${List} findings=${hosts} />
      ${found.refusal && html`<small>${explain(found.refusal)}</small>`}
    </section>
    ${
      remarks.length > 0 &&
      html`<details>
        <summary>${t("audit.remarks")}</summary>
        ${remarks.map((remark) => html`<p><small lang="en">${remark}</small></p>`)}
      </details>`
    }
    <${Commands} found=${found} />
  </div>`;
}
