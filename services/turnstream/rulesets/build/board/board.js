/** The board of BUILD!: pick a card from the hand, then the place where it goes. */

import { html, mark, useEffect, useLayoutEffect, useRef, useState } from "/static/kit.js";
import { useChoice } from "./choice.js";
import { HAND_SIZE } from "./consequences.js";
import { Guide } from "./guide.js";
import { Hand } from "./hand.js";
import { Piles } from "./piles.js";
import { PlayerPanel } from "./player.js";

export { consequence, reveals } from "./consequences.js";

/** @import { Game, Props } from "./types.js" */

/** @param {Props} props */
export default function Board(props) {
  const { state, seat, legal, t } = props;
  const game = useChoice(props);
  const root = useRef(/** @type {HTMLElement | null} */ (null));
  const dock = useRef(/** @type {HTMLElement | null} */ (null));
  useKeyboardFocus(root, game);
  // A phone cannot show the dock and a distant player together, so there the lands that are
  // aimed at come into the dock, in place of the hand.
  const docked = useIsSticky(root, dock) ? game.aim : null;
  const inDock = legal.length > 0 && docked === game.aim;
  const hand = seat === null || state.phase === "over" ? null : state.players[seat].hand;
  const seats = state.players.map((_, step) => ((seat ?? 0) + step) % state.players.length);
  const lastRound = state.final_seat !== null && state.phase !== "over";
  /** @param {number} owner */
  const panel = (owner) =>
    html`<${PlayerPanel} key=${owner} game=${game} owner=${owner} isChoice=${!inDock && owner === game.aim} />`;
  return html`<div
    class="build-board"
    ref=${root}
    tabindex="-1"
    onKeyDown=${(/** @type {KeyboardEvent} */ event) => event.key === "Escape" && game.choose(null)}
  >
    <div class="layout">
      ${
        lastRound &&
        html`<p class="last-round" data-recent=${mark(game, { type: "LastRoundBegan" })}>
          ${t("board.last_round", { seat: state.final_seat })}
        </p>`
      }
      <${Piles} game=${game} />
      <div class="dock" ref=${dock} data-choice=${inDock || undefined}>
        ${docked === null ? hand && html`<${Hand} game=${game} hand=${hand} />` : panel(docked)}
        <${Guide} game=${game} />
      </div>
      <div class="players">${seats.filter((owner) => owner !== docked).map(panel)}</div>
    </div>
  </div>`;
}

/** Whether the styles, at the board's present width, keep an element at the foot of the screen.
 * @param {{current: HTMLElement | null}} root @param {{current: HTMLElement | null}} element */
function useIsSticky(root, element) {
  const [sticky, setSticky] = useState(false);
  useLayoutEffect(() => {
    const measure = () =>
      element.current && setSticky(getComputedStyle(element.current).position === "sticky");
    const observer = new ResizeObserver(measure);
    measure();
    if (root.current) observer.observe(root.current);
    return () => observer.disconnect();
  }, []);
  return sticky;
}

/**
 * Leads the keyboard from a chosen card to its first target, and back to the hand when the button
 * that had the focus has gone.
 * @param {{current: HTMLElement | null}} root @param {Game} game
 */
function useKeyboardFocus(root, { choice, version }) {
  const focused = document.activeElement;
  const byKeyboard = Boolean(root.current?.contains(focused) && focused?.matches(":focus-visible"));
  useEffect(() => {
    if (!byKeyboard || !root.current) return;
    const target = choice && root.current.querySelector("[data-choice] .target, .dock .target");
    const lost = !root.current.contains(document.activeElement);
    const next = target || (lost && (root.current.querySelector(".dock button") ?? root.current));
    if (next instanceof HTMLElement) next.focus({ preventScroll: true });
  }, [choice, version]);
}

/** @param {Props} props */
export function prompt({ state, legal, t }) {
  const defenceless = legal.length === 1 && legal[0].type === "Accept";
  if (state.threat) return t(defenceless ? "ask.defenceless" : "ask.answering", state.threat);
  if (state.phase === "over") return "";
  if (state.final_seat !== null) return t("ask.last");
  return t(`ask.${state.phase}`, { count: state.players[state.turn].hand_size - HAND_SIZE });
}

/** @param {Props} props */
export const scores = ({ state }) => state.players.map((player) => player.score);
