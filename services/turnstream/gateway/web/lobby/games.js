/** The games on offer: a card for each, or a few cards and a list to search where there are many. */

/** @import { Game } from "../core/games.js" */

import { gameKindInWords, quickGameInWords } from "../core/kinds.js";
import { t } from "../core/language.js";
import { html, useState } from "../core/preact.js";
import { Cover } from "../ui/cover.js";
import { Dialog } from "../ui/dialog.js";
import { Icon } from "../ui/icon.js";
import { Tip } from "../ui/tip.js";
import { NewTable, QuickGame } from "./new-table.js";

const MOST_CARDS = 12;
const CARDS_AMONG_MANY = 3;
const TILES_AT_FIRST = 6;

/** @typedef {"about" | "quick" | "table" | null} Asked */

/** @param {{game: Game, ask: (asked: Asked) => void}} props */
function Offer({ game, ask }) {
  const { min_seats, max_seats, stand_in_cards, available } = game.info;
  const seats = min_seats === max_seats ? min_seats : `${min_seats}–${max_seats}`;
  return html`<p>${game.texts.tagline}</p>
    <div class="ts-row">
      <span class="ts-tag"><${Icon} name="person" />${t("lobby.seats", { seats })}</span>
      ${gameKindInWords(game.info).map((words) => html`<span class="ts-tag">${words}</span>`)}
      ${
        stand_in_cards &&
        html`<${Tip} text=${t("cards.stand_in.help")}><span class="ts-tag">${t("cards.stand_in")}</span><//>`
      }
      ${!available && html`<span class="ts-tag ts-lit">${t("lobby.down")}</span>`}
    </div>
    <div class="ts-row">
      <button class="primary" disabled=${!available} onClick=${() => ask("quick")}>${quickGameInWords(game.info)}</button>
      <button disabled=${!available} onClick=${() => ask("table")}>${t("lobby.new")}</button>
    </div>`;
}

/** @param {{game: Game, asked: Asked, ask: (asked: Asked) => void}} props */
function Question({ game, asked, ask }) {
  const onClose = () => ask(null);
  if (asked === "about") {
    return html`<${Dialog} title=${game.name} onClose=${onClose}><${Offer} game=${game} ask=${ask} /><//>`;
  }
  return (
    asked && html`<${asked === "quick" ? QuickGame : NewTable} game=${game} onClose=${onClose} />`
  );
}

/** @param {{game: Game}} props */
function GameCard({ game }) {
  const [asked, ask] = useState(/** @type {Asked} */ (null));
  return html`<li>
    <article class="ts-card ts-game-card" aria-label=${game.name}>
      <${Cover} game=${game} />
      <h3>${game.name}</h3>
      <${Offer} game=${game} ask=${ask} />
    </article>
    <${Question} game=${game} asked=${asked} ask=${ask} />
  </li>`;
}

/** @param {{game: Game}} props */
function GameTile({ game }) {
  const [asked, ask] = useState(/** @type {Asked} */ (null));
  return html`<li>
    <button aria-haspopup="dialog" onClick=${() => ask("about")}>
      <${Cover} game=${game} />
      <span>${game.name}${!game.info.available && html`<small>${t("lobby.down")}</small>`}</span>
    </button>
    <${Question} game=${game} asked=${asked} ask=${ask} />
  </li>`;
}

/** Games that run come first, and of those the ones with a board or a picture of their own.
 * @param {Game} game */
const prominence = (game) =>
  4 * Number(game.info.available) +
  2 * Number(Boolean(game.asset("board/board.js"))) +
  Number(Boolean(game.asset("board/cover.svg")));

/** Without case, accents or punctuation. @param {string} text */
const folded = (text) =>
  text
    .normalize("NFD")
    .replace(/[^\p{L}\p{N}]/gu, "")
    .toLowerCase();

/** @param {{games: Game[]}} props */
const Cards = ({ games }) =>
  html`<ul class="ts-games">${games.map((game) => html`<${GameCard} key=${game.info.id} game=${game} />`)}</ul>`;

/** @param {{games: Game[]}} props */
export function Games({ games }) {
  const [sought, seek] = useState("");
  const [isOpen, open] = useState(false);
  if (games.length <= MOST_CARDS) return html`<${Cards} games=${games} />`;

  const ranked = [...games].sort(
    (a, b) => prominence(b) - prominence(a) || a.name.localeCompare(b.name),
  );
  const wanted = folded(sought);
  const found = ranked.filter(({ name, info }) =>
    [name, info.id].some((one) => folded(one).includes(wanted)),
  );
  const cards = wanted ? [] : ranked.slice(0, CARDS_AMONG_MANY);
  const tiles = found.slice(
    cards.length,
    wanted || isOpen ? undefined : cards.length + TILES_AT_FIRST,
  );
  return html`<label class="ts-field ts-game-search">
      <span class="ts-unseen">${t("lobby.find", { count: games.length })}</span>
      <input type="search" placeholder=${t("lobby.find", { count: games.length })} value=${sought}
        onInput=${(/** @type {{target: HTMLInputElement}} */ event) => seek(event.target.value)} />
    </label>
    <p role="status" class=${found.length ? "ts-unseen" : "ts-empty"}>
      ${wanted && t("lobby.found", { count: found.length })}
    </p>
    ${cards.length > 0 && html`<${Cards} games=${cards} />`}
    <ul class="ts-game-tiles">${tiles.map((game) => html`<${GameTile} key=${game.info.id} game=${game} />`)}</ul>
    ${
      !wanted &&
      html`<button class="ts-all-games" aria-expanded=${isOpen} onClick=${() => open(!isOpen)}>
        ${t(isOpen ? "lobby.fewer_games" : "lobby.all_games", { count: games.length })}
      </button>`
    }`;
}
