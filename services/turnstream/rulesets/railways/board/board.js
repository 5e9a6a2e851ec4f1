/** The board of North American Railways. */

import { html, useEffect, useState } from "/static/kit.js";
import { Companies } from "./companies.js";
import { CityMarket, ShareMarket } from "./markets.js";
import { Players, Timetable } from "./players.js";

export { consequence, reveals } from "./consequences.js";

/** @import { Game } from "./types.js" */

/** @param {Game} game */
export default function Board(game) {
  const { chosen, choose } = useChosenColumn(game);
  return html`<div class="railways">
    <div class="rw-table rw-phase-${game.state.phase}">
      <${Timetable} game=${game} />
      <${Players} game=${game} />
      <${ShareMarket} game=${game} chosen=${chosen} choose=${choose} />
      <${CityMarket} game=${game} chosen=${chosen} choose=${choose} />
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
    state.offer?.price,
    state.share_columns.flat().length,
    state.city_columns.flat().length,
  ].join();
  const [choice, setChoice] = useState({ position: "", column: 0 });
  const choose = (/** @type {number} */ column) => setChoice({ position, column });
  const chosen = choice.position === position && legal.length ? choice.column : null;

  useEffect(() => {
    if (hint?.column !== undefined) choose(hint.column);
  }, [hint]);
  return { chosen, choose };
}

/** @param {Game} game */
export function prompt({ state, t }) {
  if (state.offer) return t("ask.answer", { ...state.offer, proposer: state.turn });
  if (state.founding) return t("ask.start", { company: state.founding });
  return t(state.preempted ? "ask.again" : `ask.${state.phase}`);
}

/** Cash, and what the coast-to-coast symbols will add to it. @param {Game} game */
export const scores = ({ state }) =>
  state.cash.map((cash, seat) => {
    if (cash === null) return null;
    return state.phase === "over" ? cash : cash + state.bonuses[seat];
  });
