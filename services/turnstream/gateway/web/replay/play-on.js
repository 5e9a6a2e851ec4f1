/** @import { Scene } from "../table/board.js" */

import { commandWithNonce } from "../core/evidence.js";
import { t } from "../core/language.js";
import { html } from "../core/preact.js";
import { navigate } from "../core/router.js";
import { mySeats } from "../core/seats.js";
import { signUp } from "../core/session.js";
import { startWithBots } from "../lobby/new-table.js";
import { NameFields } from "../people/name.js";
import { Choice, Field, Form } from "../ui/controls.js";
import { Dialog } from "../ui/dialog.js";

/** A new table that begins at this moment. @param {{scene: Scene, onClose: () => void}} props */
export function PlayOn({ scene: { table, view, names }, onClose }) {
  /** @param {FormData} fields */
  async function playOn(fields) {
    await signUp(fields);
    const made = await commandWithNonce(`/tables/${table.table_id}/play-on`, {
      version: view.version,
      seat: Number(fields.get("seat")),
      settings: { public: false, undo: true },
    });
    if (fields.get("against") === "bots") await startWithBots(made, "normal");
    navigate(`/tables/${made.table_id}`);
  }

  return html`<${Dialog} title=${t("play_on.title")} onClose=${onClose}>
    <p>${t("play_on.help")}</p>
    <${Form} submit=${t("play_on.yes")} onSubmit=${playOn}>
      <${NameFields} />
      <${Field} name="seat" label=${t("play_on.seat")} initial=${mySeats(table)[0] ?? view.to_move[0]}
        choices=${names.map((name, seat) => [seat, name])} />
      <${Choice} name="against" label=${t("play_on.against")} initial="bots"
        choices=${["bots", "friends"].map((who) => [who, t(`play_on.${who}`)])} />
    <//>
  <//>`;
}
