/** The lists of tournaments. */

/** @import { Game } from "../core/games.js" */
/** @import { Api } from "../core/types.js" */

import { get } from "../core/api.js";
import { loadGames } from "../core/games.js";
import { useLoad } from "../core/hooks.js";
import { ago, t } from "../core/language.js";
import { html, useState } from "../core/preact.js";
import { local } from "../core/root.js";
import { me, NAMES_EVERY } from "../core/session.js";
import { Loading } from "../ui/controls.js";
import { Cover } from "../ui/cover.js";
import { Icon } from "../ui/icon.js";
import { useTitle } from "../ui/title.js";
import { NewTournament, sizesOf } from "./create.js";
import { stageOf, titleOf } from "./shared.js";

/** @param {{tournament: Api["TournamentSummary"], games: Game[]}} props */
function Row({ tournament, games }) {
  const game = games.find(({ info }) => info.id === tournament.ruleset);
  const facts = [
    game?.name ?? tournament.ruleset,
    t("tournament.entrants", { count: tournament.entrants }),
    ago(tournament.created_at),
  ];
  return html`<a class="ts-table-row" href=${local(`/tournaments/${tournament.tournament_id}`)}>
    <${Cover} game=${game} />
    <div>
      <header>
        <b><bdi>${titleOf(tournament)}</bdi></b>
        <span class="ts-tag ${tournament.status === "open" ? "ts-lit" : ""}">${stageOf(tournament)}</span>
      </header>
      <small>${facts.join(" · ")}</small>
    </div>
  </a>`;
}

/** One page of a list, and on request those after it.
 * @param {{path: string, games: Game[], empty: string, before?: number}} props */
function Listed({ path, games, empty, before }) {
  const [wantsMore, askForMore] = useState(false);
  /** @returns {Promise<Api["TournamentList"]>} */
  const load = () => get(before ? `${path}?before=${before}` : path);
  const { data, error } = useLoad(load, [path, before], NAMES_EVERY);
  if (!data) return html`<${Loading} error=${error} />`;
  if (!data.items.length) return html`<p class="ts-empty">${empty}</p>`;
  const older = wantsMore
    ? html`<${Listed} path=${path} games=${games} empty="" before=${data.items.at(-1)?.created_at} />`
    : html`<button onClick=${() => askForMore(true)}>${t("tournaments.older")}</button>`;
  return html`${data.items.map((one) => html`<${Row} key=${one.tournament_id} tournament=${one} games=${games} />`)}
    ${data.more && older}`;
}

export function TournamentsPage() {
  const { data: games, error } = useLoad(loadGames, []);
  const [isCreating, setCreating] = useState(false);
  useTitle(t("tournaments.title"));
  if (!games) return html`<${Loading} error=${error} />`;
  const suitable = games.filter((game) => sizesOf(game).length);

  const section = (/** @type {string} */ kind, /** @type {string} */ path) =>
    html`<section class="ts-stack" key="${kind} ${me.value?.player_id}">
      <h2>${t(`tournaments.${kind}`)}</h2>
      <${Listed} path=${path} games=${games} empty=${t(`tournaments.${kind}.empty`)} />
    </section>`;

  return html`<div class="ts-page ts-narrow ts-stack">
    <h1>${t("tournaments.title")}</h1>
    <p>${t("tournaments.promise")}</p>
    <div class="ts-row">
      <button class="primary" disabled=${!suitable.length} onClick=${() => setCreating(true)}>
        <${Icon} name="plus" />${t("tournaments.new")}
      </button>
    </div>
    ${me.value && section("mine", "/me/tournaments")}
    ${section("public", "/tournaments")}
    ${isCreating && html`<${NewTournament} games=${suitable} onClose=${() => setCreating(false)} />`}
  </div>`;
}
