// The board of North American Railways.

import { html, useEffect, useRef, useState } from "/static/kit.js";
import { Companies } from "./companies.js";
import { Desk } from "./desk.js";
import { CityMarket, ShareMarket } from "./markets.js";
import { classes, coastBonus } from "./model.js";
import { Players, Timetable } from "./players.js";

/** @import { Game, View } from "./model.js" */

/** @param {Game} game */
export default function Board(game) {
  const { state, legal } = game;
  const { chosen, choose, desk } = useChosenColumn(game);
  return html`<div class="railways">
    <div class="rw-table rw-phase-${state.phase}">
      <${Timetable} game=${game} />
      <${Players} game=${game} />
      <${ShareMarket} game=${game} chosen=${chosen} choose=${choose} />
      <${CityMarket} game=${game} chosen=${chosen} choose=${choose} />
      <div ref=${desk} tabindex="-1" class=${classes({ "rw-desk": true, "rw-mine": legal.length })}>
        <${Desk} game=${game} chosen=${chosen} />
      </div>
      <${Companies} game=${game} />
    </div>
  </div>`;
}

/** The column whose bottom card the player is considering. A hint chooses the column that it
 * suggests.
 * @param {Game} game */
function useChosenColumn({ state, hint, legal }) {
  // A choice lasts until the position changes. The table's version cannot stand for the position,
  // because it also changes with clocks and standing orders.
  const position = [
    state.phase,
    state.turn,
    state.share_columns.flat().length,
    state.city_columns.flat().length,
  ].join();
  const [choice, setChoice] = useState({ position: "", column: 0 });
  const desk = useRef(/** @type {HTMLElement | null} */ (null));
  const choose = (/** @type {number} */ column) => setChoice({ position, column });
  const chosen = choice.position === position && legal.length ? choice.column : null;

  useEffect(() => {
    if (hint?.column !== undefined) choose(hint.column);
  }, [hint]);
  useEffect(() => {
    if (chosen === null) return;
    desk.current?.focus({ preventScroll: true });
    desk.current?.scrollIntoView({ block: "nearest" });
  }, [choice]);
  return { chosen, choose, desk };
}

/** @param {Game} game */
export function prompt({ state, t }) {
  if (state.offer) return t("ask.answer", { ...state.offer, proposer: state.turn });
  if (state.founding) return t("ask.start", { company: state.founding });
  return t(state.preempted ? "ask.again" : `ask.${state.phase}`);
}

/** Cash, and what the coast-to-coast symbols will add to it. @param {{state: View}} game */
export const scores = ({ state }) =>
  state.cash.map(
    (cash, seat) => (cash ?? 0) + (state.phase === "over" ? 0 : coastBonus(state, seat)),
  );
