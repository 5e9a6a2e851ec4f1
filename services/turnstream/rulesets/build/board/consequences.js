/** What a move would do, and what it would cost. */

/** @import { Card, Game, Loss, Move, Props, View } from "./types.js" */

export const HAND_SIZE = 3;

/** @param {Props} props @param {Move} move */
export function consequence(props, move) {
  const { state, seat, t } = props;
  const card = (/** @type {string | undefined} */ name) => cardNamed(props, name);
  const losses = lossesAhead(state, card, [move]);
  const land = state.players[move.target ?? state.turn].lands[move.land ?? -1];
  switch (move.type) {
    case "LayLand":
    case "Build":
    case "Draw":
    case "Block":
      return t(`will.${move.type}`, {
        ...card(move.card),
        ...state.threat,
        ...move,
        threat: state.threat?.card,
      });
    case "DestroyBuilding":
    case "StealBuilding": {
      const ownBuilding = move.type === "StealBuilding" && move.target === seat;
      const points = card(move.building).points;
      return t(ownBuilding ? "will.rearrange" : `will.${move.type}`, { ...move, points });
    }
    case "DestroyLand":
      return t("will.DestroyLand", { ...move, land_card: land.card, points: land.points });
    case "Delay":
      return t(state.final_seat === null ? "will.Delay" : "board.no_delay", move);
    case "Unleash":
      return devastation(props, losses);
    case "Accept":
      return accepting(props, pointsLost({ losses }, seat));
    case "Sell":
      return t("board.sell.says", { points: land.points, price: land.sells_for });
    case "EndTurn":
      return t("will.EndTurn", { after: afterTurn(props) || null });
    default:
      return t(`will.${move.type}`, move);
  }
}

/** Nearly every move shows a card or draws one, so this lists those that do not.
 * @param {Props} props @param {Move} move */
export function reveals(props, move) {
  const { state } = props;
  switch (move.type) {
    case "Invest":
    case "Sell":
      return false;
    case "Accept":
      return cardNamed(props, state.threat?.card).effect === "steal_card";
    case "EndTurn":
      if (state.final_seat !== null) return state.final_seat === state.turn;
      return state.players[state.turn].hand_size <= HAND_SIZE;
    default:
      return true;
  }
}

/** @param {Props} props @param {string | undefined} name */
const cardNamed = ({ cards }, name) =>
  /** @type {Card} */ (cards.find((card) => card.name === name));

/** @param {Props} props @param {number} points */
function accepting(props, points) {
  const { state, t } = props;
  const { effect } = cardNamed(props, state.threat?.card);
  if (effect === "miss_turn" && state.final_seat !== null) return t("board.no_delay");
  return t("will.Accept", { effect, points });
}

/** Says who would lose how much to a catastrophe. @param {Props} props @param {Loss[]} losses */
export function devastation({ t }, losses) {
  const list = [...new Set(losses.map((loss) => loss.seat))]
    .map((seat) => t("board.loses", { seat, points: pointsLost({ losses }, seat) }))
    .join(", ");
  return list ? t("board.unblocked", { losses: list }) : t("board.hits_nobody");
}

/** Says what follows the end of the turn. @param {Props} props */
export function afterTurn({ state, t }) {
  if (state.final_seat !== null) return t("board.end.last");
  const missing = HAND_SIZE - state.players[state.turn].hand_size;
  const drawn = Math.min(Math.max(missing, 0), state.deck_size);
  return [
    drawn > 0 && t("board.end.draw", { count: drawn }),
    missing < 0 && t("board.end.discard", { count: -missing }),
    drawn === state.deck_size && t("board.end.deck"),
  ]
    .filter(Boolean)
    .join("; ");
}

/**
 * Lists what players stand to lose, either to the attack that awaits their answers or to the
 * catastrophe that the viewer is considering.
 * @param {View} state @param {(name: string) => Card} card @param {Move[]} offered
 * @returns {Loss[]}
 */
export function lossesAhead(state, card, offered) {
  const { threat, players } = state;
  const name = threat?.card ?? offered.find((move) => move.type === "Unleash")?.card;
  if (name === undefined) return [];
  if (card(name).kind === "catastrophe") {
    const exposed = [...players.keys()].filter((seat) => !players[seat].safe);
    return (threat?.waiting ?? exposed).flatMap((seat) =>
      players[seat].lands.flatMap(({ card: ground, points }, land) =>
        card(ground).terrain === card(name).terrain ? [{ seat, land, slot: null, points }] : [],
      ),
    );
  }
  if (!threat || threat.land === null) return [];
  const { waiting, land, building } = threat;
  const { buildings, points } = players[waiting[0]].lands[land];
  if (building === null) return [{ seat: waiting[0], land, slot: null, points }];
  const slot = buildings.indexOf(building);
  return [{ seat: waiting[0], land, slot, points: card(building).points }];
}

/** @param {Pick<Game, "losses">} game @param {number | null} seat */
export const pointsLost = (game, seat) =>
  game.losses.reduce((sum, loss) => sum + (loss.seat === seat ? loss.points : 0), 0);
