/** A tournament's live page. */

/** @import { Tournament } from "./shared.js" */

import { command } from "../core/api.js";
import { loadGames } from "../core/games.js";
import { useLoad } from "../core/hooks.js";
import { t, together } from "../core/language.js";
import { html } from "../core/preact.js";
import { isMe } from "../core/seats.js";
import { useIsModerator } from "../moderation/own.js";
import { Loading, Problem } from "../ui/controls.js";
import { Icon } from "../ui/icon.js";
import { useTitle } from "../ui/title.js";
import { Evidence, Scoring, Terms } from "./about.js";
import { Rounds, Standings } from "./results.js";
import { loadStyles, namesIn, stageOf, titleOf, useTournament } from "./shared.js";
import { Controls, Invitation, MyPart } from "./taking-part.js";

/** @param {{tournament: Tournament, nameOf: (playerId: string) => string}} props */
function Winners({ tournament, nameOf }) {
  const best = tournament.standings.filter(({ rank, points }) => rank === 1 && points > 0);
  if (!tournament.ending || tournament.ending === "cancelled" || !best.length) return null;
  const names = together(best.map((one) => nameOf(one.player_id)));
  return html`<div class="ts-banner">
    <p><${Icon} name="crown" /><b>${t("tournament.winners", { count: best.length, names })}</b></p>
  </div>`;
}

/** @param {{id: string}} props */
export function TournamentPage({ id }) {
  const { data: tournament, error, reload } = useTournament(id);
  const { data: loaded, error: failure } = useLoad(
    () => Promise.all([loadGames(), loadStyles()]),
    [],
  );
  const isModerator = useIsModerator();
  useTitle(tournament && titleOf(tournament));
  if (!tournament || !loaded) return html`<${Loading} error=${error ?? failure} />`;

  const game = loaded[0].find(({ info }) => info.id === tournament.ruleset);
  const isOver = tournament.status === "finished";
  const mayManage = !isOver && isMe(tournament.organiser);
  const ask = (/** @type {string} */ what, body = {}) =>
    command(`/tournaments/${id}/${what}`, body).finally(reload);
  const nameOf = namesIn(tournament);
  const props = { tournament, ask, mayManage, nameOf };
  const organiser = nameOf(tournament.organiser);

  return html`<div class="ts-page ts-tournament">
    <section class="ts-card">
      <header>
        <h1><bdi>${titleOf(tournament)}</bdi></h1>
        <p>${t("tournament.byline", { game: game?.name ?? tournament.ruleset, organiser })}</p>
        <p role="status"><b>${stageOf(tournament)}</b></p>
      </header>
      ${error && html`<${Problem} error=${error} />`}
      ${!isOver && !tournament.available && html`<p class="ts-banner" role="status">${t("tournament.down")}</p>`}
      <${Winners} ...${props} />
      <${MyPart} ...${props} />
      ${!isOver && html`<${Invitation} ...${props} />`}
      <${Controls} ...${props} mayCancel=${mayManage || isModerator} />
    </section>
    <div class="ts-stack">
      <${Standings} ...${props} />
      <${Rounds} ...${props} />
    </div>
    <div class="ts-stack">
      <${Terms} tournament=${tournament} game=${game} />
      <${Scoring} tournament=${tournament} />
      <${Evidence} tournament=${tournament} />
    </div>
  </div>`;
}
