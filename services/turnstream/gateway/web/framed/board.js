/** A stranger's board, in a frame that has no origin. docs/sandbox.md says what that stops. */

/** @import { Move } from "../core/types.js" */
/** @import { Play, Scene } from "../table/board.js" */
/** @import { Link } from "./link.js" */

import { pageTexts, t } from "../core/language.js";
import { html, useLayoutEffect, useRef, useState } from "../core/preact.js";
import { theme } from "../core/preferences.js";
import { local } from "../core/root.js";
import { useStore } from "../core/store.js";
import { matches } from "../kit/moves.js";
import { focusIsLost } from "../table/board-area.js";
import { portable } from "./link.js";

const LOAD_WITHIN = 30_000;
const TALLEST = 5000;
const LONGEST_MOVE = 16_384;
/** The keys to which the page listens wherever the focus is. */
const PAGE_KEYS = ["Escape", "ArrowLeft", "ArrowRight", "Home", "End", " "];

/** @param {string} json */
function parsed(json) {
  try {
    return JSON.parse(json);
  } catch {
    return null;
  }
}

/** The move as the page will send it, or undefined if the shown seat has no such move.
 * @param {Record<string, any>} given the board's properties @param {Record<string, any>} message
 * @returns {Move | undefined} */
function allowedMove({ seat, legal, blanks }, message) {
  const { json } = message;
  if (message.seat !== seat || typeof json !== "string" || json.length > LONGEST_MOVE) return;
  const move = parsed(json);
  const isIt = (/** @type {Move} */ one) => matches(move, one) && matches(one, move);
  const isFilledIn = (/** @type {any} */ { type, given }) => matches(move, { ...given, type });
  return legal.find(isIt) ?? (blanks.some(isFilledIn) ? move : undefined);
}

/** @param {{link: Link, scene: Scene, given: Record<string, any>} & Omit<Play, "recent">} props */
export function FramedBoard({ link, scene: { game, view }, given, act, busy, holding, onRethink }) {
  const frame = useRef(/** @type {HTMLIFrameElement | null} */ (null));
  const farEnd = useRef(/** @type {MessagePort | null} */ (null));
  const [height, setHeight] = useState(0);
  const look = useStore(theme);
  const raise = (/** @type {Event} */ event) => frame.current?.dispatchEvent(event);

  /** @param {Record<string, any>} message */
  function makeMove(message) {
    const move = allowedMove(given, message);
    if (!move) return console.warn("the board sent a move that this seat does not have");
    if (message.version === view.version) {
      for (const name of ["reveals", "consequence"])
        link.note(view, name, given, move, message[name]);
    }
    act?.(move);
  }

  const hear = useRef((/** @type {Record<string, any>} */ _) => {});
  hear.current = (message) => {
    const { type, value } = message;
    if (type === "move") makeMove(message);
    if (type === "rethink") onRethink?.();
    if (type === "height") setHeight(Math.min(Number(value) || 0, TALLEST));
    if (type === "sight")
      raise(new CustomEvent("sight", { bubbles: true, detail: value === true }));
    if (type === "key" && PAGE_KEYS.includes(value) && document.activeElement === frame.current) {
      raise(new KeyboardEvent("keydown", { bubbles: true, key: value }));
    }
    if (type === "click" && frame.current) {
      // The page's guard against double clicks must know of the first click too.
      const { left, top } = frame.current.getBoundingClientRect();
      const [clientX, clientY] = [left + (Number(message.x) || 0), top + (Number(message.y) || 0)];
      raise(new MouseEvent("click", { bubbles: true, clientX, clientY }));
    }
  };

  useLayoutEffect(() => {
    farEnd.current = link.open((message) => hear.current(message));
    const timer = setTimeout(() => link.isReady || link.fail(), LOAD_WITHIN);
    return () => {
      clearTimeout(timer);
      link.close();
    };
  }, [link]);

  useLayoutEffect(() => {
    link.send({ type: "texts", lang: given.lang, page: pageTexts, game: game.texts });
  }, [link, given.lang]);

  useLayoutEffect(() => {
    // While a move is held, the focus is on its way to the button that confirms it.
    const mayFocus = !holding && (focusIsLost() || document.activeElement === frame.current);
    link.send({ type: "draw", props: portable(given), theme: look, busy, holding, mayFocus });
    // Ask ahead, since the page decides at once whether to have the hinted move confirmed.
    if (given.hint) link.ask(view, "reveals", given, given.hint);
  });

  function onLoad() {
    const port = farEnd.current;
    // A second load means that the board has left its page.
    if (!port) return link.fail();
    farEnd.current = null;
    const files = { script: game.asset("board/board.js"), styles: game.asset("board/board.css") };
    frame.current?.contentWindow?.postMessage(files, "*", [port]);
  }

  /** @param {CustomEvent} event */
  function onshow({ detail }) {
    if (detail === "focus") frame.current?.focus();
    link.send({ type: "show", what: detail });
  }

  return html`<iframe class="ts-framed" ref=${frame} title=${t("board.label")} aria-busy=${busy}
    sandbox="allow-scripts allow-forms" src=${local(`/boards/${game.info.id}/${game.info.version}`)}
    style=${{ "--content-height": `${height}px` }} onLoad=${onLoad} onshow=${onshow} />`;
}
