/** What anyone may know of a player: ratings, averages and finished games. */

/** @import { Game } from "../core/games.js" */
/** @import { Api } from "../core/types.js" */

import { get } from "../core/api.js";
import { loadGames } from "../core/games.js";
import { useLoad } from "../core/hooks.js";
import { number, t } from "../core/language.js";
import { idTag, legible } from "../core/names.js";
import { html } from "../core/preact.js";
import { isMe } from "../core/seats.js";
import { me, NAMES_EVERY } from "../core/session.js";
import { inWords } from "../core/template.js";
import { Complaints } from "../moderation/complaints.js";
import { ModeratorMark } from "../moderation/marks.js";
import { useIsModerator } from "../moderation/own.js";
import { Sanctions } from "../moderation/sanctions.js";
import { Loading } from "../ui/controls.js";
import { useTitle } from "../ui/title.js";
import { History } from "./history.js";

/** @param {string} id @returns {Promise<Api["PlayerPage"]>} */
const loadPlayer = (id) => get(`/players/${id}`);

/** @param {{career: Api["GameRecord"], game?: Game}} props */
function CareerCard({ career, game }) {
  const sources = Object.entries(career.average_sources).filter(([, points]) => points);
  const largest = Math.max(...sources.map(([, points]) => Math.abs(points)));
  const figures = {
    rating: career.rating === null ? "–" : number(career.rating),
    games: number(career.games),
    wins: number(career.wins),
    average: number(career.average_score, 1),
  };
  const isRated = career.rating !== null || !(game?.info.cooperative || game?.info.max_seats === 1);
  const shown = Object.entries(figures).filter(([key]) => isRated || key !== "rating");
  return html`<section class="ts-card">
    <h2>${game?.name ?? career.ruleset}</h2>
    <dl class="ts-figures">
      ${shown.map(([key, value]) => html`<div><dt>${t(`player.${key}`)}</dt><dd>${value}</dd></div>`)}
    </dl>
    ${sources.length > 0 && html`<h3>${t("player.sources")}</h3>`}
    <dl class="ts-bars">
      ${sources
        .sort(([, one], [, other]) => other - one)
        .map(
          ([source, points]) => html`<div>
            <dt>${game?.label("source", source) ?? inWords(source)}</dt>
            <dd>
              <span data-negative=${points < 0} style=${{ width: `${(Math.abs(points) / largest) * 75}%` }} />
              ${number(points, 1)}
            </dd>
          </div>`,
        )}
    </dl>
  </section>`;
}

/** @param {{id: string}} props */
export function PlayerPage({ id }) {
  const moderates = useIsModerator();
  const { data, error, reload } = useLoad(
    () => Promise.all([loadPlayer(id), loadGames()]),
    [id],
    NAMES_EVERY,
  );
  useTitle(data?.[0].name);
  if (!data) return html`<${Loading} error=${error} />`;
  const [player, games] = data;
  const name = legible(player.name);
  const isAnother = me.value && !isMe(id);
  return html`<div class="ts-page ts-narrow ts-stack">
    <div class="ts-row">
      <h1><bdi>${name}</bdi></h1>
      <span class="ts-tag">${idTag(id)}</span>${player.moderator && html`<${ModeratorMark} />`}
    </div>
    ${
      isAnother &&
      moderates &&
      html`<section class="ts-card">
        <h2>${t("moderation.title")}</h2>
        <${Sanctions} id=${id} name=${name} onChange=${reload} />
      </section>`
    }
    ${player.games.map(
      (career) =>
        html`<${CareerCard} career=${career} game=${games.find(({ info }) => info.id === career.ruleset)} />`,
    )}
    <h2>${t("player.history")}</h2>
    <${History} playerId=${id} games=${games} onVoid=${reload} />
    ${isAnother && html`<section class="ts-card"><${Complaints} about=${{ player_id: id }} name=${name} /></section>`}
  </div>`;
}
