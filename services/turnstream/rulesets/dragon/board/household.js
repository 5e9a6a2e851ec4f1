/** All that one player has. */

import {
  Change,
  findMove,
  html,
  MoveButton,
  mark,
  movesLike,
  News,
  SeatChip,
  Stepper,
  useState,
} from "/static/kit.js";
import { WallTile } from "./actions.js";
import { Icon, SYMBOL_OF } from "./art.js";
import { Palaces } from "./palaces.js";
import { cardOf, explain, Person } from "./person.js";
import { Piece, sentences } from "./piece.js";
import { goodsChange, newsOfSeat, scoreChange } from "./recent.js";

/** @import { Game } from "./types.js" */

const GOODS = ["yuan", "rice", "fireworks"];
const IN_PALACES = ["house", "build", "release", "demolish", "charter"];
const AT_HOME = [...IN_PALACES, "return_goods", "discard"];

/** @param {{ game: Game, seat: number }} props */
function Stocks({ game, seat }) {
  const { state, options, t } = game;
  const player = state.players[seat];
  const [small, large] = [player.small_privileges, player.large_privileges];
  /** @type {[name: string, icon: string, count: number][]} */
  const stocks = [
    ["yuan", "yuan", player.yuan],
    ["rice", "rice", player.rice],
    ["fireworks", "fireworks", player.fireworks],
    ["helmets", "helmet", state.symbols[seat].warrior ?? 0],
    ["mortars", "mortar", state.symbols[seat].healer ?? 0],
    ["privileges", "privilege", small + 2 * large],
  ];
  if (options.great_wall) {
    stocks.push(["wall", "wall", state.wall.filter((section) => section.seat === seat).length]);
  }
  return html`<div class="stocks">
    ${stocks.map(([name, icon, count]) => {
      const text = t(`board.stock.${name}`, { count, small, large });
      const recent =
        name === "privileges" &&
        mark(game, { type: "PrivilegeBought", seat }, { type: "PrivilegesDiscarded" });
      return html`<${Piece} game=${game} kind="stock" text=${text} recent=${recent} minor=${seat !== game.seat}>
        <${Icon} name=${icon} /><b>${count}</b>
        ${GOODS.includes(name) && html`<${Change} by=${goodsChange(game, seat, name)} />`}
      <//>`;
    })}
  </div>`;
}

/** @param {{ game: Game, tile: string }} props */
function Newcomer({ game, tile }) {
  return html`<div class="decision">
    <${Piece} game=${game} kind="room ${cardOf(game, tile).person}" text=${explain(game, tile)}>
      <${Person} game=${game} tile=${tile} />
    <//>
    <span>${game.t("board.newcomer")}</span>
    <${MoveButton} game=${game} class="plain-move legal" move=${findMove(game.legal, { type: "TurnAway" })}>
      ${game.t("move.TurnAway")}
    <//>
  </div>`;
}

/** Lets the player choose how much of one good to return in a flood.
 * @param {{ game: Game, good: string }} props */
function Return({ game, good }) {
  const { legal, hint, t } = game;
  const moves = movesLike(legal, { type: "ReturnGoods", good });
  const amounts = moves.map((move) => move.amount).sort((a, b) => a - b);
  const [chosen, choose] = useState(0);
  if (!moves.length) return null;
  const amount = chosen || (hint?.good === good ? hint.amount : amounts.at(-1));
  return html`<div class="decision">
    <${Icon} name=${good} />
    <${Stepper} values=${amounts} value=${amount} onChange=${choose} label=${t(`board.good.${good}`)} />
    <${MoveButton} game=${game} class="plain-move legal" move=${findMove(game.legal, { type: "ReturnGoods", good, amount })}>
      ${t("move.ReturnGoods", { good, amount })}
    <//>
  </div>`;
}

/** @param {{ game: Game, player: import("./types.js").Player }} props */
function Hand({ game, player }) {
  const { t } = game;
  return html`<div class="hand" role="group" aria-label=${t("board.cards")}
      data-choice=${findMove(game.legal, { type: "Discard" }) && true}>
      ${player.cards.map((card) => {
        const text = `${t("board.cards")}: ${t(`person.${card}`)}. ${t(`person_help.${card}`)}`;
        const move = findMove(game.legal, { type: "Discard", card });
        return html`<${Piece} game=${game} move=${move} kind="person-card ${card}" text=${text} minor>
          <${Icon} name=${SYMBOL_OF[card]} />
        <//>`;
      })}
    </div>
    <div class="hand" role="group" aria-label=${t("board.wall_tiles")}>
      ${player.wall_tiles.map(
        (tile) =>
          html`<${Piece} game=${game} kind="wall-tile" text=${t("board.unused_wall_tile", { tile })} minor>
            <${WallTile} tile=${tile} />
          <//>`,
      )}
    </div>`;
}

/** @param {{ game: Game, seat: number }} props */
export function Household({ game: table, seat }) {
  const { state, names, version, t } = table;
  const mine = seat === table.seat;
  // Moves name palaces and cards without their owner: they are always the viewer's own.
  const game = mine ? table : { ...table, legal: [] };
  const duty = state.duties[0]?.seat === seat ? state.duties[0] : undefined;
  const asked = game.legal.length > 0 && duty ? duty.task : "";
  const points = state.scores[seat];
  const income =
    mine && state.phase !== "over" && state.forecast && t("board.income", state.forecast);
  return html`<section
    class=${sentences("panel household", duty && "to-move", duty && AT_HOME.includes(duty.task) && "active")}
    style=${{ "--own": `var(--seat-${seat})` }}
  >
    <header>
      <h2><${SeatChip} seat=${seat} name=${names[seat]} /></h2>
      ${mine && html`<span class="note">${t("board.you")}</span>`}
      <${Piece} game=${game} kind="score" text=${sentences(t("board.score", { points }), income)}>
        <${Icon} name="points" /><b>${points}</b>${t("board.vp")}
        <${Change} by=${scoreChange(game, seat)} />
      <//>
    </header>
    <${Stocks} game=${game} seat=${seat} />
    <${News} lines=${newsOfSeat(game, seat)} />
    ${
      asked === "return_goods" &&
      html`<div class="returns" data-choice>
        ${GOODS.map((good) => html`<${Return} key=${`${good} ${version}`} game=${game} good=${good} />`)}
      </div>`
    }
    <div class="grounds" data-choice=${IN_PALACES.includes(asked) || undefined}>
      ${duty?.newcomer && html`<${Newcomer} game=${game} tile=${duty.newcomer} />`}
      <${Palaces} game=${game} seat=${seat} />
    </div>
    <${Hand} game=${game} player=${state.players[seat]} />
  </section>`;
}
