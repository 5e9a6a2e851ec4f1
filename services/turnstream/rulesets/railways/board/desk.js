// Where a move is completed: the price, the director's answer, the start city, the buying company.

import { html, Stepper, Tip, useState } from "/static/kit.js";
import { CityFace, explainCity, Nameplate } from "./cards.js";
import {
  bottom,
  cardNamed,
  classes,
  companyNamed,
  DIRECTORS_PRICE,
  money,
  sameMove,
} from "./model.js";
import { founding, preemption, purchase, sale } from "./outcomes.js";

/** @import { Company, Game, Move, Offer } from "./model.js" */
/** @typedef {{game: Game, seat: number, moves: Move[]}} Choice */

const USUAL_PRICE = 600;

/** @param {{game: Game, chosen: number | null}} props */
export function Desk({ game, chosen }) {
  const { state, seat, legal, t } = game;
  if (state.offer) return html`<${Answer} game=${game} offer=${state.offer} />`;
  if (state.founding) return html`<${StartCities} game=${game} />`;
  if (!legal.length) return html`<p class="rw-advice">${t(`about.${state.phase}`)}</p>`;

  const moves = legal.filter((move) => move.column === chosen);
  const Chosen = state.phase === "cities" ? Buyers : ShareTerms;
  const aid = legal.some((move) => move.type === "TakeAid");
  return html`
    ${
      moves.length
        ? html`<${Chosen} key=${`${chosen} ${game.hint?.price}`} game=${game} seat=${seat} moves=${moves} />`
        : html`<p class="rw-advice">${t(aid ? "advice.aid" : `advice.${state.phase}`)}</p>`
    }
    ${legal
      .filter((move) => move.column === undefined)
      .map(
        (
          move,
        ) => html`<${MoveButton} game=${game} move=${move} look=${move.type === "TakeAid" ? "primary" : "rw-pass"}>
          ${t(move.type === "Pass" ? `pass.${state.phase}` : "move.TakeAid")}
        <//>`,
      )}
  `;
}

/** @param {{game: Game, move: Move, look: string, children: unknown}} props */
const MoveButton = ({ game, move, look, children }) =>
  html`<button
    class=${classes({ [look]: true, hinted: sameMove(game.hint, move) })}
    data-move
    onClick=${() => game.act(move)}
  >
    ${children}
  </button>`;

/** Shows one possible outcome, as a button if the viewer can choose it.
 * @param {{game: Game, title: unknown, lines: string[], move?: Move}} props */
function Outcome({ game, title, lines, move }) {
  const body = html`<b>${title}</b>${lines.map((line) => html`<span>${line}</span>`)}`;
  return move
    ? html`<${MoveButton} game=${game} move=${move} look="rw-outcome legal">${body}<//>`
    : html`<div class="rw-outcome">${body}</div>`;
}

/** @param {Choice} props */
function ShareTerms({ game, seat, moves }) {
  const { state, hint, t } = game;
  const { type, column = 0 } = moves[0];
  const company = companyNamed(state, bottom(state.share_columns[column]).company);
  // Where the director's purchase is legal with less than $1000, it costs all the player's cash
  // (R11).
  const prices = moves.map(
    (move) => move.price ?? Math.min(DIRECTORS_PRICE, state.cash[seat] ?? 0),
  );
  const usual = prices.find((price) => price >= USUAL_PRICE) ?? bottom(prices);
  const [named, setPrice] = useState((hint?.column === column && hint.price) || usual);
  const price = prices.includes(named) ? named : usual;
  return html`<div class="rw-deal">
    <div class="rw-price">
      <${Nameplate} game=${game} name=${company.name} />
      ${
        type !== "BuyAsDirector" &&
        html`<${Stepper} values=${prices} value=${price} onChange=${setPrice} label=${t("price")} format=${money} />`
      }
      <${MoveButton} game=${game} move=${moves[prices.indexOf(price)]} look="primary">
        ${t(`confirm.${type}`, { price })}
      <//>
    </div>
    <div class="rw-outcomes" aria-live="polite">
      ${prospects(game, company, seat, column, price).map(
        ([title, lines]) => html`<${Outcome} game=${game} title=${title} lines=${lines} />`,
      )}
    </div>
  </div>`;
}

/**
 * @param {Game} game @param {Company} company @param {number} seat
 * @param {number} column @param {number} price
 * @returns {[string, string[]][]}
 */
function prospects(game, company, seat, column, price) {
  const { director } = company;
  const { state, t } = game;
  if (director === null) return [[t("if.found"), founding(game, company, seat, price)]];
  const sold = sale(game, company, seat, price);
  if (director === seat) return [[t("if.director"), sold]];
  if ((state.cash[director] ?? price) < price) return [[t("if.unmatched", { director }), sold]];
  const offer = { column, company: company.name, price, director };
  return [
    [t("if.allowed", { director }), sold],
    [t("if.preempted", { director }), preemption(game, offer, seat)],
  ];
}

/** @param {{game: Game, offer: Offer}} props */
function Answer({ game, offer }) {
  const { state, legal, t } = game;
  const proposer = /** @type {number} */ (state.turn);
  const mine = legal.length > 0;
  const allow = legal.find((move) => move.type === "Allow");
  const preempt = legal.find((move) => move.type === "Preempt");
  return html`<div class="rw-deal">
    <div class="rw-price">
      <${Nameplate} game=${game} name=${offer.company} />
      <span>${t("offer", { proposer })}</span>
      <b class="rw-cash">${money(offer.price)}</b>
    </div>
    <div class="rw-outcomes">
      <${Outcome}
        game=${game}
        move=${allow}
        title=${t(mine ? "move.Allow" : "if.allowed", offer)}
        lines=${sale(game, companyNamed(state, offer.company), proposer, offer.price)}
      />
      <${Outcome}
        game=${game}
        move=${preempt}
        title=${t(mine ? "move.Preempt" : "if.preempted", offer)}
        lines=${mine && !preempt ? [t("then.too_dear")] : preemption(game, offer, proposer)}
      />
    </div>
  </div>`;
}

/** @param {{game: Game}} props */
function StartCities({ game }) {
  const { state, legal, t } = game;
  return html`<div class="rw-deal">
    <div class="rw-price">
      <${Nameplate} game=${game} name=${state.founding} />
      <span>${t("advice.start")}</span>
    </div>
    <div class="rw-starts">
      ${state.start_cities.map((name) => {
        const card = cardNamed(game, "start", name);
        const move = legal.find((one) => one.city === name);
        const face = html`<${CityFace} card=${card} whole />`;
        return html`<div class="rw-bottom">
          <${Tip} text=${explainCity(game, card)}>
            ${
              move
                ? html`<${MoveButton} game=${game} move=${move} look="rw-card legal">${face}<//>`
                : html`<span class="rw-card">${face}</span>`
            }
          <//>
        </div>`;
      })}
    </div>
  </div>`;
}

/** @param {Choice} props */
function Buyers({ game, seat, moves }) {
  const { state, t } = game;
  const city = cardNamed(game, "city", bottom(state.city_columns[moves[0].column ?? 0]));
  return html`<div class="rw-deal">
    <div class="rw-price"><b>${t("buy_for", city)}</b></div>
    <div class="rw-outcomes">
      ${moves.map((move) => {
        const company = companyNamed(state, move.company ?? "");
        return html`<${Outcome}
          game=${game}
          move=${move}
          title=${html`<${Nameplate} game=${game} name=${company.name} />`}
          lines=${purchase(game, company, city, seat)}
        />`;
      })}
    </div>
  </div>`;
}
