// What is happening, what the viewer's choice would do, and the moves that have no target.
import { html } from "/static/kit.js";
import { nameOf, textOf } from "./card.js";
import { classes, fits, HAND_SIZE, MAX_INVESTED, MoveButton, offers, pointsLost } from "./moves.js";

/** @import { Card, Choice, Move, Table, Threat } from "./types.js" */

const UNTARGETED = ["Unleash", "Draw", "Discard"];

/** @param {{table: Table}} props */
export function Guide({ table }) {
  const { state, choice } = table;
  const content = state.threat
    ? answering(table, state.threat)
    : choice
      ? chosen(table, choice)
      : idle(table);
  return html`<div class=${classes("guide", state.threat && "alarm")}>
    <div class="says" aria-live="polite">${content.says.map((line) => line && html`<p>${line}</p>`)}</div>
    <div class="buttons">${content.buttons}</div>
  </div>`;
}

/** @param {Table} table @param {Card} card */
const cardLine = ({ t }, card) => html`<b>${nameOf(t, card)}.</b> ${textOf(t, card)}`;

/** @param {Table} table @param {Threat} threat */
function answering(table, threat) {
  const { state, t, legal, choice } = table;
  const card = table.card(threat.card);
  const [target] = threat.waiting;
  const facts = { ...threat, seat: state.turn, target, effect: card.effect };
  const story =
    card.kind === "catastrophe"
      ? `${t("board.threat.catastrophe", facts)} ${textOf(t, card)}`
      : t("event.AttackPlayed", {
          ...facts,
          land_card: threat.land === null ? null : state.players[target].lands[threat.land].card,
        });
  const points = pointsLost(table, table.seat);
  return {
    says: [
      html`<b>${story}</b>`,
      points > 0 && t("board.cost", { points }),
      isIdleDelay(table, card) && t("board.no_delay"),
      choice?.move.card && cardLine(table, table.card(choice.move.card)),
    ],
    buttons: legal.map(
      (move) =>
        html`<${MoveButton} table=${table} move=${move} class=${move === legal[0] ? "primary" : ""} />`,
    ),
  };
}

/** @param {Table} table @param {Card} card */
const isIdleDelay = ({ state }, card) => card.effect === "miss_turn" && state.final_seat !== null;

/** @param {Table} table */
const cancel = ({ t, choose }) =>
  html`<button type="button" onClick=${() => choose(null)}>${t("board.cancel")}</button>`;

/** @param {Table} table @param {Choice} choice */
function chosen(table, choice) {
  const { t, offered } = table;
  if (choice.move.type === "Sell") return selling(table, offered[0]);
  if (choice.move.type === "Invest") return investing(table, offered[0]);
  const card = table.card(choice.move.card ?? "");
  const play = offered.find((move) => move.type !== "Invest");
  const [invest] = offers(table, { type: "Invest" });
  return {
    says: [
      cardLine(table, card),
      table.legal.length > 0 && nextStep(table, card, play),
      isIdleDelay(table, card) && t("board.no_delay"),
    ],
    buttons: [
      play &&
        UNTARGETED.includes(play.type) &&
        html`<${MoveButton} table=${table} move=${play} class="primary target" />`,
      invest &&
        html`<button
          type="button"
          data-step="Invest"
          class=${classes(fits(table.hint, invest) && "hinted")}
          onClick=${() => table.choose({ ...choice, move: invest })}
        >${t("board.invest")}</button>`,
      cancel(table),
    ],
  };
}

/** @param {Table} table @param {Move} move */
function selling(table, move) {
  const { state, t } = table;
  const land = state.players[state.turn].lands[move.land ?? 0];
  const confirm = html`<${MoveButton} table=${table} move=${move} class="primary target">
    ${t("board.sell.confirm", land)}
  <//>`;
  const says = [t("board.sell.says", { points: land.points, price: land.sells_for })];
  return { says, buttons: [confirm, cancel(table)] };
}

/** @param {Table} table @param {Move} move */
const investing = (table, move) => ({
  says: [table.t("board.invest.says")],
  buttons: [
    html`<${MoveButton} table=${table} move=${move} class="primary target" />`,
    cancel(table),
  ],
});

/** @param {Table} table @param {Card} card @param {Move | undefined} play */
function nextStep(table, card, play) {
  const { t } = table;
  if (!play) {
    const lacksRoom = card.effect === "steal_building" && !hasRoom(table);
    return t(`board.why.${lacksRoom ? "building" : card.kind}`);
  }
  if (play.type === "Unleash") {
    const losses = [...new Set(table.losses.map((loss) => loss.seat))]
      .map((seat) => t("board.loses", { seat, points: pointsLost(table, seat) }))
      .join(", ");
    return losses ? t("board.unblocked", { losses }) : t("board.hits_nobody");
  }
  if (UNTARGETED.includes(play.type)) return null;
  return t(`board.choose.${table.choice?.move.building ? "onto" : play.type}`);
}

/** @param {Table} table */
const hasRoom = ({ state }) =>
  state.players[state.turn].lands.some((land) => land.buildings.length < land.room);

/** @param {Table} table */
function idle(table) {
  const { state, t, legal } = table;
  const end = legal.find((move) => move.type === "EndTurn");
  if (!end) return { says: [legal.length > 0 && t("board.choose.discard")], buttons: [] };
  const canPlay = legal.some((move) => move.card && move.type !== "Invest");
  const count = MAX_INVESTED - state.players[state.turn].invested_size;
  const after = afterTurn(table);
  const canInvest = legal.some((move) => move.type === "Invest");
  return {
    says: [
      canPlay && t("board.choose.card"),
      state.phase === "investing" && canInvest && t("board.invest.more", { count }),
    ],
    buttons: [
      html`<${MoveButton} table=${table} move=${end} class=${canPlay ? "" : "primary"}>
        ${t("move.EndTurn")} ${after && html`<small>(${after})</small>`}
      <//>`,
    ],
  };
}

/** @param {Table} table */
function afterTurn({ state, t }) {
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
