/** The month's groups of action cards. */

import { html, SeatChip, Tip, useState } from "/static/kit.js";
import { Icon } from "./icons.js";
import { highlight, MoveButton, offered, Piece, sentences } from "./piece.js";

/** @typedef {import("./types.js").Game} Game */

/** @type {Record<string, { icon: string, reward: string }>} */
const ACTIONS = {
  taxes: { icon: "yuan", reward: "yuan" },
  build: { icon: "floors", reward: "floors" },
  harvest: { icon: "rice", reward: "rice" },
  fireworks: { icon: "fireworks", reward: "fireworks" },
  parade: { icon: "helmet", reward: "steps" },
  research: { icon: "book", reward: "points" },
};
const WALL_TILES = { points: 3, yuan: 2, rice: 1, fireworks: 1, floors: 1, steps: 3 };
const SMALL_PRIVILEGE_COST = 2;
const TOP_UP_TO = 3;

/** @param {{ tile: keyof typeof WALL_TILES }} props */
export const WallTile = ({ tile }) => html`<b>${WALL_TILES[tile]}</b><${Icon} name=${tile} />`;

/** @param {{ game: Game, action: string, fee: string }} props */
function PlainCard({ game, action, fee }) {
  const { state, t } = game;
  const { icon, reward } = ACTIONS[action];
  const amount = state.forecast?.actions[action];
  const text = sentences(
    t(`action_help.${action}`),
    amount && t("board.gives", { reward, amount }),
    fee,
  );
  const move = offered(game, { type: "TakeAction", action });
  return html`<${Piece} game=${game} move=${move} kind="action" text=${text}>
    <span class="name">${t(`action.${action}`)}</span>
    <${Icon} name=${icon} />
    <b class="yield">${amount && html`+${amount}<${Icon} name=${reward} />`}</b>
  <//>`;
}

/** @param {{ game: Game, fee: string }} props */
function PrivilegeCard({ game, fee }) {
  const { state, options, t } = game;
  const offers = [
    { size: "small", cost: SMALL_PRIVILEGE_COST, monthly: 1 },
    { size: "large", cost: options.large_privilege_cost, monthly: 2 },
  ];
  return html`<div class="action privilege">
    <span class="name">${t("action.privilege")}</span>
    ${offers.map(({ size, cost, monthly }) => {
      const text = sentences(
        t(`board.privilege.${size}`, { cost }),
        t("board.privilege_total", { points: monthly * (13 - state.month) }),
        fee,
      );
      const move = offered(game, { type: "BuyPrivilege", size });
      return html`<${Piece} game=${game} move=${move} kind="offer" text=${text}>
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
  if (!offered(game, { type: "BuildWall" })) {
    return html`<${Piece} game=${game} kind="action" text=${text}>${face}<//>`;
  }
  return html`<${Tip} text=${text}>
    <button
      class="piece action ${highlight(game, { type: "BuildWall" })}"
      data-step="wall"
      aria-expanded=${open}
      onClick=${toggle}
    >
      ${face}
    </button>
  <//>`;
}

/** @param {{ game: Game }} props */
function WallChoice({ game }) {
  const { state, legal, t } = game;
  return html`<div class="wall-choice">
    <span>${t("board.choose_wall_tile", { month: state.wall.length + 1 })}</span>
    ${legal
      .filter((move) => move.type === "BuildWall")
      .map(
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
  const open = openAt === version;
  const toggle = () => setOpenAt(open ? -1 : version);
  const missing = seat === null ? 0 : TOP_UP_TO - state.players[seat].yuan;

  /** @type {(action: string, fee: string) => unknown} */
  const card = (action, fee) => {
    if (action === "privilege") return html`<${PrivilegeCard} game=${game} fee=${fee} />`;
    if (action !== "wall") return html`<${PlainCard} game=${game} action=${action} fee=${fee} />`;
    return html`<${WallCard} game=${game} fee=${fee} open=${open} toggle=${toggle} />`;
  };

  return html`<section class="panel actions ${state.duties[0]?.task === "act" ? "active" : ""}">
    <header>
      <h2>${t("board.actions")}</h2>
      <${MoveButton} game=${game} move=${offered(game, { type: "TopUp" })}>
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
