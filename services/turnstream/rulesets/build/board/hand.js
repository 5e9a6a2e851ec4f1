// The viewer's hand. Any card can be picked up and read; one that can be played is highlighted.
import { html } from "/static/kit.js";
import { CardFace, explain } from "./card.js";
import { classes, fits } from "./moves.js";

/** @import { Table } from "./types.js" */

const KINDS = ["land", "building", "attack", "catastrophe", "defence"];

/** @param {{table: Table, hand: string[]}} props */
export function Hand({ table, hand }) {
  const { t, choice } = table;
  if (hand.length === 0) return html`<p class="hand aside">${t("board.hand.empty")}</p>`;
  const cards = hand.map(table.card).sort((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind));
  return html`<div class="hand" role="group" aria-label=${t("board.hand")}>
    ${cards.map((card, place) => {
      const move = { card: card.name };
      const moves = table.legal.filter((each) => fits(each, move));
      const playable = moves.some((each) => each.type !== "Invest");
      const chosen = choice?.place === place;
      return html`<button
        type="button"
        data-step=${moves.length > 0 ? card.kind : undefined}
        class=${classes("held", playable ? "legal" : table.legal.length > 0 && "resting", fits(table.hint, move) && "hinted")}
        aria-label=${`${t(`kind.${card.kind}`)}: ${explain(t, card)}`}
        title=${explain(t, card)}
        aria-pressed=${chosen}
        onClick=${() => table.choose(chosen ? null : { move, place })}
      ><${CardFace} card=${card} t=${t} /></button>`;
    })}
  </div>`;
}
