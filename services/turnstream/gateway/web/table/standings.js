/** How a game came out. */

/** @import { Api, Moment, Result, Table } from "../core/types.js" */
/** @import { Scene } from "./board.js" */

import { get, write } from "../core/api.js";
import { commandWithNonce } from "../core/evidence.js";
import { useLoad } from "../core/hooks.js";
import { number, t } from "../core/language.js";
import { html, useMemo } from "../core/preact.js";
import { navigate } from "../core/router.js";
import { emptySeats, madeByMe, mySeats } from "../core/seats.js";
import { Chart } from "../ui/chart.js";
import { Action } from "../ui/controls.js";
import { Icon } from "../ui/icon.js";
import { SeatChip } from "../ui/seat.js";
import { askBoard } from "./board.js";

/** @param {{scene: Scene, result: Result}} props */
export function Standings({ scene: { game, names }, result }) {
  const ranked = result.standings.toSorted((one, other) => one.rank - other.rank);
  const sources = [...new Set(ranked.flatMap((standing) => Object.keys(standing.sources)))];
  const scored = sources.filter((source) => ranked.some((standing) => standing.sources[source]));
  return html`<div class="ts-wide ts-fitted" tabindex="0" role="group" aria-label=${t("result.title")}>
    <table class="ts-table ts-standings" data-crowded=${ranked.length > 3}>
      <thead>
        <tr>
          <td></td>
          ${ranked.map(
            ({ seat, rank }) => html`<th scope="col" data-won=${rank === 1}>
              <span class="ts-rank">${rank === 1 && html`<${Icon} name="crown" />`}${t("rank", { rank })}</span>
              <${SeatChip} seat=${seat} name=${names[seat]} />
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
      <tfoot>
        <tr>
          <th scope="row">${t("result.total")}</th>
          ${ranked.map((standing) => html`<td>${number(standing.score)}</td>`)}
        </tr>
      </tfoot>
    </table>
  </div>`;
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

/** Takes as many seats at a hot-seat rematch as were held before, and gives them the same names.
 * @param {Table} table @param {Table} next */
async function keepSeats(table, next) {
  const path = `/tables/${next.table_id}`;
  const before = mySeats(table);
  const missing = Math.min(before.length - mySeats(next).length, emptySeats(next).length);
  for (let taken = 0; taken < missing; taken++) {
    await commandWithNonce(`${path}/join`, {}, next.table_id);
  }
  const now = mySeats(await get(path));
  const seat_names = next.players.map(
    (_, seat) => table.seat_names?.[before[now.indexOf(seat)]] ?? null,
  );
  await write("PUT", `${path}/notes`, { body: { seat_names } });
}

/** @param {Table} table */
export async function rematch(table) {
  /** @type {Table | "" | null | undefined} */
  const made = table.rematch && (await get(`/tables/${table.rematch}`));
  // Only a player who makes or joins the rematch sends a nonce for its seed.
  const needsSeat =
    !made || (made.status === "open" && mySeats(table).length && !mySeats(made).length);
  const next = needsSeat ? await commandWithNonce(`/tables/${table.table_id}/rematch`) : made;
  const fewerSeats = mySeats(next).length < mySeats(table).length;
  if (fewerSeats && next.status === "open" && madeByMe(next)) await keepSeats(table, next);
  navigate(`/tables/${next.table_id}`);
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
        ${
          (mySeats(table).length > 0 || madeByMe(table)) &&
          html`<${Action} class="primary" does=${() => rematch(table)}>
            ${t(table.rematch ? "result.join_rematch" : "result.rematch")}
          <//>`
        }
        ${view.state !== null && html`<a class="ts-button" href="${path}/replay">${t("result.replay")}</a>`}
      </div>
    </header>
    ${view.result && html`<${Standings} scene=${scene} result=${view.result} />`}
    ${data && html`<${Course} scene=${scene} moments=${data.moments} />`}
  </section>`;
}
