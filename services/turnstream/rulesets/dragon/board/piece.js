/** Anything on the table: it explains itself, and is a button while it makes a move. */

import { html, Tip } from "/static/kit.js";

/** @typedef {import("./types.js").Game} Game */
/** @typedef {import("./types.js").Move} Move */

/** @type {(move: Move | null, fields: Move) => boolean} */
const matches = (move, fields) =>
  move !== null && Object.entries(fields).every(([name, value]) => move[name] === value);

/** The first legal move that has all the fields of one of the patterns.
 * @type {(game: Game, ...patterns: Move[]) => Move | undefined} */
export const offered = ({ legal }, ...patterns) =>
  legal.find((move) => patterns.some((fields) => matches(move, fields)));

/** The classes of a button that makes, or leads to, a move with these fields.
 * @type {(game: Game, fields: Move) => string} */
export const highlight = ({ hint }, fields) => (matches(hint, fields) ? "legal hinted" : "legal");

/**
 * A `minor` piece is no stop for the Tab key unless it makes a move: there are over a hundred, and
 * the months, actions and pool explain the same things.
 *
 * @param {{ game: Game, move?: Move, kind: string, text: string, minor?: boolean,
 *   children?: unknown }} props
 */
export function Piece({ game, move, kind, text, minor, children }) {
  const piece = move
    ? html`<button
        class="piece ${kind} ${highlight(game, move)}"
        data-move=${move.type}
        aria-label=${`${game.t(`move.${move.type}`, move)}. ${text}`}
        onClick=${() => game.act(move)}
      >
        ${children}
      </button>`
    : html`<span class="piece ${kind}" role="img" aria-label=${text} tabindex=${minor ? -1 : 0}>
        ${children}
      </span>`;
  return html`<${Tip} text=${text}>${piece}<//>`;
}

/** A move that has no piece to click, as a labelled button.
 * @param {{ game: Game, move?: Move, children?: unknown }} props */
export function MoveButton({ game, move, children }) {
  if (!move) return null;
  return html`<button
    class="plain-move ${highlight(game, move)}"
    data-move=${move.type}
    onClick=${() => game.act(move)}
  >
    ${children}
  </button>`;
}

/** Joins the sentences that apply. @type {(...parts: unknown[]) => string} */
export const sentences = (...parts) => parts.filter(Boolean).join(" ");
