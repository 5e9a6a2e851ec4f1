/** A tournament's standings, and the tables of its rounds. */

/** @import { Api } from "../core/types.js" */
/** @import { Props } from "./taking-part.js" */

import { number, t, together } from "../core/language.js";
import { html, useState } from "../core/preact.js";
import { local } from "../core/root.js";
import { isMe } from "../core/seats.js";
import { Action } from "../ui/controls.js";
import { confirmed } from "../ui/dialog.js";

/** @typedef {Props & {mayManage: boolean, nameOf: (playerId: string) => string}} Managed */

/** @param {number} value */
export const points = (value) => number(value, 2);

/** @param {Managed & {standing: Api["TournamentStanding"]}} props */
function Entrant({ tournament, ask, mayManage, nameOf, standing }) {
  const { player_id, state } = standing;
  const name = nameOf(player_id);
  const remove = async () =>
    (await confirmed("remove_entrant", { name })) && ask("remove", { player_id });
  const hasStarted = tournament.round > 0;
  return html`<tr data-mine=${isMe(player_id)}>
    ${hasStarted && html`<td>${standing.rank}</td>`}
    <th scope="row">
      <a href=${local(`/players/${player_id}`)}><bdi>${name}</bdi></a>
      ${state !== "in" && html` <span class="ts-tag">${t(`tournament.state.${state}`)}</span>`}
    </th>
    ${
      hasStarted &&
      html`<td><b>${points(standing.points)}</b></td>
        <td>${points(standing.opponents_points)}</td>
        <td>${standing.wins}</td>`
    }
    ${
      mayManage &&
      html`<td>${
        state !== "removed" &&
        !isMe(player_id) &&
        html`<${Action} class="ts-bare" icon="close" aria-label=${t("tournament.remove", { name })}
          title=${t("tournament.remove", { name })} does=${remove} />`
      }</td>`
    }
  </tr>`;
}

/** @param {Managed} props */
export function Standings(props) {
  const { round, standings } = props.tournament;
  const heading = (/** @type {string} */ column) =>
    html`<th scope="col"><abbr title=${t(`tournament.column.${column}`)}>${t(`tournament.column.${column}.short`)}</abbr></th>`;
  const table = html`<table class="ts-table ts-leaders ts-entrants">
    <thead>
      <tr>
        ${round > 0 && html`<th scope="col">#</th>`}
        <th scope="col" class="ts-words">${t("leaders.player")}</th>
        ${round > 0 && ["points", "opponents_points", "wins"].map(heading)}
        ${props.mayManage && html`<td></td>`}
      </tr>
    </thead>
    <tbody>
      ${standings.map((one) => html`<${Entrant} key=${one.player_id} ...${props} standing=${one} />`)}
    </tbody>
  </table>`;
  return html`<section class="ts-card">
    <h2>${round ? t("tournament.standings") : t("tournament.entrants", { count: standings.length })}</h2>
    ${standings.length ? table : html`<p class="ts-empty">${t("tournament.nobody")}</p>`}
  </section>`;
}

/** @param {Managed & {game: Api["TournamentGame"], n: number}} props */
function Game({ game, n, nameOf, ask, mayManage }) {
  const { table_id, status, called_off, players } = game;
  const end = async () => (await confirmed("call_off", { n })) && ask("end-table", { table_id });
  const stage = called_off && status === "abandoned" ? "called_off" : status;
  const bestFirst = players.toSorted((one, other) => (other.points ?? 0) - (one.points ?? 0));
  return html`<li data-mine=${players.some((one) => isMe(one.player_id))}>
    <div class="ts-row">
      <a href=${local(`/tables/${table_id}`)}>${t("tournament.table", { n })}</a>
      <span class="ts-tag ${status === "playing" ? "ts-lit" : ""}">${t(`tournament.game.${stage}`)}</span>
    </div>
    <ul>
      ${bestFirst.map(
        (one) => html`<li>
          <span>
            <bdi>${nameOf(one.player_id)}</bdi>
            ${one.forfeit && html` <span class="ts-tag">${t(`tournament.forfeit.${one.forfeit}`)}</span>`}
          </span>
          ${one.points !== null && html`<b>${points(one.points)}</b>`}
        </li>`,
      )}
    </ul>
    ${mayManage && status === "playing" && html`<${Action} class="ts-small" does=${end}>${t("tournament.end_table", { n })}<//>`}
  </li>`;
}

/** Shows the latest round, until the viewer chooses an earlier one. @param {Managed} props */
export function Rounds(props) {
  const { rounds } = props.tournament;
  const [chosen, choose] = useState(0);
  const shown = rounds[(chosen || rounds.length) - 1];
  if (!shown) return null;
  const pick = (/** @type {any} */ { target }) =>
    choose(Number(target.value) === rounds.length ? 0 : Number(target.value));
  return html`<section class="ts-card">
    <div class="ts-row ts-apart">
      <h2>${t("tournament.tables")}</h2>
      <select aria-label=${t("tournament.round.label")} value=${shown.number} onChange=${pick}>
        ${rounds.map((one) => html`<option value=${one.number}>${t("tournament.round", { round: one.number })}</option>`)}
      </select>
    </div>
    <ul class="ts-pairings">
      ${shown.games.map(
        (game, at) => html`<${Game} key=${game.table_id} ...${props} game=${game} n=${at + 1} />`,
      )}
    </ul>
    ${shown.byes.length > 0 && html`<p>${t("tournament.byes", { names: together(shown.byes.map(props.nameOf)) })}</p>`}
  </section>`;
}
