/** @import { Game } from "../core/games.js" */
/** @import { Api } from "../core/types.js" */

import { get } from "../core/api.js";
import { loadGames } from "../core/games.js";
import { useLoad } from "../core/hooks.js";
import { number, t } from "../core/language.js";
import { tellApart } from "../core/names.js";
import { html } from "../core/preact.js";
import { local } from "../core/root.js";
import { navigate } from "../core/router.js";
import { me, NAMES_EVERY } from "../core/session.js";
import { Loading } from "../ui/controls.js";
import { useTitle } from "../ui/title.js";
import { BestScores } from "./best-scores.js";

const MOST_PILLS = 8;

/** @param {string} ruleset @returns {Promise<Api["Leaderboard"]>} */
const loadLeaders = (ruleset) => get(`/leaderboards/${ruleset}`);

/** @param {{ruleset: string}} props */
function Leaders({ ruleset }) {
  const { data, error } = useLoad(() => loadLeaders(ruleset), [ruleset], NAMES_EVERY);
  if (!data) return html`<${Loading} error=${error} />`;
  const leaders = data.items;
  if (!leaders.length) return html`<p class="ts-empty">${t("leaders.empty")}</p>`;
  const called = tellApart(leaders);
  return html`<table class="ts-table ts-leaders">
    <thead>
      <tr>
        <th scope="col">#</th>
        <th scope="col" class="ts-words">${t("leaders.player")}</th>
        <th scope="col">${t("player.rating")}</th>
        <th scope="col">${t("player.games")}</th>
      </tr>
    </thead>
    <tbody>
      ${leaders.map(
        ({ player_id, rating, games }) => html`<tr data-mine=${player_id === me.value?.player_id}>
          <td>${leaders.findIndex((other) => other.rating === rating) + 1}</td>
          <th scope="row"><a href=${local(`/players/${player_id}`)}><bdi>${called(player_id)}</bdi></a></th>
          <td><b>${number(rating)}</b></td>
          <td>${number(games)}</td>
        </tr>`,
      )}
    </tbody>
  </table>`;
}

/** @param {{games: Game[], shown?: string}} props */
function GameChoice({ games, shown }) {
  if (games.length > MOST_PILLS) {
    const go = (/** @type {any} */ event) => navigate(`/leaderboards/${event.target.value}`);
    return html`<select aria-label=${t("leaders.games")} value=${shown} onChange=${go}>
      ${games.map(({ info: { id }, name }) => html`<option value=${id}>${name}</option>`)}
    </select>`;
  }
  return html`<nav class="ts-row ts-pills" aria-label=${t("leaders.games")}>
    ${games.map(
      ({ info: { id }, name }) =>
        html`<a href=${local(`/leaderboards/${id}`)} aria-current=${id === shown && "page"}>${name}</a>`,
    )}
  </nav>`;
}

/** @param {{ruleset?: string}} props */
export function LeaderboardPage({ ruleset }) {
  const { data: games, error } = useLoad(loadGames, []);
  useTitle(t("nav.leaderboards"));
  if (!games) return html`<${Loading} error=${error} />`;
  const shown = ruleset ?? games[0]?.info.id;
  const game = games.find(({ info }) => info.id === shown);
  return html`<div class="ts-page ts-narrow ts-stack">
    <h1>${t("nav.leaderboards")}</h1>
    <${GameChoice} games=${games} shown=${shown} />
    ${
      !game?.info.cooperative &&
      game?.info.max_seats !== 1 &&
      html`<section class="ts-card">
        ${shown && html`<${Leaders} ruleset=${shown} />`}
        <small>${t("leaders.help")}</small>
        <small>${t("leaders.repeats")}</small>
      </section>`
    }
    ${game?.info.min_seats === 1 && html`<${BestScores} game=${game} />`}
    ${game?.info.cooperative && html`<small>${t("leaders.cooperative")}</small>`}
  </div>`;
}
