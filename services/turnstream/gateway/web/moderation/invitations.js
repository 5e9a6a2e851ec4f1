/** Making, listing and revoking invitations. */

/** @import { Api } from "../core/types.js" */

import { get, request, write } from "../core/api.js";
import { useLoad } from "../core/hooks.js";
import { t } from "../core/language.js";
import { peopleIn, tellApart } from "../core/names.js";
import { html, useState } from "../core/preact.js";
import { host, publicLink } from "../core/session.js";
import { Action, CopyBox, Field, Form, Loading } from "../ui/controls.js";
import { confirmed } from "../ui/dialog.js";
import { dateAndTime } from "./sanctions.js";

const PATH = "/moderation/invitations";

/** @returns {Promise<Api["Invitations"]>} */
const loadInvitations = () => get(PATH);

/** The start of an invitation's id, by which the list and the record both know it.
 * @param {string} id */
export const invitationTag = (id) => `#${id.slice(0, 6)}`;

/** @param {{list: Api["Invitations"], revoke: (id: string) => unknown}} props */
function Usable({ list: { items, names }, revoke }) {
  if (!items.length) return html`<p class="ts-empty">${t("invitations.none")}</p>`;
  const called = tellApart(peopleIn(names));
  return html`<ul class="ts-items">
    ${items.map(({ invitation_id: id, label, uses_left, expires_at, made_by }) => {
      const maker = made_by ? called(made_by) : t("record.operator");
      return html`<li key=${id} class="ts-row">
        <div>
          <b><bdi>${label}</bdi> ${invitationTag(id)}</b><br />
          <small>${t("invitations.terms", { uses_left, time: dateAndTime(expires_at) })} · <bdi>${maker}</bdi></small>
        </div>
        <${Action} does=${() => revoke(id)}>${t("invitations.revoke")}<//>
      </li>`;
    })}
  </ul>`;
}

export function Invitations() {
  const { data, error, reload } = useLoad(loadInvitations, []);
  const [made, setMade] = useState(/** @type {Api["InvitationCode"] | null} */ (null));

  /** @param {FormData} fields */
  async function invite(fields) {
    const [uses, days] = [Number(fields.get("uses")), Number(fields.get("days"))];
    // This is not repeated through an outage, since each attempt would make another invitation.
    setMade(await request("POST", PATH, { body: { label: fields.get("label"), uses, days } }));
    reload();
  }

  /** @param {string} id */
  async function revoke(id) {
    if (!(await confirmed("revoke_invitation"))) return;
    await write("DELETE", `${PATH}/${id}`);
    if (made?.invitation_id === id) setMade(null);
    reload();
  }

  return html`<section class="ts-card">
      <h2>${t("invitations.new")}</h2>
      ${!host.value?.invite_only && html`<p class="ts-banner">${t("invitations.needless")}</p>`}
      <${Form} submit=${t("invitations.make")} onSubmit=${invite}>
        <${Field} name="label" label=${t("invitations.label")} maxlength="80" autocomplete="off" />
        <${Field} name="uses" type="number" label=${t("invitations.uses")} initial="1" min="1" max="100000" required />
        <${Field} name="days" type="number" label=${t("invitations.days")} initial="14" min="1" max="3650" required />
      <//>
      ${
        made &&
        html`<p role="status">${t("invitations.once")}</p>
          <${CopyBox} label=${t("invitations.link")} text=${publicLink(`/#invite=${made.code}`)} />`
      }
    </section>
    <section class="ts-card">
      <h2>${t("invitations.usable")}</h2>
      ${data ? html`<${Usable} list=${data} revoke=${revoke} />` : html`<${Loading} error=${error} />`}
    </section>`;
}
