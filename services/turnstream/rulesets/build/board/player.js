/** One player's side of the table. */

import { Change, classes, html, News, SeatChip, Tip } from "/static/kit.js";
import { Emblem } from "./card.js";
import { MAX_LANDS } from "./choice.js";
import { LandTile, NoLand } from "./land.js";
import { newsOfSeat, scoreChange } from "./recent.js";

/** @import { Game } from "./types.js" */

/** @param {{game: Game, owner: number, isChoice: boolean}} props */
export function PlayerPanel({ game, owner, isChoice }) {
  const { state, t } = game;
  const player = state.players[owner];
  const active = state.phase !== "over" && state.turn === owner;
  const safe = player.safe && state.phase !== "over";
  const status =
    state.threat?.waiting[0] === owner ? "answering" : active ? "playing" : safe && "safe";
  const lands = Array.from({ length: MAX_LANDS }, (_, place) => {
    const Part = place < player.lands.length ? LandTile : NoLand;
    return html`<${Part} game=${game} owner=${owner} place=${place} />`;
  });
  const inDock = owner === game.seat && state.phase !== "over";
  return html`<div
    role="group"
    aria-label=${game.names[owner]}
    class=${classes("player", active && "active", owner === game.seat && "own")}
    data-choice=${isChoice || undefined}
    style=${{ "--seat": `var(--seat-${owner})` }}
  >
    <div class="heading">
      <span class="who"><${SeatChip} seat=${owner} name=${game.names[owner]} /></span>
      ${owner === game.seat && html`<span class="aside">${t("board.you")}</span>`}
      ${status && html`<span class=${classes("status", status === "safe" && "safe")}>${t(`board.${status}`)}</span>`}
      <b class="score">${t("show.points", { points: player.score })}</b>
      <${Change} by=${scoreChange(game, owner)} />
    </div>
    <${News} lines=${newsOfSeat(game, owner)} />
    <ul class="lands">${lands}</ul>
    <div class="holdings">
      <${Count} emblem="hand" text="board.hand.size" count=${player.hand_size} t=${t} always />
      <${Count} emblem="abroad" text="board.invested.size" count=${player.invested_size} t=${t} />
      <${Count} emblem="marker" text="board.markers" count=${player.marker_count} t=${t} />
      <${Count} emblem="miss_turn" text="board.misses" count=${player.turns_to_miss} t=${t} />
    </div>
    ${!inDock && html`<${FaceUp} text="board.hand.open" cards=${player.hand} t=${t} />`}
    <${FaceUp} text="board.invested.open" cards=${player.invested} t=${t} />
  </div>`;
}

/** @param {{emblem: string, text: string, count: number, always?: boolean, t: Game["t"]}} props */
function Count({ emblem, text, count, always, t }) {
  if (count === 0 && !always) return null;
  const says = t(text, { count });
  return html`<${Tip} text=${says}>
    <span class="count" role="img" aria-label=${says}><${Emblem} name=${emblem} />${count}</span>
  <//>`;
}

/** @param {{text: string, cards: string[] | null, t: Game["t"]}} props */
const FaceUp = ({ text, cards, t }) =>
  cards?.length ? html`<p class="aside">${t(text, { cards })}</p>` : null;
