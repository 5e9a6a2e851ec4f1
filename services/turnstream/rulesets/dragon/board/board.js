/** The board of In the Year of the Dragon. */

import { html } from "/static/kit.js";
import { Actions } from "./actions.js";
import { Household } from "./household.js";
import { Pool } from "./pool.js";
import { Track } from "./track.js";
import { Glance, Omens, Year } from "./year.js";

export { consequence, reveals } from "./consequences.js";

/** @import { Game } from "./types.js" */

/** @param {Game} game */
export default function Board(game) {
  const { state, seat } = game;
  const seats = state.players.map((_, place) => (place + (seat ?? 0)) % state.players.length);
  return html`<div class="dragon">
    <${Glance} game=${game} />
    <${Year} game=${game} />
    <div class="outlook"><${Omens} game=${game} /><${Track} game=${game} /></div>
    <${Actions} game=${game} />
    <${Pool} game=${game} />
    <div class="households">
      ${seats.map((owner) => html`<${Household} key=${owner} game=${game} seat=${owner} />`)}
    </div>
  </div>`;
}

/** @param {Game} game */
export function prompt({ state, t }) {
  const duty = state.duties[0];
  if (!duty) return "";
  const full = state.players[duty.seat].palaces.every((one) => one.persons.length === one.floors);
  return t(duty.newcomer && full ? "ask.make_room" : `ask.${duty.task}`, { count: 1, ...duty });
}

/** @param {Game} game */
export const scores = ({ state }) => state.scores;
