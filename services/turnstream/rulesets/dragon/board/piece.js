/** Anything on the table: it explains itself, and is a button while it makes a move. */

import { html, MoveButton, Tip } from "/static/kit.js";

/** @import { Game, Move } from "./types.js" */

/**
 * A `minor` piece is no stop for the Tab key unless it makes a move: there are over a hundred, and
 * the months, actions and pool explain the same things.
 *
 * @param {{ game: Game, move?: Move, kind: string, text: string, minor?: boolean,
 *   recent?: boolean, children?: unknown }} props
 */
export function Piece({ game, move, kind, text, minor, recent, children }) {
  const piece = move
    ? html`<${MoveButton}
        game=${game}
        move=${move}
        class="piece ${kind} legal"
        aria-label=${`${game.t(`move.${move.type}`, move)}. ${text}`}
        data-recent=${recent || undefined}
      >${children ?? ""}<//>`
    : html`<span class="piece ${kind}" role="img" aria-label=${text} tabindex=${minor ? -1 : 0}
        data-recent=${recent || undefined}>
        ${children}
      </span>`;
  return html`<${Tip} text=${text}>${piece}<//>`;
}

/** Joins the sentences that apply. @type {(...parts: unknown[]) => string} */
export const sentences = (...parts) => parts.filter(Boolean).join(" ");
