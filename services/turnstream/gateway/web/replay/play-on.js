/** @import { Scene } from "../table/board.js" */

import { t } from "../core/language.js";
import { html } from "../core/preact.js";
import { mySeats } from "../core/seats.js";
import { signUp } from "../core/session.js";
import { makeTable } from "../lobby/making.js";
import { NameFields } from "../people/name.js";
import { Choice, Field, Form } from "../ui/controls.js";
import { Dialog } from "../ui/dialog.js";

/** A new table that begins at this moment.
 * @param {{scene: Scene, seat?: number, onClose: () => void}} props `seat` is offered first */
export function PlayOn({ scene: { table, view, names }, seat, onClose }) {
  /** @param {FormData} fields */
  async function playOn(fields) {
    await signUp(fields);
    const wish = {
      version: view.version,
      seat: Number(fields.get("seat")),
      settings: { public: false, undo: true },
    };
    const bots = fields.get("against") === "bots" && "normal";
    await makeTable(`/tables/${table.table_id}/play-on`, wish, bots);
  }

  return html`<${Dialog} title=${t("play_on.title")} onClose=${onClose}>
    <p>${t("play_on.help")}</p>
    <${Form} submit=${t("play_on.yes")} onSubmit=${playOn}>
      <${NameFields} />
      <${Field} name="seat" label=${t("play_on.seat")} initial=${seat ?? mySeats(table)[0] ?? view.to_move[0]}
        choices=${names.map((name, each) => [each, name])} />
      <${Choice} name="against" label=${t("play_on.against")} initial="bots"
        choices=${["bots", "friends"].map((who) => [who, t(`play_on.${who}`)])} />
    <//>
  <//>`;
}
