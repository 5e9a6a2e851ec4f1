/** A player's palaces, floor by floor. */

import { findMove, html } from "/static/kit.js";
import { Icon } from "./art.js";
import { cardOf, explain, Person } from "./person.js";
import { Piece, sentences } from "./piece.js";
import { changesAtHome } from "./recent.js";

/** @import { Game } from "./types.js" */

const Roof = () =>
  html`<svg class="roof" viewBox="0 0 72 12" preserveAspectRatio="none" aria-hidden="true">
    <path d="M1 4c6 3 12 1 15-3h40c3 4 9 6 15 3-2 6-5 7.5-9 7.5H10C6 11.5 3 10 1 4z" />
    <path d="M22 2l-3 9M29 2l-1.5 9M36 2v9M43 2l1.5 9M50 2l3 9" opacity="0.35" />
  </svg>`;

/** @param {{ game: Game, palace: number, tile: string, recent: boolean }} props */
function Resident({ game, palace, tile, recent }) {
  const move = findMove(
    game.legal,
    { type: "Release", palace, tile },
    { type: "House", palace, replacing: tile },
    { type: "Demolish", palace, releasing: tile },
    { type: "UseCharter", person: cardOf(game, tile).person },
  );
  const kind = `room ${cardOf(game, tile).person}`;
  return html`<${Piece} game=${game} move=${move} kind=${kind} text=${explain(game, tile)} recent=${recent} minor>
    <${Person} game=${game} tile=${tile} />
  <//>`;
}

/** @param {{ game: Game, palace: number, deserted: boolean }} props */
function FreeFloor({ game, palace, deserted }) {
  const move = findMove(
    game.legal,
    { type: "House", palace, replacing: null },
    { type: "Demolish", palace, releasing: null },
  );
  const text = sentences(game.t("board.free_floor"), deserted && game.t("board.decays"));
  return html`<${Piece} game=${game} move=${move} kind="room free" text=${text} minor />`;
}

/** Where a floor can go. @param {{ game: Game, palace: number | null }} props */
function Site({ game, palace }) {
  const move = findMove(game.legal, { type: "PlaceFloor", palace });
  if (!move) return null;
  const text = game.t(palace === null ? "board.new_palace_help" : "board.new_floor_help");
  return html`<${Piece} game=${game} move=${move} kind="site" text=${text}>
    +<${Icon} name="floors" />
  <//>`;
}

/** @param {{ game: Game, seat: number }} props */
export function Palaces({ game, seat }) {
  const { palaces } = game.state.players[seat];
  const { built, housed } = changesAtHome(game, seat);
  return html`<div class="palaces">
    ${palaces.map(({ floors, persons }, palace) => {
      const label = game.t("board.palace", { number: palace + 1, floors });
      const storeys = Array.from({ length: floors }, (_, floor) => persons[floor]);
      return html`<div class="palace" role="group" aria-label=${label} data-recent=${built(palace) || undefined}>
        <${Site} game=${game} palace=${palace} />
        ${storeys.reverse().map((tile, storey) => {
          const recent = storeys.indexOf(tile) === storey && housed(palace, tile);
          const room = tile
            ? html`<${Resident} game=${game} palace=${palace} tile=${tile} recent=${recent} />`
            : html`<${FreeFloor} game=${game} palace=${palace} deserted=${!persons.length} />`;
          return html`<${Roof} />${room}`;
        })}
      </div>`;
    })}
    <${Site} game=${game} palace=${null} />
    ${palaces.length === 0 && html`<p class="note">${game.t("board.no_palace")}</p>`}
  </div>`;
}
