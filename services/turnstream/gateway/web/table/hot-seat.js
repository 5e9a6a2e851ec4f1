/** Several seats at one screen: a seat's cards stay covered until its player has the device. */

/** @import { Scene } from "./board.js" */

import { t } from "../core/language.js";
import { html, useEffect, useRef, useState } from "../core/preact.js";
import { mySeats } from "../core/seats.js";
import { recall, remember } from "../core/store.js";
import { Check, Form } from "../ui/controls.js";
import { SeatChip } from "../ui/seat.js";

/** @param {{children?: unknown}} props */
function Cover({ children }) {
  const cover = useRef(/** @type {HTMLElement | null} */ (null));
  // The cover takes the focus rather than its button, which a second press of Enter would push.
  useEffect(() => {
    if (!document.activeElement?.closest(".ts-side")) cover.current?.focus({ preventScroll: true });
  }, []);
  return html`<section class="ts-card ts-hand-over" tabindex="-1" ref=${cover}
    aria-label=${t("hand_over.label")}>${children}</section>`;
}

/** The screen to show in place of the board, or null.
 * @param {Pick<Scene, "table" | "view" | "names">} scene as it is now, even in a replay */
export function useHandOver({ table, view, names }) {
  const key = `uncovered ${table.table_id}`;
  const [holder, setHolder] = useState(/** @type {number | null} */ (null));
  const { seat } = view;
  const shared = mySeats(table).length > 1 && view.status === "playing";
  const toMove = seat !== null && view.to_move.includes(seat) && !table.players[seat].bot;
  useEffect(() => {
    // Once the device has been called for, nobody knows who holds it.
    if (toMove && seat !== holder) setHolder(null);
  }, [seat, toMove]);
  if (!shared || seat === null || seat === holder || recall(key)) return null;

  /** @param {FormData} fields */
  function uncover(fields) {
    if (fields.has("always")) remember(key, true);
    setHolder(seat);
  }

  const name = names[seat];
  return html`<${Cover} key=${seat}>
    ${
      toMove
        ? html`<${SeatChip} seat=${seat} />
          <h2>${t("hand_over.title", { name })}</h2>
          <p>${t("hand_over.body")}</p>
          <${Form} submit=${t("hand_over.ready", { name })} onSubmit=${uncover}>
            <${Check} name="always" label=${t("hand_over.always")} />
          <//>`
        : html`<p>${t("hand_over.waiting")}</p>`
    }
  <//>`;
}
