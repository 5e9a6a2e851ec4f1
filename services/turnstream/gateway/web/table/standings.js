/** How a game came out. */

/** @import { Api, Moment, Result, Standing } from "../core/types.js" */
/** @import { Scene } from "./board.js" */

import { get } from "../core/api.js";
import { useLoad } from "../core/hooks.js";
import { isWin, placeInWords, sideOf } from "../core/kinds.js";
import { number, t } from "../core/language.js";
import { html, useMemo } from "../core/preact.js";
import { local } from "../core/root.js";
import { emptySeats, isMe, mySeats, replacedPlayers, seatNamesAt } from "../core/seats.js";
import { VoidNotice } from "../moderation/tables.js";
import { Chart } from "../ui/chart.js";
import { Action } from "../ui/controls.js";
import { Icon } from "../ui/icon.js";
import { SeatChip } from "../ui/seat.js";
import { askBoard } from "./board.js";
import { rematch } from "./rematch.js";
import { WayOn } from "./tournament.js";

/** Sentences on what a seat's rank and score do not show.
 * @param {Scene} scene @param {Standing} standing */
function remarks({ game, table, names }, standing) {
  const { seat, rank, tie_break } = standing;
  const name = names[seat];
  const reason = game.texts[`tie_break.${tie_break}`];
  const former = replacedPlayers(table)
    .filter((one) => one.seat === seat)
    .map((one) => t(`result.former.${one.state}`, { name: seatNamesAt(table, one.version)[seat] }));
  return [
    table.ending === "claimed" && rank === 1 && t("result.claimed", { name }),
    tie_break && t(reason ? "result.tie_break" : "result.tie_break.rules", { name, reason }),
    ...former,
    former.length > 0 && !emptySeats(table).includes(seat) && t("result.took_over", { name }),
    // A seat stays resigned when a bot takes it over, and the bot is not to be blamed for that.
    table.players[seat].resigned && t("result.resigned", { name }),
    standing.timed_out && t("result.timed_out", { name }),
    standing.mostly_stand_in && t("result.mostly_stand_in", { name }),
  ].filter(Boolean);
}

/** @param {{scene: Scene, result: Result}} props */
export function Standings({ scene, result }) {
  const { game, table, names } = scene;
  const all = result.standings.toSorted((one, other) => one.rank - other.rank);
  // Those of one side share a column, unless one of them has resigned.
  const alike = (/** @type {Standing} */ { seat, rank }) =>
    all.filter((other) => other.rank === rank && sideOf(table, seat).includes(other.seat));
  const ranked = all.filter((standing) => alike(standing)[0] === standing);
  const sources = [...new Set(ranked.flatMap((standing) => Object.keys(standing.sources)))];
  const scored = sources.filter((source) => ranked.some((standing) => standing.sources[source]));
  const notes = all.flatMap((standing) =>
    remarks(scene, standing).map(
      (text) => html`<li><${SeatChip} seat=${standing.seat} /><span>${text}</span></li>`,
    ),
  );
  return html`<div class="ts-wide ts-fitted" tabindex="0" role="group" aria-label=${t("result.title")}>
    <table class="ts-table ts-standings" data-crowded=${ranked.length > 3}>
      <thead>
        <tr>
          <td></td>
          ${ranked.map(
            (standing) => html`<th scope="col" data-won=${isWin(table, standing)}>
              <span class="ts-rank">
                ${isWin(table, standing) && html`<${Icon} name="crown" />`}${placeInWords(table, standing)}
              </span>
              ${alike(standing).map(({ seat }) => html`<${SeatChip} seat=${seat} name=${names[seat]} />`)}
            </th>`,
          )}
        </tr>
      </thead>
      <tbody>
        ${scored.map(
          (source) => html`<tr>
            <th scope="row">${game.label("source", source)}</th>
            ${ranked.map((standing) => html`<td>${number(standing.sources[source] ?? 0)}</td>`)}
          </tr>`,
        )}
      </tbody>
      <tfoot hidden=${table.ending === "claimed"}>
        <tr>
          <th scope="row">${t("result.total")}</th>
          ${ranked.map((standing) => html`<td>${number(standing.score)}</td>`)}
        </tr>
      </tfoot>
    </table>
  </div>
  ${table.kind?.lowest_wins && table.ending !== "claimed" && html`<small>${t("result.lowest")}</small>`}
  ${notes.length > 0 && html`<ul class="ts-remarks">${notes}</ul>`}`;
}

/** A chart of each seat's score from move to move, if the game's board exports `scores`.
 * @param {{scene: Scene, moments: Moment[], cursor?: number, onPick?: (version: number) => void}} props */
export function Course({ scene, moments, ...rest }) {
  const points = useMemo(
    () =>
      moments.flatMap(({ version, view }) => {
        const values = askBoard({ ...scene, view }, "scores");
        return values?.some((value) => value !== null) ? [{ x: version, values }] : [];
      }),
    [moments, scene.board],
  );
  if (points.length < 2) return null;
  return html`<section>
    <h3>${t("result.course")}</h3>
    <${Chart} label=${t("result.course")} points=${points} names=${scene.names} format=${number} ...${rest} />
  </section>`;
}

/** @param {{scene: Scene}} props */
export function Outcome({ scene }) {
  const { table, view, board } = scene;
  const path = `/tables/${table.table_id}`;
  const charted = Boolean(view.result && board?.scores);
  const { data } = useLoad(
    /** @returns {Promise<Api["Replay"]> | null} */
    () => (charted ? get(`${path}/replay?face_up=true`) : null),
    [path, charted],
  );
  return html`<section class="ts-card ts-outcome">
    <header>
      <h2>${t(view.result ? "result.title" : "status.abandoned")}</h2>
      <div class="ts-row">
        <${WayOn} table=${table} />
        ${
          !table.tournament &&
          (mySeats(table).length > 0 || isMe(table.creator)) &&
          html`<${Action} class="primary" does=${() => rematch(table)}>
            ${t(table.rematch ? "result.join_rematch" : "result.rematch")}
          <//>`
        }
        ${view.state !== null && html`<a class="ts-button" href=${local(`${path}/replay`)}>${t("result.replay")}</a>`}
        ${table.settings.best_scores && html`<a class="ts-button" href=${local(`/leaderboards/${table.ruleset}`)}>${t("best.title")}</a>`}
      </div>
    </header>
    <${VoidNotice} table=${table} />
    ${view.result && html`<${Standings} scene=${scene} result=${view.result} />`}
    ${data && html`<${Course} scene=${scene} moments=${data.moments} />`}
  </section>`;
}
