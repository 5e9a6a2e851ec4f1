/** Stopping the clocks and restarting them, alone or by asking the other players. */

/** @import { Table } from "../core/types.js" */
/** @import { LiveTable } from "./live.js" */

import { duration, t } from "../core/language.js";
import { html, useState } from "../core/preact.js";
import { inCharge, isMe, openQuestion, organises, stillPlays } from "../core/seats.js";
import { Action } from "../ui/controls.js";

const PAUSE_MINUTES = [5, 15, 60, 8 * 60, 24 * 60, 3 * 24 * 60, 7 * 24 * 60, 14 * 24 * 60];
const USUAL_PAUSE_SECONDS = 15 * 60;

/** T11: whether the viewer may switch the clocks "alone", must "ask", or may do neither.
 * @param {Table} table */
function sayOverClocks(table) {
  if (table.tournament) return null;
  if (organises(table)) return "alone";
  if (!stillPlays(table)) return null;
  const endless = table.paused && !table.paused_until;
  const rivals = table.players.some(
    (who) => who.player_id && !isMe(who.player_id) && !who.resigned,
  );
  if (endless || !rivals || (inCharge(table) && !table.rated)) return "alone";
  return openQuestion(table, "pause", "resume") ? null : "ask";
}

/** The button of the banner that says that the clocks are paused.
 * @param {LiveTable} live @param {Table} table */
export function restart(live, table) {
  const say = sayOverClocks(table);
  return (
    say !== null && {
      label: t(say === "ask" ? "clock.ask_resume" : "clock.resume"),
      does: () => live.ask("pause", { paused: false, ask: true }),
    }
  );
}

/** @param {{live: LiveTable, table: Table}} props */
export function Pause({ live, table }) {
  const clock = table.settings.clock_seconds;
  // A pause in a rated game always has an end. Elsewhere, 0 stands for none.
  const usual = table.rated ? Math.max(USUAL_PAUSE_SECONDS, clock ?? 0) : 0;
  const [seconds, setSeconds] = useState(usual);
  const say = sayOverClocks(table);
  if (!clock || table.paused || !say) return null;
  const lengths = [...new Set([usual, ...PAUSE_MINUTES.map((minutes) => minutes * 60)])];
  return html`<div class="ts-row">
    <${Action} icon="pause" does=${() => live.ask("pause", { seconds: seconds || null, ask: true })}>
      ${t(say === "ask" ? "clock.ask_pause" : "clock.pause")}
    <//>
    <select aria-label=${t("clock.pause.length")} value=${seconds}
      onChange=${(/** @type {any} */ event) => setSeconds(Number(event.target.value))}>
      ${lengths
        .sort((one, other) => one - other)
        .map(
          (each) =>
            html`<option value=${each}>${each ? duration(each) : t("clock.pause.endless")}</option>`,
        )}
    </select>
  </div>`;
}
