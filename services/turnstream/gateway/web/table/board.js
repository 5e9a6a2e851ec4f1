/** A game's own board, or the plain one, with the guards that every board gets. */

/** @import { BoardModule, Game } from "../core/games.js" */
/** @import { Move, Table, View } from "../core/types.js" */

import { language, t } from "../core/language.js";
import { html, useEffect, useErrorBoundary, useRef } from "../core/preact.js";
import { PlainBoard } from "./plain.js";

const MOVES = ":is([data-move], [data-step]):not(:disabled)";
const DOUBLE_TAP = { milliseconds: 400, pixels: 30 };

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
  names,
  options: table.options,
  cards: table.cards ?? null,
  version: view.version,
  result: view.result,
  t: game.translator(names),
  lang: language.value,
});

/** Calls a board's `prompt` or `scores`. An error in it is logged, and does not break the page.
 * @template {"prompt" | "scores"} Name
 * @param {Scene} scene @param {Name} name
 * @returns {ReturnType<NonNullable<BoardModule[Name]>> | undefined} */
export function askBoard(scene, name) {
  try {
    return scene.view.state === null
      ? undefined
      : /** @type {any} */ (scene.board?.[name]?.(boardProps(scene)));
  } catch (error) {
    console.error(`the board's ${name} failed`, error);
  }
}

export function focusMoves() {
  /** @type {HTMLElement | null} */ (document.querySelector(`.ts-board ${MOVES}`))?.focus();
}

/** @param {Element} element */
function inSight(element) {
  const { top, bottom, height } = element.getBoundingClientRect();
  const statusBar = parseFloat(getComputedStyle(document.documentElement).scrollPaddingTop);
  return height > 0 && bottom > statusBar && top < innerHeight;
}

/** Scrolls to a move if none is in sight, as often happens on a phone. The page does not scroll
 * while the player is using a side panel. */
function bringMovesIntoSight() {
  const board = document.querySelector(".ts-board");
  if (!board || !inSight(board) || document.activeElement?.closest(".ts-side")) return;
  const moves = [...board.querySelectorAll(MOVES)].filter((one) => one.checkVisibility());
  if (!moves.some(inSight)) moves[0]?.scrollIntoView({ block: "center" });
}

/** Stops the second click of a double click from pressing a button that the first one brought
 * up. */
function useDoubleClickGuard() {
  const last = useRef({ time: 0, x: 0, y: 0, moved: false });

  /** @param {PointerEvent} event */
  return (event) => {
    const { timeStamp: time, clientX: x, clientY: y } = event;
    const before = last.current;
    const target = /** @type {Element} */ (event.target).closest("[data-move]");
    // Some phones do not count taps in `event.detail`, so compare their times and places too.
    const tappedAgain =
      event.pointerType === "touch" &&
      time - before.time < DOUBLE_TAP.milliseconds &&
      Math.hypot(x - before.x, y - before.y) < DOUBLE_TAP.pixels;
    if ((event.detail > 1 || tappedAgain) && (before.moved || target)) event.stopPropagation();
    else last.current = { time, x, y, moved: Boolean(target) };
  };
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

/** @param {{scene: Scene, act?: (move: Move) => void, hint?: Move | null, busy?: boolean}} props */
export function Board({ scene, act = () => {}, hint = null, busy = false }) {
  const guard = useDoubleClickGuard();
  const byKeyboard = useRef(false);
  const { version, legal, state } = scene.view;

  useEffect(() => {
    // The focus was lost with the button that was pressed, so give a keyboard user the next move.
    if (byKeyboard.current && legal.length && document.activeElement === document.body)
      focusMoves();
    if (legal.length) bringMovesIntoSight();
  }, [version]);

  /** @param {PointerEvent} event */
  function onClickCapture(event) {
    byKeyboard.current = event.detail === 0;
    guard(event);
  }

  return html`<section class="ts-board" aria-label=${t("board.label")} aria-busy=${busy}
    onClickCapture=${onClickCapture} onKeyDown=${onKeyDown}>
    ${state !== null && html`<${Fallible} scene=${scene} extras=${{ act, hint }} />`}
  </section>`;
}
