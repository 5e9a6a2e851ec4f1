/** What a moderator can do about a table, and how a void shows at one. */

/** @import { Table } from "../core/types.js" */

import { command } from "../core/api.js";
import { t } from "../core/language.js";
import { html } from "../core/preact.js";
import { Action } from "../ui/controls.js";
import { confirmed } from "../ui/dialog.js";
import { Icon } from "../ui/icon.js";
import { toast } from "../ui/toast.js";
import { useIsModerator } from "./own.js";

/** The button that ends a table, or voids its result. Only a moderator sees it.
 * @param {{table: Table, onDone?: () => void}} props */
export function EndOrVoid({ table, onDone }) {
  if (!useIsModerator() || table.status === "abandoned" || table.voided) return null;
  const verb = table.status === "finished" ? "void" : "end";
  async function act() {
    if (!(await confirmed(`${verb}_table`))) return;
    await command(`/moderation/tables/${table.table_id}/${verb}`);
    toast(t(`moderation.${verb}.done`));
    onDone?.();
  }
  return html`<${Action} icon="shield" does=${act}>${t(`moderation.${verb}`)}<//>`;
}

/** @param {{table: Table}} props */
export const VoidNotice = ({ table }) =>
  table.voided &&
  html`<div class="ts-banner"><p><${Icon} name="shield" />${t("void.notice")}</p></div>`;
