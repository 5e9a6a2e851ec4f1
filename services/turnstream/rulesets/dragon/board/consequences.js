/** What a move would do. */

import { cardOf } from "./person.js";
import { sentences } from "./piece.js";

/** @import { Game, Move } from "./types.js" */

/** @type {Record<string, string>} */
export const REWARDS = {
  taxes: "yuan",
  build: "floors",
  harvest: "rice",
  fireworks: "fireworks",
  parade: "steps",
  research: "points",
};
export const TOP_UP_TO = 3;
const SMALL_PRIVILEGE_COST = 2;

/** A player is always asked for these, whereas any other duty is skipped if it leaves no choice. */
const TURNS = ["draft", "act", "recruit"];

/** @param {Game} game @param {string} size */
export function privilege({ state, options, t }, size) {
  const [cost, monthly] =
    size === "small" ? [SMALL_PRIVILEGE_COST, 1] : [options.large_privilege_cost, 2];
  const text = sentences(
    t(`board.privilege.${size}`, { cost }),
    t("board.privilege_total", { points: monthly * (13 - state.month) }),
  );
  return { cost, monthly, text };
}

/** @param {Game} game @param {Move} move */
export function consequence(game, move) {
  const { state, t } = game;
  const [duty] = state.duties;
  const player = state.players[duty.seat];
  /** @param {string} action */
  const fee = (action) =>
    state.groups.some((group) => group.actions.includes(action) && group.picked_by.length) &&
    t("board.fee_help");
  switch (move.type) {
    case "TakeAction": {
      const amount = state.forecast?.actions[move.action];
      return sentences(t("will.gain", { reward: REWARDS[move.action], amount }), fee(move.action));
    }
    case "BuyPrivilege":
      return sentences(privilege(game, move.size).text, fee("privilege"));
    case "BuildWall":
      return sentences(t("will.BuildWall", { ...move, month: state.wall.length + 1 }), fee("wall"));
    case "TopUp":
      return t("will.TopUp", { yuan: Math.max(0, TOP_UP_TO - player.yuan) });
    case "PlaceFloor":
      return t(move.palace === null ? "board.new_palace_help" : "board.new_floor_help");
    case "Recruit": {
      const { person, track } = cardOf(game, move.tile);
      const full = player.palaces.every(({ floors, persons }) => persons.length === floors);
      return sentences(
        duty.task === "recruit" &&
          t("will.spend", { card: player.cards.includes(person) ? person : "wild" }),
        t(full ? "will.crowd" : "will.advance", { steps: track }),
        t(`person_help.${person}`),
      );
    }
    case "House":
      return sentences(
        move.replacing && t("will.Release", { tile: move.replacing }),
        t("will.advance", { steps: cardOf(game, duty.newcomer ?? "").track }),
      );
    case "Release": {
      const deserted =
        player.palaces[move.palace].persons.length === 1 && state.phase !== "year_end";
      return sentences(t("will.Release", move), deserted && t("board.decays"));
    }
    case "Demolish":
      return sentences(
        t("will.Demolish", { ...move, left: player.palaces[move.palace].floors - 1 }),
        move.releasing && t("will.Release", { tile: move.releasing }),
      );
    case "ReturnGoods": {
      const held = player[/** @type {"yuan" | "rice" | "fireworks"} */ (move.good)];
      return t("will.ReturnGoods", { good: move.good, amount: held - move.amount });
    }
    case "UseCharter": {
      const amount = state.forecast?.charter?.[move.person];
      return amount ? t("will.UseCharter", { ...move, amount }) : t("charter.healer");
    }
    default:
      return t(`will.${move.type}`, { ...move, newcomer: duty.newcomer });
  }
}

/** A new month deals the action cards, and a month's end may turn up the super event or end the
 * game. A move is safe from all three only if somebody is sure to be asked before then.
 * @param {Game} game */
export function reveals({ state }) {
  const [duty, ...later] = state.duties;
  const draftsAgain = duty.task === "draft" && (duty.count ?? 1) > 1;
  const recruitingFollows =
    state.phase === "actions" && state.players.some(({ cards }) => cards.length);
  return !(draftsAgain || recruitingFollows || later.some(({ task }) => TURNS.includes(task)));
}
