// The round's progress, and each player's money.

import { html, SeatChip, Tip } from "/static/kit.js";
import { Icon } from "./art.js";
import { classes, coastBonus, money, sum } from "./model.js";

/** @import { Game } from "./model.js" */

/** @param {{game: Game}} props */
export const Timetable = ({ game: { state, t } }) =>
  html`<div class="rw-timetable">
    <b class="rw-round">${t("round", state)}</b>
    <ol>
      ${["shares", "cities", "income"].map(
        (phase) =>
          html`<li aria-current=${phase === state.phase ? "step" : null}>${t(`phase.${phase}`)}</li>`,
      )}
    </ol>
    ${state.last_round && state.phase !== "over" && html`<b class="rw-last">${t("last_round", state)}</b>`}
    ${state.put_away && html`<span>${t("event.SharesPutAway", { companies: state.put_away })}</span>`}
  </div>`;

/** @param {{game: Game}} props */
export function Players({ game: { state, names, toMove, t } }) {
  return html`<ul class="rw-players">
    ${state.cash.map((cash, seat) => {
      const income = sum(state.companies.map((company) => company.pays[seat]));
      const bonus = coastBonus(state, seat);
      return html`<li class=${classes({ "rw-to-move": toMove.includes(seat) })}>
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
            : html`<b class="rw-cash">${money(cash)}</b>`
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
      </li>`;
    })}
  </ul>`;
}
