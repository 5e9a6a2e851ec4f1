/** A game's own board, or the plain one, with the guards that every board gets. */

/** @import { BoardModule, Game } from "../core/games.js" */
/** @import { GameEvent, Move, Table, View } from "../core/types.js" */

import { language, t } from "../core/language.js";
import { html, useErrorBoundary } from "../core/preact.js";
import { FramedBoard } from "../framed/board.js";
import { BoardArea } from "./board-area.js";
import { PlainBoard } from "./plain.js";

export { focusMoves } from "./board-area.js";

/**
 * A position and all that it takes to show it.
 * @typedef {{game: Game, board: BoardModule | null, table: Table, view: View, names: string[],
 *   before?: unknown}} Scene
 */

/** The properties of docs/boards.md, for a board that is only looked at. @param {Scene} scene */
export const boardProps = ({ game, table, view, names, before }) => ({
  state: view.state,
  before: before ?? null,
  layout: game.info.layout ?? null,
  seat: view.seat,
  toMove: view.to_move,
  legal: view.legal,
  blanks: table.stopped ? [] : (view.blanks ?? []),
  act: () => {},
  hint: null,
  recent: [],
  names,
  teams: /** @type {any} */ (table).kind?.teams ?? [],
  options: table.options,
  cards: table.cards ?? null,
  version: view.version,
  result: view.result,
  t: game.translator(names),
  lang: language.value,
});

/** Calls one of a board's optional exports. An error in it is logged, and does not break the page.
 * @template {Exclude<keyof BoardModule, "default" | "link">} Name
 * @param {Scene} scene @param {Name} name @param {Move} [move]
 * @returns {ReturnType<NonNullable<BoardModule[Name]>> | undefined} */
export function askBoard(scene, name, move) {
  try {
    if (scene.view.state === null) return undefined;
    const { board, view } = scene;
    if (board?.link) return board.link.ask(view, name, boardProps(scene), move);
    return /** @type {any} */ (board?.[name])?.(boardProps(scene), move);
  } catch (error) {
    console.error(`the board's ${name} failed`, error);
  }
}

/**
 * @typedef {object} Play
 * @property {GameEvent[]} recent
 * @property {(move: Move) => void} [act]
 * @property {Move | null} [hint]
 * @property {boolean} [busy] a move is on its way to the server
 * @property {boolean} [holding] a move waits to be confirmed or delivered
 * @property {() => void} [onRethink] the player has pressed a button that sends no move
 */

/** @param {{scene: Scene, extras: object}} props */
function Fallible({ scene, extras }) {
  const [thrown] = useErrorBoundary((error) => console.error("the board failed", error));
  const fault = thrown || scene.board?.link?.failed;
  const props = { ...boardProps(scene), ...extras };
  if (scene.board?.default && !fault) return html`<${scene.board.default} ...${props} />`;
  return html`${fault && html`<p class="ts-banner">${t("board.failed")}</p>`}
    <${PlainBoard} game=${scene.game} ...${props} />`;
}

/** @param {{scene: Scene} & Play} props */
export function Board({ scene, recent, act = () => {}, hint = null, busy = false, ...rest }) {
  const { version, legal, blanks, state } = scene.view;
  const link = scene.board?.link;
  if (link && !link.failed && state !== null) {
    return html`<${FramedBoard} link=${link} scene=${scene} given=${{ ...boardProps(scene), recent, hint }}
      act=${act} busy=${busy} ...${rest} />`;
  }
  const toMove = legal.length > 0 || Boolean(blanks?.length);
  return html`<${BoardArea} version=${version} takesFocus=${toMove} busy=${busy} ...${rest}>
    ${state !== null && html`<${Fallible} scene=${scene} extras=${{ act, hint, recent }} />`}
  <//>`;
}
