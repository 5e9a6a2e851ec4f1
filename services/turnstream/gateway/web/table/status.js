/** The line that says whose turn it is and what is asked. */

/** @import { Result, Table } from "../core/types.js" */
/** @import { Scene } from "./board.js" */
/** @import { Live } from "./live.js" */

import { hasMove, isWin, sidesAt } from "../core/kinds.js";
import { duration, number, t, together } from "../core/language.js";
import { html, useEffect, useState } from "../core/preact.js";
import { inCharge, mySeats } from "../core/seats.js";
import { Icon } from "../ui/icon.js";
import { SeatChip } from "../ui/seat.js";
import { askBoard } from "./board.js";

const URGENT_SECONDS = 20;

/** @param {Scene} scene */
const winners = ({ view, table }) =>
  (view.result?.standings ?? []).filter((one) => isWin(table, one)).map(({ seat }) => seat);

/** @param {Scene} scene @param {Result} result */
function outcome(scene, { standings }) {
  const [won, sides] = [winners(scene), sidesAt(scene.table)];
  const data = { names: together(won.map((seat) => scene.names[seat])) };
  const winningSides = sides.filter((side) => side.some((seat) => won.includes(seat)));
  if (standings.length === 1 && standings[0].won === undefined)
    return t("status.score", { score: number(standings[0].score) });
  if (!won.length) return t("status.lost");
  if (won.length === 1) return t("status.winner", data);
  if (winningSides.length === 1) return t("status.winning_side", data);
  return t(winningSides.length === sides.length ? "status.draw" : "status.winners", data);
}

/** @param {Scene} scene */
function headline(scene) {
  const { view, table, names } = scene;
  const called = (/** @type {number[]} */ seats) => together(seats.map((seat) => names[seat]));
  if (view.result) return outcome(scene, view.result);
  if (view.status === "abandoned") return t("status.abandoned");
  if (table.stopped && view.version >= table.version) return t("status.stopped");
  if (hasMove(view) && mySeats(table).length === 1) return t("status.your_turn");
  if (!view.to_move.length) return t("status.dealing");
  return t(view.to_move.length > 1 ? "status.turns" : "status.turn", {
    names: called(view.to_move),
  });
}

/** @param {{scene: Scene, discreet?: boolean, waiting?: boolean}} props `discreet` leaves out what a
 *   seat is asked; `waiting` says that the viewer's move has not reached the server yet */
export function StatusLine({ scene, discreet, waiting }) {
  if (waiting)
    return html`<p class="ts-status-line" role="status"><b>${t("status.waiting")}</b></p>`;
  const { view } = scene;
  const playing = view.status === "playing";
  const own = playing && !discreet && !scene.table.stopped ? askBoard(scene, "prompt") : "";
  const prompt = own ?? (hasMove(view) ? t("status.choose") : "");
  return html`<p class="ts-status-line" role="status">
    ${winners(scene).length > 0 && html`<${Icon} name="crown" />`}
    ${playing && view.to_move.map((seat) => html`<${SeatChip} seat=${seat} />`)}
    <b>${headline(scene)}${prompt && ":"}</b> <span>${prompt}</span>
  </p>`;
}

/** Tells someone who has no seat what they are at this table. @param {{table: Table}} props */
export const Onlooker = ({ table }) =>
  html`<span class="ts-tag"><${Icon} name="eye" />${t(inCharge(table) ? "status.organiser" : "status.spectator")}</span>`;

/** @param {number} seconds */
function countdown(seconds) {
  const [days, hours, minutes] = [86_400, 3600, 60].map((size) => Math.floor(seconds / size));
  if (!hours) return `${minutes}:${String(seconds % 60).padStart(2, "0")}`;
  const parts = days ? [days * 86_400, (hours % 24) * 3600] : [hours * 3600, (minutes % 60) * 60];
  return parts
    .filter(Boolean)
    .map((part) => duration(part, "narrow"))
    .join(" ");
}

/** Draws a component again every second. @param {boolean} running */
function useTicking(running) {
  const [, tick] = useState(0);
  useEffect(() => {
    if (!running) return;
    const timer = setInterval(() => tick(Date.now()), 1000);
    return () => clearInterval(timer);
  }, [running]);
}

/** @param {number} milliseconds */
const inSeconds = (milliseconds) => Math.max(0, Math.round(milliseconds / 1000));

/** The viewer's own clock, or else that of whoever has the least time. @param {Live} props */
export function Clock({ table, view, skew }) {
  const running = view?.to_move.flatMap((seat) => table?.deadlines?.[seat] ?? []) ?? [];
  const deadline = table?.deadlines?.[view?.seat ?? -1] ?? Math.min(...running);
  const shown = running.length > 0 && !table?.paused;
  useTicking(shown);
  if (!shown) return null;
  const seconds = inSeconds(deadline - skew - Date.now());
  const urgent = seconds <= URGENT_SECONDS;
  return html`<span class="ts-clock" role="timer" aria-label=${t("clock.left")} data-urgent=${urgent}>
    <${Icon} name=${urgent ? "warning" : "clock"} />${countdown(seconds)}
  </span>`;
}

/** The time bank of each seat that a person holds. @param {{scene: Scene, skew: number}} props */
export function Banks({ scene: { table, view, names }, skew }) {
  const banks = view.status === "playing" ? (view.banks ?? []) : [];
  useTicking(banks.length > 0 && !table.paused);
  if (!banks.length) return null;
  return html`<ul class="ts-banks" aria-label=${t("clock.banks")}>
    ${banks.map((bank, seat) => {
      const { player_id, resigned } = table.players[seat];
      if (!player_id || resigned) return null;
      const deadline = view.to_move.includes(seat) && table.deadlines?.[seat];
      const left = deadline ? deadline - skew - Date.now() : (bank ?? 0);
      return html`<li data-running=${Boolean(deadline)}>
        <${SeatChip} seat=${seat} name=${names[seat]} /><span>${countdown(inSeconds(left))}</span>
      </li>`;
    })}
  </ul>`;
}
