/** Who sits where, and what the creator can do about it: before the start, and during the game. */

/** @import { Table } from "../core/types.js" */
/** @import { LiveTable } from "./live.js" */

import { commandWithNonce } from "../core/evidence.js";
import { t } from "../core/language.js";
import { html, useState } from "../core/preact.js";
import { emptySeats, madeByMe, mySeats, seatNames } from "../core/seats.js";
import { me, signUp } from "../core/session.js";
import { NameFields } from "../people/name.js";
import { Action, Form } from "../ui/controls.js";
import { confirmed } from "../ui/dialog.js";
import { SeatChip } from "../ui/seat.js";

export const LEVELS = ["random", "normal", "strong"];

/** @typedef {{live: LiveTable, table: Table}} Props */

/** @param {Table} table @param {number} seat */
function remark(table, seat) {
  const { player_id, bot, resigned } = table.players[seat];
  if (!player_id) return bot ? t("seat.level", { bot }) : t("seat.free");
  if (bot) return t(resigned ? "seat.resigned" : "seat.timed_out");
  if (player_id === me.value?.player_id) return t("seat.you");
  return player_id === table.creator ? t("seat.creator") : "";
}

/** @param {Table} table @param {number} seat */
function mayRemove(table, seat) {
  const { player_id, bot } = table.players[seat];
  if (!madeByMe(table) || !(player_id || bot) || player_id === table.creator) return false;
  if (table.status === "open") return true;
  return table.status === "playing" && (!mySeats(table).length || Boolean(player_id && bot));
}

/** @param {Props} props */
export function Seats({ live, table }) {
  const names = seatNames(table);
  const verb = table.status === "open" ? "remove" : "replace";

  /** @param {number} seat */
  async function remove(seat) {
    if (verb === "remove" || (await confirmed("replace", { name: names[seat] }))) {
      await live.ask("remove", { seat });
    }
  }

  return html`<ol class="ts-seats">
    ${table.players.map(({ player_id, bot }, seat) => {
      const chip = html`<${SeatChip} seat=${seat} name=${names[seat]} />`;
      return html`<li data-empty=${!player_id && !bot}>
        ${player_id && table.names?.[seat] ? html`<a href="/players/${player_id}">${chip}</a>` : chip}
        <small>${remark(table, seat)}</small>
        ${
          mayRemove(table, seat) &&
          html`<${Action} class="ts-small" aria-label="${t(`seat.${verb}`)}: ${names[seat]}"
            does=${() => remove(seat)}>${t(`seat.${verb}`)}<//>`
        }
      </li>`;
    })}
  </ol>`;
}

/** @param {Props} props */
export function AddBot({ live, table }) {
  const [level, setLevel] = useState("normal");
  if (!madeByMe(table) || !emptySeats(table).length) return null;
  return html`<div class="ts-row">
    <${Action} icon="bot" does=${() => live.ask("bots", { level })}>${t("seat.add_bot")}<//>
    <select aria-label=${t("level.label")} value=${level}
      onChange=${(/** @type {any} */ event) => setLevel(event.target.value)}>
      ${LEVELS.map((each) => html`<option value=${each}>${t(`level.${each}`)}</option>`)}
    </select>
  </div>`;
}

/** @param {Props} props */
export function Join({ live, table }) {
  const seated = mySeats(table).length > 0;
  const another = seated && table.settings.hot_seat && madeByMe(table);
  if (!emptySeats(table).length || (seated && !another)) return null;

  /** @param {FormData} fields */
  async function join(fields) {
    await signUp(fields);
    // A player who joins after the start sends no nonce, because the seed is fixed by then.
    if (table.status === "open") await commandWithNonce(`/tables/${live.id}/join`, {}, live.id);
    else await live.ask("join");
  }

  return html`<${Form} submit=${t(another ? "seat.take_another" : "seat.take")} onSubmit=${join}
    quiet=${madeByMe(table)}><${NameFields} /><//>`;
}
