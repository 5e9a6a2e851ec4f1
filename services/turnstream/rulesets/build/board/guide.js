/** What is happening, what the viewer's choice would do, and the moves that have no target. */

import { classes, findMove, html, MoveButton, SeatChip, StepButton } from "/static/kit.js";
import { nameOf, textOf } from "./card.js";
import { MAX_INVESTED, offers } from "./choice.js";
import { afterTurn, devastation, pointsLost } from "./consequences.js";

/** @import { Card, Choice, Move, Game, Threat } from "./types.js" */

const UNTARGETED = ["Unleash", "Draw", "Discard"];

/** @param {{game: Game}} props */
export function Guide({ game }) {
  const { state, choice } = game;
  const content = state.threat
    ? answering(game, state.threat)
    : choice
      ? chosen(game, choice)
      : idle(game);
  return html`<div class=${classes("guide", state.threat && "alarm")}>
    <div class="says" aria-live="polite">${content.says.map((line) => line && html`<p>${line}</p>`)}</div>
    ${choice && html`<${Victims} game=${game} choice=${choice} />`}
    <div class="buttons">${content.buttons}</div>
  </div>`;
}

/** One button for each player whom the chosen attack can hit. It makes the move if the attack
 * needs no land, and otherwise brings up that player's lands.
 * @param {{game: Game, choice: Choice}} props */
function Victims({ game, choice }) {
  const { victims, aim, names, t } = game;
  if (!victims.length || (victims.length === 1 && aim !== null)) return null;
  return html`<div class="victims">
    ${victims.map((target) => {
      const [move] = offers(game, { target });
      const chip = html`<${SeatChip} seat=${target} name=${names[target]} />`;
      return move.land === undefined
        ? html`<${MoveButton} game=${game} move=${move} class="legal target"
            aria-label=${t(`move.${move.type}`, move)}>${chip}<//>`
        : html`<${StepButton}
            game=${game}
            towards=${{ card: move.card, target }}
            class=${classes("legal", aim === null && "target")}
            aria-pressed=${target === aim}
            onClick=${() => game.choose({ ...choice, victim: target })}
          >${chip}<//>`;
    })}
  </div>`;
}

/** @param {Game} game @param {Card} card */
const cardLine = ({ t }, card) => html`<b>${nameOf(t, card)}.</b> ${textOf(t, card)}`;

/** @param {Game} game @param {Threat} threat */
function answering(game, threat) {
  const { state, t, legal, choice } = game;
  const card = game.card(threat.card);
  const [target] = threat.waiting;
  const facts = { ...threat, seat: state.turn, target, effect: card.effect };
  const story =
    card.kind === "catastrophe"
      ? `${t("board.threat.catastrophe", facts)} ${textOf(t, card)}`
      : t("event.AttackPlayed", {
          ...facts,
          land_card: threat.land === null ? null : state.players[target].lands[threat.land].card,
        });
  const points = pointsLost(game, game.seat);
  return {
    says: [
      html`<b>${story}</b>`,
      points > 0 && t("board.cost", { points }),
      isIdleDelay(game, card) && t("board.no_delay"),
      choice?.move.card && cardLine(game, game.card(choice.move.card)),
    ],
    buttons: legal.map(
      (move) =>
        html`<${MoveButton} game=${game} move=${move} class=${move === legal[0] ? "primary" : ""} />`,
    ),
  };
}

/** @param {Game} game @param {Card} card */
const isIdleDelay = ({ state }, card) => card.effect === "miss_turn" && state.final_seat !== null;

/** @param {Game} game */
const cancel = ({ t, choose }) =>
  html`<button type="button" onClick=${() => choose(null)}>${t("board.cancel")}</button>`;

/** @param {Game} game @param {Choice} choice */
function chosen(game, choice) {
  const { t, offered } = game;
  if (choice.move.type === "Sell") {
    if (choice.move.land !== undefined) return selling(game, offered[0]);
    return { says: [t("board.choose.Sell")], buttons: [cancel(game)] };
  }
  if (choice.move.type === "Invest") return investing(game, offered[0]);
  const card = game.card(choice.move.card ?? "");
  const play = offered.find((move) => move.type !== "Invest");
  const [invest] = offers(game, { type: "Invest" });
  return {
    says: [
      cardLine(game, card),
      game.legal.length > 0 && nextStep(game, card, play),
      isIdleDelay(game, card) && t("board.no_delay"),
    ],
    buttons: [
      play &&
        UNTARGETED.includes(play.type) &&
        html`<${MoveButton} game=${game} move=${play} class="primary target" />`,
      invest &&
        html`<${StepButton} game=${game} towards=${invest}
          onClick=${() => game.choose({ ...choice, move: invest })}>${t("board.invest")}<//>`,
      cancel(game),
    ],
  };
}

/** @param {Game} game @param {Move} move */
function selling(game, move) {
  const { state, t } = game;
  const land = state.players[state.turn].lands[move.land ?? 0];
  const confirm = html`<${MoveButton} game=${game} move=${move} class="primary target">
    ${t("board.sell.confirm", land)}
  <//>`;
  const says = [t("board.sell.says", { points: land.points, price: land.sells_for })];
  return { says, buttons: [confirm, cancel(game)] };
}

/** @param {Game} game @param {Move} move */
const investing = (game, move) => ({
  says: [game.t("board.invest.says")],
  buttons: [html`<${MoveButton} game=${game} move=${move} class="primary target" />`, cancel(game)],
});

/** @param {Game} game @param {Card} card @param {Move | undefined} play */
function nextStep(game, card, play) {
  const { t } = game;
  if (!play) {
    if (game.state.bars_thefts && card.effect?.startsWith("steal_")) return t("board.why.theft");
    const lacksRoom = card.effect === "steal_building" && !hasRoom(game);
    return t(`board.why.${lacksRoom ? "building" : card.kind}`);
  }
  if (play.type === "Unleash") return devastation(game, game.losses);
  if (UNTARGETED.includes(play.type)) return null;
  if (game.aim === null) return t("board.choose.player");
  return t(`board.choose.${game.choice?.move.building ? "onto" : play.type}`);
}

/** @param {Game} game */
const hasRoom = ({ state }) =>
  state.players[state.turn].lands.some((land) => land.buildings.length < land.room);

/** @param {Game} game */
function idle(game) {
  const { state, t, legal } = game;
  const end = findMove(legal, { type: "EndTurn" });
  if (!end) return { says: [legal.length > 0 && t("board.choose.discard")], buttons: [] };
  const canPlay = legal.some((move) => move.card && move.type !== "Invest");
  const count = MAX_INVESTED - state.players[state.turn].invested_size;
  const after = afterTurn(game);
  const canInvest = findMove(legal, { type: "Invest" });
  const sale = { type: "Sell" };
  return {
    says: [
      canPlay && t("board.choose.card"),
      state.phase === "investing" && canInvest && t("board.invest.more", { count }),
    ],
    buttons: [
      html`<${MoveButton} game=${game} move=${end} class=${canPlay ? "" : "primary"}>
        ${t("move.EndTurn")} ${after && html`<small>(${after})</small>`}
      <//>`,
      findMove(legal, sale) &&
        html`<${StepButton} game=${game} towards=${sale} onClick=${() => game.choose({ move: sale })}>
          ${t("board.sell.which")}
        <//>`,
    ],
  };
}
