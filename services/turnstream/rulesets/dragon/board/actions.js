/** The month's groups of action cards. */

import {
  findMove,
  html,
  MoveButton,
  mark,
  movesLike,
  SeatChip,
  StepButton,
  Tip,
  useState,
} from "/static/kit.js";
import { Icon } from "./art.js";
import { privilege, REWARDS, TOP_UP_TO } from "./consequences.js";
import { Piece, sentences } from "./piece.js";
import { since } from "./recent.js";

/** @import { Game } from "./types.js" */

/** An action's card shows its reward, but for these.
 * @type {Record<string, string>} */
const ICONS = { parade: "helmet", research: "book" };
const WALL_TILES = { points: 3, yuan: 2, rice: 1, fireworks: 1, floors: 1, steps: 3 };

/** Marks a card that somebody has just taken this month. @param {Game} game @param {string} action */
const taken = (game, action) => mark(since(game, "ActionsDealt"), { type: "ActionTaken", action });

/** @param {{ tile: keyof typeof WALL_TILES }} props */
export const WallTile = ({ tile }) => html`<b>${WALL_TILES[tile]}</b><${Icon} name=${tile} />`;

/** @param {{ game: Game, action: string, fee: string }} props */
function PlainCard({ game, action, fee }) {
  const { state, t } = game;
  const reward = REWARDS[action];
  const amount = state.forecast?.actions[action];
  const text = sentences(
    t(`action_help.${action}`),
    amount && t("board.gives", { reward, amount }),
    fee,
  );
  const move = findMove(game.legal, { type: "TakeAction", action });
  return html`<${Piece} game=${game} move=${move} kind="action" text=${text} recent=${taken(game, action)}>
    <span class="name">${t(`action.${action}`)}</span>
    <${Icon} name=${ICONS[action] ?? reward} />
    <b class="yield">${amount && html`+${amount}<${Icon} name=${reward} />`}</b>
  <//>`;
}

/** @param {{ game: Game, fee: string }} props */
function PrivilegeCard({ game, fee }) {
  const { t } = game;
  return html`<div class="action privilege" data-recent=${taken(game, "privilege")}>
    <span class="name">${t("action.privilege")}</span>
    ${["small", "large"].map((size) => {
      const { cost, monthly, text } = privilege(game, size);
      const move = findMove(game.legal, { type: "BuyPrivilege", size });
      return html`<${Piece} game=${game} move=${move} kind="offer" text=${sentences(text, fee)}>
        −${cost}<${Icon} name="yuan" />+${monthly}<${Icon} name="points" />
      <//>`;
    })}
    <small>${t("board.each_month")}</small>
  </div>`;
}

/** @param {{ game: Game, fee: string, open: boolean, toggle: () => void }} props */
function WallCard({ game, fee, open, toggle }) {
  const { state, t } = game;
  const text = sentences(t("action_help.wall"), fee);
  const face = html`<span class="name">${t("action.wall")}</span>
    <${Icon} name="wall" />
    <b class="yield">${state.wall.length}/12</b>`;
  if (!findMove(game.legal, { type: "BuildWall" })) {
    return html`<${Piece} game=${game} kind="action" text=${text} recent=${taken(game, "wall")}>${face}<//>`;
  }
  return html`<${Tip} text=${text}>
    <${StepButton}
      game=${game}
      towards=${{ type: "BuildWall" }}
      class="piece action legal"
      data-recent=${taken(game, "wall")}
      aria-expanded=${open}
      onClick=${toggle}
    >
      ${face}
    <//>
  <//>`;
}

/** @param {{ game: Game }} props */
function WallChoice({ game }) {
  const { state, legal, t } = game;
  return html`<div class="wall-choice" data-choice>
    <span>${t("board.choose_wall_tile", { month: state.wall.length + 1 })}</span>
    ${movesLike(legal, { type: "BuildWall" }).map(
      (move) =>
        html`<${Piece} game=${game} move=${move} kind="wall-tile" text=${t(`wall_tile.${move.tile}`)}>
            <${WallTile} tile=${move.tile} />
          <//>`,
    )}
  </div>`;
}

/** @param {{ game: Game }} props */
export function Actions({ game }) {
  const { state, seat, version, t } = game;
  // The choice of a wall tile records the version at which it opened, so that any move closes it.
  const [openAt, setOpenAt] = useState(-1);
  const active = state.duties[0]?.task === "act";
  const choosing = active && game.legal.length > 0;
  const open = choosing && openAt === version;
  const toggle = () => setOpenAt(open ? -1 : version);
  const yuan = seat === null ? 0 : state.players[seat].yuan;
  const missing = TOP_UP_TO - yuan;

  /** @type {(action: string, fee: string) => unknown} */
  const card = (action, fee) => {
    if (action === "privilege") return html`<${PrivilegeCard} game=${game} fee=${fee} />`;
    if (action !== "wall") return html`<${PlainCard} game=${game} action=${action} fee=${fee} />`;
    return html`<${WallCard} game=${game} fee=${fee} open=${open} toggle=${toggle} />`;
  };

  return html`<section class="panel actions ${active ? "active" : ""}"
    data-choice=${(choosing && !open) || undefined}>
    <header>
      <h2>${t("board.actions")}</h2>
      ${
        choosing &&
        html`<${Piece} game=${game} kind="stock" text=${t("board.stock.yuan", { count: yuan })} minor>
          <${Icon} name="yuan" /><b>${yuan}</b>
        <//>`
      }
      <${MoveButton} game=${game} class="plain-move legal" move=${findMove(game.legal, { type: "TopUp" })}>
        ${missing > 0 ? t("board.top_up", { yuan: missing }) : t("board.pass")}
      <//>
    </header>
    ${state.groups.length === 0 && html`<p class="note">${t("board.not_dealt")}</p>`}
    <div class="groups">
      ${state.groups.map(({ actions, picked_by }, index) => {
        const fee = picked_by.length ? t("board.fee_help") : "";
        return html`<div class="group" role="group" aria-label=${t("board.group", { number: index + 1 })}>
          <div class="cards">${actions.map((action) => card(action, fee))}</div>
          <div class="price ${fee ? "taken" : ""}">
            ${picked_by.map((picker) => html`<${SeatChip} seat=${picker} />`)}
            ${t(fee ? "board.fee" : "board.free")}
          </div>
        </div>`;
      })}
    </div>
    ${open && html`<${WallChoice} game=${game} />`}
  </section>`;
}
