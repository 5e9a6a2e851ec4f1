/** Who sits where, and what the creator can do about it: before the start, and during the game. */

/** @import { Table } from "../core/types.js" */
/** @import { LiveTable } from "./live.js" */

import { get } from "../core/api.js";
import { commandWithNonce } from "../core/evidence.js";
import { useLoad } from "../core/hooks.js";
import { t } from "../core/language.js";
import { html, useState } from "../core/preact.js";
import { emptySeats, madeByMe, mySeats, seatNames } from "../core/seats.js";
import { me, signUp } from "../core/session.js";
import { NAME_LENGTH, NameFields } from "../people/name.js";
import { Action, Form } from "../ui/controls.js";
import { confirmed, Dialog } from "../ui/dialog.js";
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

/** The name of one of several seats that are played at this device.
 * @param {Props & {seat: number}} props */
function SeatName({ live, table, seat }) {
  /** @param {any} event */
  function rename(event) {
    const given = table.players.map((_, each) => table.seat_names?.[each] ?? null);
    live.notes.write({ seat_names: given.with(seat, event.target.value.trim() || null) });
    live.notes.save();
  }
  const label = t("seat.name", { n: seat + 1 });
  return html`<${SeatChip} seat=${seat} />
    <input aria-label=${label} placeholder=${label} maxlength=${NAME_LENGTH} autocomplete="off"
      defaultValue=${table.seat_names?.[seat] ?? ""} onChange=${rename} />`;
}

/** Who sat in each seat of the game that this table plays on from. @param {Table} table */
function useFormerNames({ played_on_from, status }) {
  const origin = status === "open" && played_on_from?.[0];
  const { data } = useLoad(() => origin && get(`/tables/${origin}`), [origin]);
  return data ? seatNames(data) : [];
}

/** @param {Props} props */
export function Seats({ live, table }) {
  const names = seatNames(table);
  const former = useFormerNames(table);
  const nameable = mySeats(table).length > 1 ? mySeats(table) : [];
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
      const linked = player_id && table.names?.[seat];
      const occupant = linked ? html`<a href="/players/${player_id}">${chip}</a>` : chip;
      const position = former[seat] && t("seat.position", { name: former[seat] });
      return html`<li data-empty=${!player_id && !bot}>
        ${nameable.includes(seat) ? html`<${SeatName} live=${live} table=${table} seat=${seat} />` : occupant}
        <small>${[remark(table, seat), position].filter(Boolean).join(" · ")}</small>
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

/** @param {Table} table */
export const mayJoin = (table) =>
  emptySeats(table).length > 0 &&
  (!mySeats(table).length || (table.settings.hot_seat && madeByMe(table)));

/** @param {Table} table */
const joinLabel = (table) => t(mySeats(table).length ? "seat.take_another" : "seat.take");

/** @param {Props} props */
export function Join({ live, table }) {
  if (!mayJoin(table)) return null;

  /** @param {FormData} fields */
  async function join(fields) {
    await signUp(fields);
    // A player who joins after the start sends no nonce, because the seed is fixed by then.
    if (table.status === "open") await commandWithNonce(`/tables/${live.id}/join`, {}, live.id);
    else await live.ask("join");
  }

  return html`<${Form} submit=${joinLabel(table)} onSubmit=${join} quiet=${madeByMe(table)}>
    <${NameFields} />
  <//>`;
}

/** Takes a seat in a running game. A banner has no room for a form, so a dialog asks a visitor's
 * name.
 * @param {Props} props */
export function JoinLater({ live, table }) {
  const [asking, ask] = useState(false);
  return html`<${Action} class="primary" does=${() => (me.value ? live.ask("join") : ask(true))}>
      ${joinLabel(table)}
    <//>
    ${
      asking &&
      html`<${Dialog} title=${joinLabel(table)} onClose=${() => ask(false)}>
        <${Join} live=${live} table=${table} />
      <//>`
    }`;
}
