/** The front page. */

import { loadGames } from "../core/games.js";
import { useLoad } from "../core/hooks.js";
import { refreshInbox } from "../core/inbox.js";
import { t } from "../core/language.js";
import { html, useEffect } from "../core/preact.js";
import { Loading } from "../ui/controls.js";
import { useTitle } from "../ui/title.js";
import { Games } from "./games.js";
import { useMyTables } from "./seatless.js";
import { PagedTables, TableList } from "./table-list.js";

const TABLES_EVERY = 5000;
const GAMES_EVERY = 15_000;

export function Lobby() {
  const { data: games, error } = useLoad(loadGames, [], GAMES_EVERY);
  const mine = useMyTables();
  useTitle("");
  useEffect(() => void refreshInbox(), []);
  if (!games) return html`<${Loading} error=${error} />`;

  const listed = (/** @type {string} */ status) => html`<section>
    <h2>${t(`lobby.${status}`)}</h2>
    <${PagedTables} path="/tables?status=${status}" every=${TABLES_EVERY} games=${games}
      empty=${t(`lobby.${status}.empty`)} />
  </section>`;

  return html`<div class="ts-page ts-stack ts-lobby">
    <header class=${mine.length ? "ts-unseen" : "ts-welcome"}>
      <h1>${t("lobby.title")}</h1>
      <p>${t("lobby.promise")}</p>
    </header>
    ${
      mine.length > 0 &&
      html`<section>
        <h2>${t("lobby.mine")}</h2>
        <${TableList} tables=${mine} games=${games} />
      </section>`
    }
    <section>
      <h2 class=${mine.length ? "" : "ts-unseen"}>${t("lobby.games")}</h2>
      <${Games} games=${games} />
    </section>
    <div class="ts-lobby-lists">${listed("open")}${listed("playing")}</div>
  </div>`;
}
