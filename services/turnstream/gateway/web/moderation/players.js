/** Finding players, as a moderator. */

/** @import { Api } from "../core/types.js" */

import { get } from "../core/api.js";
import { useLoad } from "../core/hooks.js";
import { t } from "../core/language.js";
import { tellApart } from "../core/names.js";
import { html, useState } from "../core/preact.js";
import { NAME_LENGTH } from "../people/name.js";
import { Check, Field, Form, Loading } from "../ui/controls.js";
import { Dialog } from "../ui/dialog.js";
import { PlayerLink } from "./marks.js";
import { Sanctions, StatusTags } from "./sanctions.js";

/** @param {{id: string, name: string, onChange: () => void, onClose: () => void}} props */
export const SanctionsDialog = ({ onClose, ...player }) =>
  html`<${Dialog} title=${player.name} onClose=${onClose}><${Sanctions} ...${player} /><//>`;

/** @param {{query: URLSearchParams}} props */
function Found({ query }) {
  const { data, error, reload } = useLoad(
    /** @returns {Promise<Api["FoundPlayers"]>} */ () => get(`/moderation/players?${query}`),
    [query],
  );
  const [chosen, choose] = useState(/** @type {{id: string, name: string} | null} */ (null));
  if (!data) return html`<${Loading} error=${error} />`;
  const { items, total } = data;
  const called = tellApart(items);
  return html`${!total && html`<p class="ts-empty">${t("moderation.find.none")}</p>`}
    <ul class="ts-items">
      ${items.map((status) => {
        const player = { id: status.player_id, name: called(status.player_id) };
        return html`<li key=${player.id} class="ts-row">
          <${PlayerLink} ...${player} /><${StatusTags} status=${status} />
          ${!status.moderator && html`<button onClick=${() => choose(player)}>${t("moderation.act")}</button>`}
        </li>`;
      })}
    </ul>
    ${total > items.length && html`<small>${t("moderation.find.more", { shown: items.length, total })}</small>`}
    ${chosen && html`<${SanctionsDialog} ...${chosen} onChange=${reload} onClose=${() => choose(null)} />`}`;
}

export function Players() {
  const [query, setQuery] = useState(new URLSearchParams());
  /** @param {FormData} fields */
  function find(fields) {
    const [name, restricted] = [String(fields.get("name")), String(fields.has("restricted"))];
    setQuery(new URLSearchParams({ name, restricted }));
  }
  return html`<section class="ts-card">
    <${Form} quiet submit=${t("moderation.find")} onSubmit=${find}>
      <${Field} name="name" type="search" label=${t("moderation.find.name")} maxlength=${NAME_LENGTH} />
      <${Check} name="restricted" label=${t("moderation.find.restricted")} />
    <//>
    <${Found} query=${query} />
  </section>`;
}
