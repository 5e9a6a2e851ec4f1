/** A game's own board, or the plain one, with the guards that every board gets. */

/** @import { BoardModule, Game } from "../core/games.js" */
/** @import { GameEvent, Move, Table, View } from "../core/types.js" */

import { language, t } from "../core/language.js";
import { html, useEffect, useErrorBoundary, useLayoutEffect, useRef } from "../core/preact.js";
import { MOVES } from "./choice.js";
import { PlainBoard } from "./plain.js";

/**
 * A position and all that it takes to show it.
 * @typedef {{game: Game, board: BoardModule | null, table: Table, view: View, names: string[]}} Scene
 */

/** The properties of docs/boards.md, for a board that is only looked at. @param {Scene} scene */
export const boardProps = ({ game, table, view, names }) => ({
  state: view.state,
  seat: view.seat,
  toMove: view.to_move,
  legal: view.legal,
  act: () => {},
  hint: null,
  recent: [],
  names,
  options: table.options,
  cards: table.cards ?? null,
  version: view.version,
  result: view.result,
  t: game.translator(names),
  lang: language.value,
});

/** Calls one of a board's optional exports. An error in it is logged, and does not break the page.
 * @template {Exclude<keyof BoardModule, "default">} Name
 * @param {Scene} scene @param {Name} name @param {Move} [move]
 * @returns {ReturnType<NonNullable<BoardModule[Name]>> | undefined} */
export function askBoard(scene, name, move) {
  try {
    return scene.view.state === null
      ? undefined
      : /** @type {any} */ (scene.board?.[name])?.(boardProps(scene), move);
  } catch (error) {
    console.error(`the board's ${name} failed`, error);
  }
}

export function focusMoves() {
  const first = (/** @type {string} */ within) => document.querySelector(`${within} ${MOVES}`);
  /** @type {HTMLElement | null} */ (first("[data-choice]") ?? first(".ts-board"))?.focus();
}

/** Arrow keys go from move to move, and a key that is held down presses once.
 * @param {KeyboardEvent} event */
function onKeyDown(event) {
  if (event.repeat && event.key === "Enter") event.preventDefault();
  const step = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
  if (!step || event.defaultPrevented) return;
  const board = /** @type {HTMLElement} */ (event.currentTarget);
  const moves = /** @type {HTMLElement[]} */ ([...board.querySelectorAll(MOVES)]);
  const place = moves.indexOf(/** @type {HTMLElement} */ (event.target));
  if (place < 0) return;
  event.preventDefault();
  moves[(place + step + moves.length) % moves.length].focus();
}

/** @param {{scene: Scene, extras: object}} props */
function Fallible({ scene, extras }) {
  const [fault] = useErrorBoundary((error) => console.error("the board failed", error));
  const props = { ...boardProps(scene), ...extras };
  if (scene.board && !fault) return html`<${scene.board.default} ...${props} />`;
  return html`${fault && html`<p class="ts-banner">${t("board.failed")}</p>`}
    <${PlainBoard} game=${scene.game} ...${props} />`;
}

/**
 * @param {object} props
 * @param {Scene} props.scene
 * @param {GameEvent[]} props.recent
 * @param {(move: Move) => void} [props.act]
 * @param {Move | null} [props.hint]
 * @param {boolean} [props.busy] a move is on its way to the server
 * @param {boolean} [props.holding] a move waits to be confirmed or delivered
 * @param {() => void} [props.onRethink] the player has pressed a button that sends no move
 */
export function Board({
  scene,
  recent,
  act = () => {},
  hint = null,
  busy = false,
  holding,
  onRethink,
}) {
  const byKeyboard = useRef(false);
  const pressed = useRef(/** @type {HTMLElement | null} */ (null));
  const { version, legal, state } = scene.view;

  useEffect(() => {
    // The focus was lost with the button that was pressed, so give a keyboard user the next move.
    const lost = document.activeElement?.matches("body, .ts-status");
    if (!byKeyboard.current || !legal.length || !lost) return;
    if (pressed.current?.matches(`.ts-board ${MOVES}`)) pressed.current.focus();
    else focusMoves();
  }, [version, holding]);

  useLayoutEffect(() => {
    const button = holding ? pressed.current : null;
    button?.setAttribute("data-held", "");
    return () => button?.removeAttribute("data-held");
  });

  /** @param {PointerEvent} event */
  function onClickCapture({ detail, target }) {
    byKeyboard.current = detail === 0;
    const button = /** @type {HTMLElement} */ (target).closest("button");
    if (!button || busy) return;
    if (button.matches("[data-move]")) pressed.current = button;
    else onRethink?.();
  }

  return html`<section class="ts-board" aria-label=${t("board.label")} aria-busy=${busy}
    onClickCapture=${onClickCapture} onKeyDown=${onKeyDown}>
    ${state !== null && html`<${Fallible} scene=${scene} extras=${{ act, hint, recent }} />`}
  </section>`;
}
