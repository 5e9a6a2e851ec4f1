// One player's side of the table.
import { html, SeatChip, Tip } from "/static/kit.js";
import { Emblem } from "./card.js";
import { LandTile, NoLand } from "./land.js";
import { classes, MAX_LANDS, MoveButton, offers } from "./moves.js";

/** @import { Table } from "./types.js" */

/** @param {{table: Table, owner: number}} props */
export function PlayerPanel({ table, owner }) {
  const { state, t } = table;
  const player = state.players[owner];
  const active = state.phase !== "over" && state.turn === owner;
  const status = state.threat?.waiting[0] === owner ? "answering" : active && "playing";
  const lands = Array.from({ length: MAX_LANDS }, (_, place) => {
    const Part = place < player.lands.length ? LandTile : NoLand;
    return html`<${Part} table=${table} owner=${owner} place=${place} />`;
  });
  const inDock = owner === table.seat && state.phase !== "over";
  const [rob] = offers(table, { type: "StealCard", target: owner });
  const [delay] = offers(table, { type: "Delay", target: owner });
  return html`<div
    role="group"
    aria-label=${table.names[owner]}
    class=${classes("player", active && "active", owner === table.seat && "own")}
    style=${{ "--seat": `var(--seat-${owner})` }}
  >
    <div class="heading">
      <span class="who"><${SeatChip} seat=${owner} name=${table.names[owner]} /></span>
      ${owner === table.seat && html`<span class="aside">${t("board.you")}</span>`}
      ${status && html`<span class="status">${t(`board.${status}`)}</span>`}
      <b class="score">${t("show.points", { points: player.score })}</b>
    </div>
    <ul class="lands">${lands}</ul>
    <div class="holdings">
      <${Count} emblem="hand" text="board.hand.size" count=${player.hand_size} t=${t} always />
      <${Count} emblem="abroad" text="board.invested.size" count=${player.invested_size} t=${t} />
      <${Count} emblem="marker" text="board.markers" count=${player.markers.length} t=${t} />
      <${Count} emblem="miss_turn" text="board.misses" count=${player.turns_to_miss} t=${t} />
      ${rob && html`<${MoveButton} table=${table} move=${rob} class="legal target">${t("board.rob")}<//>`}
      ${delay && html`<${MoveButton} table=${table} move=${delay} class="legal target">${t("board.delay")}<//>`}
    </div>
    ${!inDock && html`<${FaceUp} text="board.hand.open" cards=${player.hand} t=${t} />`}
    <${FaceUp} text="board.invested.open" cards=${player.invested} t=${t} />
  </div>`;
}

/** @param {{emblem: string, text: string, count: number, always?: boolean, t: Table["t"]}} props */
function Count({ emblem, text, count, always, t }) {
  if (count === 0 && !always) return null;
  const says = t(text, { count });
  return html`<${Tip} text=${says}>
    <span class="count" role="img" aria-label=${says}><${Emblem} name=${emblem} />${count}</span>
  <//>`;
}

/** @param {{text: string, cards: string[] | null, t: Table["t"]}} props */
const FaceUp = ({ text, cards, t }) =>
  cards?.length ? html`<p class="aside">${t(text, { cards })}</p>` : null;
