/** What can be done about a chat message and its author. */

/** @import { Message } from "../core/types.js" */

import { write } from "../core/api.js";
import { t } from "../core/language.js";
import { html, useState } from "../core/preact.js";
import { local } from "../core/root.js";
import { isMe } from "../core/seats.js";
import { Action } from "../ui/controls.js";
import { confirmed, Dialog } from "../ui/dialog.js";
import { Complaints } from "./complaints.js";
import { useIsModerator } from "./own.js";
import { Sanctions } from "./sanctions.js";

/** @param {{tableId: string, messageId: string, playerId: string, name: string}} props */
export function Deleting({ tableId, messageId, playerId, name }) {
  const [deleted, setDeleted] = useState(/** @type {"one" | "all" | null} */ (null));
  /** @param {boolean} all */
  async function remove(all) {
    if (all && !(await confirmed("delete_all", { name }))) return;
    await write("DELETE", `/tables/${tableId}/chat/${all ? `by/${playerId}` : messageId}`);
    setDeleted(all ? "all" : "one");
  }
  return html`${
    deleted
      ? html`<b role="status">${t("moderation.deleted")}</b>`
      : html`<${Action} does=${() => remove(false)}>${t("moderation.delete")}<//>`
  }
    ${deleted !== "all" && html`<${Action} does=${() => remove(true)}>${t("moderation.delete_all")}<//>`}`;
}

/** @param {{tableId: string, message: Message, name: string, onClose: () => void}} props */
export function MessageDialog({ tableId, message, name, onClose }) {
  const { id, player_id, text, moderator } = message;
  const [moderates, mine] = [useIsModerator(), isMe(player_id)];
  const about = { player_id, table_id: tableId, message_id: id };
  // The dialog stays open after a deletion, since its author may still have to be muted.
  return html`<${Dialog} title=${name} onClose=${onClose}>
    <div class="ts-stack">
      <blockquote class="ts-evidence" dir="auto">${text}</blockquote>
      ${
        moderates &&
        (mine || !moderator) &&
        html`<div class="ts-row"><${Deleting} tableId=${tableId} messageId=${id} playerId=${player_id} name=${name} /></div>`
      }
      ${moderates && !mine && html`<${Sanctions} id=${player_id} name=${name} />`}
      ${!mine && html`<${Complaints} about=${about} name=${name} onDone=${onClose} />`}
      <a href=${local(`/players/${player_id}`)}>${t("moderation.their_page")}</a>
    </div>
  <//>`;
}
