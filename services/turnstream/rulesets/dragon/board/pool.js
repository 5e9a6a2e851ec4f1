/** The persons who can be recruited, by type. */

import { findMove, html, MoveButton, mark } from "/static/kit.js";
import { Icon, SYMBOL_OF } from "./art.js";
import { cardOf, explain, Person } from "./person.js";
import { Piece, sentences } from "./piece.js";

/** @import { Game } from "./types.js" */

const TAKINGS = ["PersonDrafted", "PersonRecruited", "PersonWelcomed"];
const TYPES = Object.keys(SYMBOL_OF).filter((name) => name !== "wild");

/** @param {{ game: Game, tile: string }} props */
function Stack({ game, tile }) {
  const count = game.state.pool[tile];
  return html`<${Piece}
    game=${game}
    move=${findMove(game.legal, { type: "Recruit", tile })}
    recent=${mark(game, ...TAKINGS.map((type) => ({ type, tile })))}
    kind="stack ${count ? "" : "empty"}"
    text=${sentences(explain(game, tile), game.t("board.left", { count }))}
  >
    <b class="track-value">${cardOf(game, tile).track}<${Icon} name="steps" /></b>
    <${Person} game=${game} tile=${tile} />
    <span class="count">×${count}</span>
  <//>`;
}

/** Which card the viewer would spend on a type. @type {(hand: string[], person: string) => string} */
function cardFor(hand, person) {
  if (hand.includes(person)) return "own";
  return hand.includes("wild") ? "wild" : "none";
}

/** @param {{ game: Game }} props */
export function Pool({ game }) {
  const { state, seat, t } = game;
  const active = ["draft", "recruit", "welcome"].includes(state.duties[0]?.task);
  const noCardNeeded = ["draft", "super_event"].includes(state.phase);
  return html`<section class="panel pool ${active ? "active" : ""}">
    <header><h2>${t("board.pool")}</h2></header>
    <ul data-choice=${(active && game.legal.length > 0) || undefined}>
      ${TYPES.map((person) => {
        const tiles = [person, `young_${person}`, `old_${person}`].filter(
          (tile) => tile in state.pool,
        );
        const card =
          seat === null || noCardNeeded ? "" : cardFor(state.players[seat].cards, person);
        const spend = findMove(game.legal, { type: "SpendCard", card: person });
        return html`<li class="person-type ${person}">
          <span class="name">${t(`person.${person}`)}</span>
          <div class="stacks">${tiles.map((tile) => html`<${Stack} game=${game} tile=${tile} />`)}</div>
          <${MoveButton} game=${game} class="plain-move legal" move=${spend}>${t("board.spend")}<//>
          ${card && !spend && html`<span class="card-note ${card}">${t(`board.card.${card}`)}</span>`}
        </li>`;
      })}
    </ul>
  </section>`;
}
