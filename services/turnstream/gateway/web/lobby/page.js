/** The front page. */

/** @import { Game } from "../core/games.js" */

import { loadGames } from "../core/games.js";
import { useLoad } from "../core/hooks.js";
import { refreshInbox } from "../core/inbox.js";
import { t } from "../core/language.js";
import { html, useEffect, useState } from "../core/preact.js";
import { Loading } from "../ui/controls.js";
import { Cover } from "../ui/cover.js";
import { Icon } from "../ui/icon.js";
import { Tip } from "../ui/tip.js";
import { useTitle } from "../ui/title.js";
import { NewTable, QuickGame } from "./new-table.js";
import { useMyTables } from "./seatless.js";
import { PagedTables, TableList } from "./table-list.js";

const TABLES_EVERY = 5000;
const GAMES_EVERY = 15_000;

/** @param {{game: Game}} props */
function GameCard({ game }) {
  const [asked, ask] = useState(/** @type {"quick" | "table" | null} */ (null));
  const { min_seats, max_seats, stand_in_cards, available } = game.info;
  const seats = min_seats === max_seats ? min_seats : `${min_seats}–${max_seats}`;
  return html`<li>
    <article class="ts-card ts-game-card" aria-label=${game.name}>
      <${Cover} game=${game} />
      <h3>${game.name}</h3>
      <p>${game.texts.tagline}</p>
      <div class="ts-row">
        <span class="ts-tag"><${Icon} name="person" />${t("lobby.seats", { seats })}</span>
        ${
          stand_in_cards &&
          html`<${Tip} text=${t("cards.stand_in.help")}><span class="ts-tag">${t("cards.stand_in")}</span><//>`
        }
        ${!available && html`<span class="ts-tag ts-lit">${t("lobby.down")}</span>`}
      </div>
      <div class="ts-row">
        <button class="primary" disabled=${!available} onClick=${() => ask("quick")}>${t("lobby.quick")}</button>
        <button disabled=${!available} onClick=${() => ask("table")}>${t("lobby.new")}</button>
      </div>
    </article>
    ${asked && html`<${asked === "quick" ? QuickGame : NewTable} game=${game} onClose=${() => ask(null)} />`}
  </li>`;
}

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
      <ul class="ts-games">${games.map((game) => html`<${GameCard} key=${game.info.id} game=${game} />`)}</ul>
    </section>
    <div class="ts-lobby-lists">${listed("open")}${listed("playing")}</div>
  </div>`;
}
