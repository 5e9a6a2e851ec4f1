/** The person track: one lane per player, in turn order. */

import { Change, html, mark, SeatChip } from "/static/kit.js";
import { Piece, sentences } from "./piece.js";
import { stepsTaken } from "./recent.js";

/** @param {{ game: import("./types.js").Game }} props */
export function Track({ game }) {
  const { state, names, t } = game;
  const spaces = state.players.map((player) => player.track);
  // Only the gaps matter, so the lanes show the stretch of track where the markers stand.
  const start = Math.max(0, Math.min(...spaces) - 4);
  const length = Math.max(12, Math.max(...spaces) - start);
  return html`<section class="panel track" data-recent=${mark(game, { type: "TrackReset" })}>
    <header><h2>${t("board.track")}</h2></header>
    ${state.order.map((seat, index) => {
      const space = spaces[seat];
      const text = sentences(
        t("board.place", { place: index + 1, seat, space }),
        t("board.track_help"),
      );
      const marker = { left: `${(100 * (space - start)) / length}%` };
      return html`<${Piece} key=${seat} game=${game} kind="lane" text=${text} minor=${index > 0}>
        <span class="runner"><bdi>${names[seat]}</bdi><${Change} by=${stepsTaken(game, seat)} /></span>
        <span class="road" style=${{ backgroundSize: `${100 / length}% 100%` }}>
          <span class="marker" style=${marker}><${SeatChip} seat=${seat} /></span>
        </span>
        <b>${space}</b>
      <//>`;
    })}
  </section>`;
}
