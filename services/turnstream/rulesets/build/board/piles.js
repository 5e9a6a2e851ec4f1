/** The deck and the discards. */

import { classes, html, Tip, useState } from "/static/kit.js";
import { CardFace, explain, nameOf } from "./card.js";

/** @import { Game } from "./types.js" */

/** @param {{game: Game}} props */
export function Piles({ game }) {
  const { state, t } = game;
  const [open, setOpen] = useState(false);
  const discards = Object.entries(state.discards);
  const count = discards.reduce((sum, [, copies]) => sum + copies, 0);
  const deck = state.final_seat === null ? "board.deck.tip" : "board.deck.last";
  return html`<div class="piles">
      <${Tip} text=${t(deck, { count: state.deck_size })}>
        <span class="pile">
          <span class=${classes("back", state.deck_size === 0 && "gone")}></span>
          <span>${t("board.deck")} <b>${state.deck_size}</b></span>
        </span>
      <//>
      <button
        type="button"
        class="pile"
        disabled=${count === 0}
        aria-label=${t("board.discards.open", { count })}
        aria-expanded=${open && count > 0}
        onClick=${() => setOpen(!open)}
      >
        ${
          state.top_discard === null
            ? html`<span class="back gone"></span>`
            : html`<${CardFace} card=${game.card(state.top_discard)} t=${t} />`
        }
        <span>${t("board.discards")} <b>${count}</b></span>
      </button>
    </div>
    ${open && count > 0 && html`<${Discards} game=${game} discards=${discards} />`}`;
}

/** @param {{game: Game, discards: [string, number][]}} props */
function Discards({ game: { card, t }, discards }) {
  const byKind = discards.toSorted(([a], [b]) => card(a).kind.localeCompare(card(b).kind));
  return html`<ul class="discards" aria-label=${t("board.discards")}>
    ${byKind.map(
      ([name, copies]) => html`<li class=${`kind-${card(name).kind}`}>
        <${Tip} text=${explain(t, card(name))}><span>${copies} × ${nameOf(t, card(name))}</span><//>
      </li>`,
    )}
  </ul>`;
}
