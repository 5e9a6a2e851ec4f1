/** The round's progress, and each player's money. */

import { Change, classes, html, mark, News, SeatChip, Tip } from "/static/kit.js";
import { Icon } from "./art.js";
import { money, sum } from "./lookup.js";
import { cashChange, newsOfSeat } from "./recent.js";

/** @import { Game } from "./types.js" */

/** @param {{game: Game}} props */
export const Timetable = ({ game, game: { state, t } }) =>
  html`<div class="rw-timetable">
    <b class="rw-round" data-recent=${mark(game, { type: "RoundBegan" })}>${t("round", state)}</b>
    <ol>
      ${["shares", "cities", "income"].map(
        (phase) =>
          html`<li aria-current=${phase === state.phase ? "step" : null}>${t(`phase.${phase}`)}</li>`,
      )}
    </ol>
    ${state.last_round && state.phase !== "over" && html`<b class="rw-last" data-recent=${mark(game, { type: "LastRoundCalled" })}>${t("last_round", state)}</b>`}
    ${state.put_away && html`<span>${t("event.SharesPutAway", { companies: state.put_away })}</span>`}
  </div>`;

/** @param {{game: Game}} props */
export function Players({ game }) {
  const { state, names, toMove, t } = game;
  return html`<ul class="rw-players">
    ${state.cash.map((cash, seat) => {
      const income = sum(state.companies.map((company) => company.pays[seat]));
      const bonus = state.bonuses[seat];
      return html`<li class=${classes(toMove.includes(seat) && "rw-to-move")}>
        <span class="rw-who">
          <${SeatChip} seat=${seat} name=${names[seat]} />
          ${
            seat === state.first &&
            html`<${Tip} text=${t("tip.first")}>
              <span role="img" aria-label=${t("first")}><${Icon} name="first" /></span>
            <//>`
          }
          ${state.phase === "cities" && state.passed.includes(seat) && html`<small>${t("passed")}</small>`}
        </span>
        ${
          cash === null
            ? html`<${Tip} text=${t("cash.hidden")}>
              <span class="rw-secret" role="img" aria-label=${t("cash.hidden")}>$•••</span>
            <//>`
            : html`<span class="rw-purse">
                <b class="rw-cash">${money(cash)}</b>
                <${Change} by=${cashChange(game, seat)} format=${money} />
              </span>`
        }
        ${
          state.phase !== "over" &&
          html`<${Tip} text=${t("tip.prospects", { seat, income, bonus })}>
          <span class="rw-prospects">
            <span class="rw-gain">${t("a_round", { income })}</span>
            <span><${Icon} name="coast" />${money(bonus)}</span>
          </span>
        <//>`
        }
        <${News} lines=${newsOfSeat(game, seat)} />
      </li>`;
    })}
  </ul>`;
}
