/** The viewer's hand. Any card can be picked up and read; one that can be played is highlighted. */

import { classes, html, mark, matches, movesLike } from "/static/kit.js";
import { CardFace, explain } from "./card.js";

/** @import { Game } from "./types.js" */

const KINDS = ["land", "building", "attack", "catastrophe", "defence"];

/** @param {{game: Game, hand: string[]}} props */
export function Hand({ game, hand }) {
  const { t, choice } = game;
  if (hand.length === 0) return html`<p class="hand aside">${t("board.hand.empty")}</p>`;
  const cards = hand.map(game.card).sort((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind));
  return html`<div class="hand" role="group" aria-label=${t("board.hand")}>
    ${cards.map((card, place) => {
      const move = { card: card.name };
      const moves = movesLike(game.legal, move);
      const playable = moves.some((each) => each.type !== "Invest");
      const chosen = choice?.place === place;
      return html`<button
        type="button"
        data-step=${moves.length > 0 ? card.kind : undefined}
        class=${classes("held", playable ? "legal" : game.legal.length > 0 && "resting", matches(game.hint, move) && "hinted")}
        aria-label=${`${t(`kind.${card.kind}`)}: ${explain(t, card)}`}
        title=${explain(t, card)}
        data-recent=${mark(game, { type: "CardStolen", seat: game.seat, card: card.name })}
        aria-pressed=${chosen}
        onClick=${() => game.choose(chosen ? null : { move, place })}
      ><${CardFace} card=${card} t=${t} /></button>`;
    })}
  </div>`;
}
