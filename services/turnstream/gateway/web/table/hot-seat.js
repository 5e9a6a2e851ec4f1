/** Several seats at one screen: a seat's cards stay covered until its player has the device. */

/** @import { Scene } from "./board.js" */

import { t } from "../core/language.js";
import { html, useState } from "../core/preact.js";
import { mySeats } from "../core/seats.js";
import { recall, remember } from "../core/store.js";
import { Check, Form } from "../ui/controls.js";
import { SeatChip } from "../ui/seat.js";

/** The screen to show in place of the board, or null. @param {Scene} scene */
export function useHandOver({ table, view, names }) {
  const key = `uncovered ${table.table_id}`;
  const [holder, setHolder] = useState(/** @type {number | null} */ (null));
  const { seat } = view;
  const shared = mySeats(table).length > 1 && view.status === "playing";
  if (!shared || seat === null || seat === holder || recall(key)) return null;

  /** @param {FormData} fields */
  function uncover(fields) {
    if (fields.has("always")) remember(key, true);
    setHolder(seat);
  }

  const name = names[seat];
  return html`<section class="ts-card ts-hand-over">
    ${
      view.legal.length
        ? html`<${SeatChip} seat=${seat} />
          <h2>${t("hand_over.title", { name })}</h2>
          <p>${t("hand_over.body")}</p>
          <${Form} submit=${t("hand_over.ready", { name })} onSubmit=${uncover}>
            <${Check} name="always" label=${t("hand_over.always")} />
          <//>`
        : html`<p>${t("hand_over.waiting")}</p>`
    }
  </section>`;
}
