/** The record of what moderators have done. */

/** @import { Api } from "../core/types.js" */

import { get } from "../core/api.js";
import { useLoad } from "../core/hooks.js";
import { duration, t } from "../core/language.js";
import { peopleIn, tellApart } from "../core/names.js";
import { html, useState } from "../core/preact.js";
import { local } from "../core/root.js";
import { Action, Loading } from "../ui/controls.js";
import { invitationTag } from "./invitations.js";
import { PlayerLink } from "./marks.js";
import { dateAndTime } from "./sanctions.js";

/** @param {string} [after] @returns {Promise<Api["RecordPage"]>} */
const loadPage = (after) => get(`/moderation/record${after ? `?after=${after}` : ""}`);

/** @param {{act: Api["Act"], called: (id: string) => string}} props */
function Act({ act, called }) {
  const { kind, at, moderator_id, player_id, table_id, invitation_id, seconds, count } = act;
  const time = seconds ? duration(seconds) : t("moderation.mute.open_ended");
  const invitation = invitation_id && invitationTag(invitation_id);
  return html`<li>
    <p class="ts-row">
      <b>${t(`record.${kind}`, { time, count, invitation })}</b>
      ${player_id && html`<${PlayerLink} id=${player_id} name=${called(player_id)} />`}
      ${table_id && html`<a href=${local(`/tables/${table_id}`)}>${t("report.table")}</a>`}
      ${act.tournament_id && html`<a href=${local(`/tournaments/${act.tournament_id}`)}>${t("record.tournament")}</a>`}
    </p>
    <small><bdi>${moderator_id ? called(moderator_id) : t("record.operator")}</bdi> · ${dateAndTime(at)}</small>
  </li>`;
}

export function Record() {
  const { data, error } = useLoad(loadPage, []);
  const [older, setOlder] = useState(/** @type {Api["RecordPage"][]} */ ([]));
  if (!data) return html`<${Loading} error=${error} />`;
  const pages = [data, ...older];
  const called = tellApart(pages.flatMap((page) => peopleIn(page.names)));
  const next = pages.at(-1)?.next;
  return html`<section class="ts-card">
    <ul class="ts-items">
      ${pages.flatMap((page) => page.items).map((act) => html`<${Act} act=${act} called=${called} />`)}
    </ul>
    ${next && html`<${Action} does=${async () => setOlder([...older, await loadPage(next)])}>${t("lobby.more")}<//>`}
  </section>`;
}
