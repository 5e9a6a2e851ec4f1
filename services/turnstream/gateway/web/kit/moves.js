/** Finding a move by some of its fields, and the buttons that make a move or lead to one. */

import { html } from "../core/preact.js";

/** @typedef {Record<string, any>} Fields */

/** @param {any} one @param {any} other */
const equal = (one, other) => one === other || JSON.stringify(one) === JSON.stringify(other);

/** Whether a move has all these fields, with these values.
 * @param {Fields | null | undefined} move @param {Fields} fields */
export const matches = (move, fields) =>
  Boolean(move) && Object.entries(fields).every(([name, value]) => equal(move?.[name], value));

/** The moves that match any of the patterns.
 * @template {Fields} Move
 * @param {Move[]} moves @param {...Fields} patterns */
export const movesLike = (moves, ...patterns) =>
  moves.filter((move) => patterns.some((fields) => matches(move, fields)));

/** The first move that matches any of the patterns.
 * @template {Fields} Move
 * @param {Move[]} moves @param {...Fields} patterns @returns {Move | undefined} */
export const findMove = (moves, ...patterns) => movesLike(moves, ...patterns)[0];

/** Joins the class names that apply. @param {...unknown} names */
export const classes = (...names) => names.filter(Boolean).join(" ");

/**
 * A button that sends `move`, or nothing if there is no move. Without children it shows the move's
 * text. Any other property becomes an attribute of the button.
 * @param {{game: {act: (move: any) => void, hint: Fields | null, t: Function}, move?: Fields,
 *   class?: string, children?: unknown}} props
 */
export function MoveButton({ game, move, class: look, children, ...attributes }) {
  if (!move) return null;
  return html`<button
    type="button"
    data-move=${move.type}
    class=${classes(look, matches(game.hint, move) && "hinted")}
    onClick=${() => game.act(move)}
    ...${attributes}
  >${children ?? game.t(`move.${move.type}`, move)}</button>`;
}

/**
 * A button that leads towards the moves with the fields `towards`, and is highlighted when the
 * hint is one of them. Any other property, such as `onClick`, goes to the button.
 * @param {{game: {hint: Fields | null}, towards: Fields, class?: string, children?: unknown}} props
 */
export const StepButton = ({ game, towards, class: look, children, ...attributes }) =>
  html`<button
    type="button"
    data-step=${towards.type ?? ""}
    class=${classes(look, matches(game.hint, towards) && "hinted")}
    ...${attributes}
  >${children}</button>`;
