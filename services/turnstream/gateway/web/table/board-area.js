/** What surrounds every board, in the page or in a frame: the keyboard, and the held button. */

import { t } from "../core/language.js";
import { html, useEffect, useLayoutEffect, useRef } from "../core/preact.js";
import { MOVES } from "./choice.js";

/** Whether the focus is on nothing that the player has chosen. */
export const focusIsLost = () => Boolean(document.activeElement?.matches("body, .ts-status"));

export function focusMoves() {
  const first = (/** @type {string} */ within) => document.querySelector(`${within} ${MOVES}`);
  /** @type {HTMLElement | null} */ (first("[data-choice]") ?? first(".ts-board"))?.focus();
  document.querySelector(".ts-framed")?.dispatchEvent(new CustomEvent("show", { detail: "focus" }));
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

/**
 * @param {object} props
 * @param {number} props.version
 * @param {boolean} props.takesFocus the viewer is to move, and the board may take a lost focus
 * @param {boolean} props.busy
 * @param {boolean} [props.holding]
 * @param {() => void} [props.onRethink]
 * @param {unknown} [props.children]
 */
export function BoardArea({ version, takesFocus, busy, holding, onRethink, children }) {
  const byKeyboard = useRef(false);
  const pressed = useRef(/** @type {HTMLElement | null} */ (null));

  useEffect(() => {
    // The focus was lost with the button that was pressed, so give a keyboard user the next move.
    if (!byKeyboard.current || !takesFocus || !focusIsLost()) return;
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
    onClickCapture=${onClickCapture} onKeyDown=${onKeyDown}>${children}</section>`;
}
