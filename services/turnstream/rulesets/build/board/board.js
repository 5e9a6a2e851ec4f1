// The board of BUILD!: pick a card from the hand, then the place where it goes.
import { html, useEffect, useMemo, useRef, useState } from "/static/kit.js";
import { Guide } from "./guide.js";
import { Hand } from "./hand.js";
import { fits, HAND_SIZE, lossesAhead } from "./moves.js";
import { Piles } from "./piles.js";
import { PlayerPanel } from "./player.js";

/** @import { Card, Choice, Props, Table } from "./types.js" */

/** @param {Props} props */
export default function Board(props) {
  const { state, seat, t } = props;
  const table = useTable(props);
  const root = useRef(/** @type {HTMLElement | null} */ (null));
  useKeyboardFocus(root, table);
  useOwnLandsInSight(root, table);
  const hand = seat === null || state.phase === "over" ? null : state.players[seat].hand;
  const seats = state.players.map((_, step) => ((seat ?? 0) + step) % state.players.length);
  const lastRound = state.final_seat !== null && state.phase !== "over";
  return html`<div
    class="build-board"
    ref=${root}
    tabindex="-1"
    onKeyDown=${(/** @type {KeyboardEvent} */ event) => event.key === "Escape" && table.choose(null)}
  >
    <div class="layout">
      ${lastRound && html`<p class="last-round">${t("board.last_round", { seat: state.final_seat })}</p>`}
      <${Piles} table=${table} />
      <div class="dock">
        ${hand && html`<${Hand} table=${table} hand=${hand} />`}
        <${Guide} table=${table} />
      </div>
      <div class="players">
        ${seats.map((owner) => html`<${PlayerPanel} key=${owner} table=${table} owner=${owner} />`)}
      </div>
    </div>
  </div>`;
}

/** The page's properties, with the viewer's choice so far. @param {Props} props @returns {Table} */
function useTable(props) {
  const { state, seat, cards, legal } = props;
  const byName = useMemo(() => new Map(cards.map((each) => [each.name, each])), [cards]);
  const card = (/** @type {string} */ name) => /** @type {Card} */ (byName.get(name));
  // A choice lasts only as long as the position in which it was made.
  const position = `${props.version}/${seat}`;
  const [made, setMade] = useState({ position, choice: /** @type {Choice | null} */ (null) });
  const choice = made.position === position ? made.choice : null;
  const offered = choice ? legal.filter((move) => fits(move, choice.move)) : [];
  return {
    ...props,
    card,
    choice,
    choose: (next) => setMade({ position, choice: next }),
    offered,
    losses: lossesAhead(state, card, offered),
  };
}

/**
 * Leads the keyboard from a chosen card to its first target, and back to the hand when the button
 * that had the focus has gone.
 * @param {{current: HTMLElement | null}} root @param {Table} table
 */
function useKeyboardFocus(root, { choice, version }) {
  const focused = document.activeElement;
  const byKeyboard = Boolean(root.current?.contains(focused) && focused?.matches(":focus-visible"));
  useEffect(() => {
    if (!byKeyboard || !root.current) return;
    const target = choice && root.current.querySelector(".target");
    const lost = !root.current.contains(document.activeElement);
    const next = target || (lost && (root.current.querySelector(".dock button") ?? root.current));
    if (next instanceof HTMLElement) next.focus();
  }, [choice, version]);
}

/**
 * On a phone the hand stays in sight while the lands scroll away. This brings the viewer's lands
 * back when the chosen card can go nowhere else.
 * @param {{current: HTMLElement | null}} root @param {Table} table
 */
function useOwnLandsInSight(root, { choice }) {
  useEffect(() => {
    root.current?.querySelector(".own .ghost")?.scrollIntoView({ block: "nearest" });
  }, [choice]);
}

/** @param {Props} props */
export function prompt({ state, t }) {
  if (state.threat) return t("ask.answering", state.threat);
  if (state.phase === "over") return "";
  if (state.final_seat !== null) return t("ask.last");
  return t(`ask.${state.phase}`, { count: state.players[state.turn].hand_size - HAND_SIZE });
}

/** @param {Props} props */
export const scores = ({ state }) => state.players.map((player) => player.score);
