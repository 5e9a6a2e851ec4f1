/** A player's finished games. A rated game at a link-only table shows without a link. */

/** @import { Game } from "../core/games.js" */
/** @import { Api } from "../core/types.js" */

import { get } from "../core/api.js";
import { useLoad } from "../core/hooks.js";
import { ago, t } from "../core/language.js";
import { tellApart } from "../core/names.js";
import { html, useState } from "../core/preact.js";
import { NAMES_EVERY } from "../core/session.js";
import { TableRow } from "../lobby/table-list.js";
import { EndOrVoid } from "../moderation/tables.js";
import { Loading } from "../ui/controls.js";
import { Cover } from "../ui/cover.js";

const PAGE = 8;
const LARGEST_PAGE = 200;

/** @param {string} playerId @param {number} count */
async function latestGames(playerId, count) {
  const wishes = new URLSearchParams();
  /** @type {Api["PastGame"][]} */
  const played = [];
  while (true) {
    wishes.set("limit", String(Math.min(count - played.length, LARGEST_PAGE)));
    /** @type {Api["PastGames"]} */
    const { items, next } = await get(`/players/${playerId}/games?${wishes}`);
    played.push(...items);
    if (!next || played.length >= count) return { played, more: Boolean(next) };
    wishes.set("before", String(next));
  }
}

/** @param {{past: Api["PastGame"], game?: Game, playerId: string}} props */
function UnlinkedRow({ past: { ruleset, ended_at, voided, players }, game, playerId }) {
  const called = tellApart(players);
  const theirs = players.find((one) => one.player_id === playerId);
  const place = theirs && [t("rank", theirs), theirs.score].filter((part) => part !== null);
  const facts = [ago(ended_at), t("setting.rated"), t("history.link_only")];
  return html`<div class="ts-table-row">
    <${Cover} game=${game} />
    <div>
      <header>
        <b>${game?.name ?? ruleset}</b>
        ${
          voided
            ? html`<span class="ts-tag">${t("void.tag")}</span>`
            : place &&
              html`<span class="ts-tag ${theirs.rank === 1 ? "ts-lit" : ""}">${place.join(" · ")}</span>`
        }
      </header>
      <p>
        ${players.map(
          ({ player_id, gave_up }, at) =>
            html`${at > 0 && ", "}<span><bdi>${called(player_id)}</bdi>${gave_up && html` <small>${t("history.gave_up")}</small>`}</span>`,
        )}
      </p>
      <small>${facts.join(" · ")}</small>
    </div>
  </div>`;
}

/** @param {{playerId: string, games: Game[], onVoid: () => void}} props */
export function History({ playerId, games, onVoid }) {
  const [count, setCount] = useState(PAGE);
  const load = () => latestGames(playerId, count);
  const { data, error, reload } = useLoad(load, [playerId], NAMES_EVERY);
  if (!data) return html`<${Loading} error=${error} />`;
  if (!data.played.length) return html`<p class="ts-empty">${t("player.empty")}</p>`;

  function showMore() {
    setCount(count * 2);
    reload();
  }

  function afterVoid() {
    reload();
    onVoid();
  }

  return html`<ul class="ts-tables ts-history">
      ${data.played.map((past) => {
        const { table } = past;
        const shared = { playerId, game: games.find(({ info }) => info.id === past.ruleset) };
        if (!table) return html`<li><${UnlinkedRow} past=${past} ...${shared} /></li>`;
        return html`<li key=${table.table_id}>
          <${TableRow} table=${table} ...${shared} /><${EndOrVoid} table=${table} onDone=${afterVoid} />
        </li>`;
      })}
    </ul>
    ${data.more && html`<button onClick=${showMore}>${t("lobby.more")}</button>`}`;
}
