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

/** What a board's `prompt` or `scores` says. A fault in it must not take the page down.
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

/** On a phone, the next move may lie a screen away from the last. Whoever is in a panel stays. */
function bringMovesIntoSight() {
  const board = document.querySelector(".ts-board");
  if (!board || !inSight(board) || document.activeElement?.closest(".ts-side")) return;
  const moves = [...board.querySelectorAll(MOVES)].filter((one) => one.checkVisibility());
  if (!moves.some(inSight)) moves[0]?.scrollIntoView({ block: "center" });
}

/** The second half of a double click must not land on whatever the first half brought up. */
function useDoubleClickGuard() {
  const last = useRef({ time: 0, x: 0, y: 0, moved: false });

  /** @param {PointerEvent} event */
  return (event) => {
    const { timeStamp: time, clientX: x, clientY: y } = event;
    const before = last.current;
    const target = /** @type {Element} */ (event.target).closest("[data-move]");
    // Not every phone counts taps.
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
    // The button that was pressed is gone, and with it the place of someone who uses no mouse.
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
