/** What a move would do, in short sentences. Every figure comes from the view's forecast. */

import { findMove } from "/static/kit.js";
import {
  cardNamed,
  cityOnSale,
  companyNamed,
  companyOnSale,
  forecastIn,
  priceOf,
} from "./lookup.js";

/** @import { Company, Game, Move } from "./types.js" */

/** @param {Game} game @param {Move} move */
export function consequence(game, move) {
  const { state, t } = game;
  const { offer } = state;
  const prose = (/** @type {string[]} */ lines) => `${lines.join(". ")}.`;
  if (offer) {
    const outcome = move.type === "Allow" ? sale : preemption;
    return prose(outcome(game, companyNamed(state, offer.company), offer.price));
  }
  switch (move.type) {
    case "ChooseStartCity":
      return t("will.start", {
        ...cardNamed(game, "start", move.city ?? ""),
        company: state.founding,
      });
    case "BuyCity":
      return prose([
        t("will.connect", { ...cityOnSale(game, move), ...move }),
        ...purchase(game, move),
      ]);
    case "TakeAid":
      return t("will.aid");
    case "Pass":
      return t(`will.pass.${state.phase}`);
    default:
      return prospects(game, move)
        .map(([title, lines]) => `${title} (${companyOnSale(state, move).name}): ${prose(lines)}`)
        .join(" ");
  }
}

/** @param {Game} game @param {Move} move */
export function reveals({ state }, move) {
  const { may_end_game, shows_cash } = forecastIn(state);
  return may_end_game || (move.type === "BuyAsDirector" && shows_cash);
}

/** Each way in which an attempt to buy a share can end, as a title and its sentences.
 * @param {Game} game @param {Move} move @returns {[string, string[]][]} */
export function prospects(game, move) {
  const { state, seat, t } = game;
  const [company, price] = [companyOnSale(state, move), priceOf(state, move)];
  const { director } = company;
  if (director === null) return [[t("if.found"), founding(game, company, price)]];
  const sold = sale(game, company, price);
  if (director === seat) return [[t("if.director"), sold]];
  if ((state.cash[director] ?? price) < price) return [[t("if.unmatched", { director }), sold]];
  return [
    [t("if.allowed", { director }), sold],
    [t("if.preempted", { director }), preemption(game, company, price)],
  ];
}

/** @param {Game} game @param {Company} company @param {number} amount */
const treasury = ({ t }, company, amount) =>
  t(amount ? "then.treasury" : "then.treasury_same", {
    from: company.treasury,
    to: company.treasury + amount,
  });

/** @param {Game} game @param {Company} company @param {number[]} dividends @param {number | null} buyer */
function myDividend({ seat, t }, company, dividends, buyer) {
  if (seat === null || !(company.holdings[seat] || seat === buyer)) return [];
  const [from, to] = [company.pays[seat], dividends[seat]];
  return [t(from === to ? "then.dividend_same" : "then.dividend", { from, to })];
}

/** @param {Game} game @param {number | null} buyer @param {number} price */
function pays({ state, seat, t }, buyer, price) {
  const cash = seat !== null && buyer === seat ? state.cash[seat] : null;
  return cash !== null && cash >= price
    ? t("then.you_pay", { price, left: cash - price })
    : t("then.pays", { buyer, price });
}

/** @param {Game} game @param {Company} company @param {number} price */
function terms({ state }, company, price) {
  const { splits, shares } = forecastIn(state);
  const found = { ...findMove(splits, { price }), ...findMove(shares, { company: company.name }) };
  return /** @type {Required<typeof found>} */ (found);
}

/** R6: describes the founding of a company.
 * @param {Game} game @param {Company} company @param {number} price */
const founding = (game, company, price) => [
  pays(game, game.state.turn, price),
  treasury(game, company, price),
  game.t("then.founder"),
];

/** R7, R8: describes the sale of a share to the seat on turn.
 * @param {Game} game @param {Company} company @param {number} price */
export function sale(game, company, price) {
  const buyer = game.state.turn;
  const after = terms(game, company, price);
  const takeover = game.t(buyer === game.seat ? "then.you_direct" : "then.directs", { buyer });
  return [
    pays(game, buyer, price),
    treasury(game, company, after.to_treasury),
    ...(after.takes_over ? [takeover] : []),
    ...myDividend(game, company, after.pays, buyer),
  ];
}

/** R9, R9a: describes what happens if the director takes the offered share.
 * @param {Game} game @param {Company} company @param {number} price */
export function preemption(game, company, price) {
  const proposer = game.state.turn;
  const after = terms(game, company, price);
  const again = game.state.share_columns.flat().length > 1;
  const refund = proposer === game.seat ? "then.you_get" : "then.gets";
  return [
    pays(game, company.director, price),
    game.t(refund, { proposer, amount: after.preempted_to_proposer, again }),
    treasury(game, company, after.preempted_to_treasury),
    ...myDividend(game, company, after.preempted_pays, company.director),
  ];
}

/** R14: describes a company's purchase of a city. @param {Game} game @param {Move} move */
export function purchase(game, move) {
  const { state, t } = game;
  const company = companyNamed(state, move.company ?? "");
  const after = findMove(forecastIn(state).cities, { column: move.column, company: company.name });
  if (!after) return [];
  return [
    treasury(game, company, -cityOnSale(game, move).cost),
    t("then.income", { from: company.income, to: after.income }),
    ...myDividend(game, company, after.pays, null),
    ...(after.bonus ? [t("then.bonus", { amount: after.bonus })] : []),
  ];
}
