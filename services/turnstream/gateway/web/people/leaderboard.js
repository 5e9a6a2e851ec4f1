/** @import { Api } from "../core/types.js" */

import { get } from "../core/api.js";
import { loadGames } from "../core/games.js";
import { useLoad } from "../core/hooks.js";
import { number, t } from "../core/language.js";
import { html } from "../core/preact.js";
import { me, NAMES_EVERY } from "../core/session.js";
import { Loading } from "../ui/controls.js";
import { useTitle } from "../ui/title.js";

/** @param {string} ruleset @returns {Promise<Api["Leaderboard"]>} */
const loadLeaders = (ruleset) => get(`/leaderboards/${ruleset}`);

/** @param {{ruleset: string}} props */
function Leaders({ ruleset }) {
  const { data, error } = useLoad(() => loadLeaders(ruleset), [ruleset], NAMES_EVERY);
  if (!data) return html`<${Loading} error=${error} />`;
  const leaders = data.items;
  if (!leaders.length) return html`<p class="ts-empty">${t("leaders.empty")}</p>`;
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
        ({
          player_id,
          name,
          rating,
          games,
        }) => html`<tr data-mine=${player_id === me.value?.player_id}>
          <td>${leaders.findIndex((other) => other.rating === rating) + 1}</td>
          <th scope="row"><a href="/players/${player_id}"><bdi>${name ?? t("seat.erased")}</bdi></a></th>
          <td><b>${number(rating)}</b></td>
          <td>${number(games)}</td>
        </tr>`,
      )}
    </tbody>
  </table>`;
}

/** @param {{ruleset?: string}} props */
export function LeaderboardPage({ ruleset }) {
  const { data: games, error } = useLoad(loadGames, []);
  useTitle(t("nav.leaderboards"));
  if (!games) return html`<${Loading} error=${error} />`;
  const shown = ruleset ?? games[0]?.info.id;
  return html`<div class="ts-page ts-narrow ts-stack">
    <h1>${t("nav.leaderboards")}</h1>
    <nav class="ts-row ts-pills" aria-label=${t("leaders.games")}>
      ${games.map(
        ({ info: { id }, name }) =>
          html`<a href="/leaderboards/${id}" aria-current=${id === shown && "page"}>${name}</a>`,
      )}
    </nav>
    <section class="ts-card">
      ${shown && html`<${Leaders} ruleset=${shown} />`}
      <small>${t("leaders.help")}</small>
    </section>
  </div>`;
}
