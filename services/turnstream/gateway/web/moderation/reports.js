/** The reports that wait for a moderator. */

/** @import { Api } from "../core/types.js" */

import { get, write } from "../core/api.js";
import { useLoad } from "../core/hooks.js";
import { ago, t } from "../core/language.js";
import { legible, peopleIn, tellApart } from "../core/names.js";
import { html, useState } from "../core/preact.js";
import { local } from "../core/root.js";
import { Action, Loading } from "../ui/controls.js";
import { PlayerLink } from "./marks.js";
import { Deleting } from "./message.js";
import { LOOK_EVERY, refreshOwn } from "./own.js";
import { SanctionsDialog } from "./players.js";

/** @returns {Promise<Api["OpenReports"]>} */
const loadReports = () => get("/moderation/reports");

/** @param {{report: Api["PlayerReport"], called: (id: string) => string, renamed: boolean,
 *   onChange: () => void}} props */
function Report({ report, called, renamed, onChange }) {
  const { report_id, player_id: id, reporter_id, table_id, message_id, text, note, at } = report;
  const [acting, setActing] = useState(false);
  const name = called(id);
  async function close() {
    await write("DELETE", `/moderation/reports/${report_id}`);
    onChange();
    await refreshOwn();
  }
  return html`<li class="ts-card">
    <h2><${PlayerLink} id=${id} name=${name} /></h2>
    ${renamed && html`<p>${t("report.then_called")} <bdi>${legible(report.name)}</bdi></p>`}
    ${text && html`<blockquote class="ts-evidence" dir="auto">${text}</blockquote>`}
    <p>
      ${t("report.by")} <${PlayerLink} id=${reporter_id} name=${called(reporter_id)} />, ${ago(at)}
      ${note && html`<br /><q dir="auto">${note}</q>`}
    </p>
    <div class="ts-row">
      ${table_id && html`<a class="ts-button" href=${local(`/tables/${table_id}`)}>${t("report.table")}</a>`}
      ${message_id && html`<${Deleting} tableId=${table_id} messageId=${message_id} playerId=${id} name=${name} />`}
      <button onClick=${() => setActing(true)}>${t("moderation.act")}</button>
      <${Action} class="primary" does=${close}>${t("report.close")}<//>
    </div>
    ${acting && html`<${SanctionsDialog} id=${id} name=${name} onChange=${onChange} onClose=${() => setActing(false)} />`}
  </li>`;
}

export function Reports() {
  const { data, error, reload } = useLoad(loadReports, [], LOOK_EVERY);
  if (!data) return html`<${Loading} error=${error} />`;
  if (!data.items.length) return html`<p class="ts-empty">${t("report.none")}</p>`;
  const called = tellApart(peopleIn(data.names));
  return html`<ul class="ts-stack">
    ${data.items.map(
      (report) => html`<${Report} key=${report.report_id} report=${report} called=${called}
        renamed=${data.names[report.player_id] !== report.name} onChange=${reload} />`,
    )}
  </ul>`;
}
