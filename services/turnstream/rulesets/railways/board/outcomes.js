// What a move would do, in short sentences.

import { companyNamed, dividend, HUNDRED, half, withShare } from "./model.js";

/** @import { Card, Company, Game, Offer } from "./model.js" */

/** @param {Game} game @param {Company} company @param {number} amount */
const treasury = ({ t }, company, amount) =>
  t(amount ? "then.treasury" : "then.treasury_same", {
    from: company.treasury,
    to: company.treasury + amount,
  });

/** @param {Game} game @param {Company} before @param {Company} after */
function myDividend({ state, seat, t }, before, after) {
  if (seat === null || !after.holdings[seat]) return [];
  const [from, to] = [before.pays[seat], dividend(state, after, seat)];
  return [t(from === to ? "then.dividend_same" : "then.dividend", { from, to })];
}

/** @param {Game} game @param {number} buyer @param {number} price */
const pays = ({ state, seat, t }, buyer, price) =>
  buyer === seat
    ? t("then.you_pay", { price, left: (state.cash[seat] ?? 0) - price })
    : t("then.pays", { buyer, price });

/** R6: describes the founding of a company.
 * @param {Game} game @param {Company} company @param {number} buyer @param {number} price */
export const founding = (game, company, buyer, price) => [
  pays(game, buyer, price),
  treasury(game, company, price),
  game.t("then.founder"),
];

/** R7, R8: describes the sale of a share.
 * @param {Game} game @param {Company} company @param {number} buyer @param {number} price */
export function sale(game, company, buyer, price) {
  const after = withShare(company, buyer);
  const takeover = game.t(buyer === game.seat ? "then.you_direct" : "then.directs", { buyer });
  return [
    pays(game, buyer, price),
    treasury(game, company, half(price)),
    ...(after.director === company.director ? [] : [takeover]),
    ...myDividend(game, company, after),
  ];
}

/** R9, R9a: describes what happens if the director takes the offered share.
 * @param {Game} game @param {Offer} offer @param {number} proposer */
export function preemption(game, { company: name, director, price }, proposer) {
  const company = companyNamed(game.state, name);
  const again = game.state.share_columns.flat().length > 1;
  const refund = proposer === game.seat ? "then.you_get" : "then.gets";
  return [
    pays(game, director, price),
    game.t(refund, { proposer, amount: half(price), again }),
    treasury(game, company, game.options.preemption === "published" ? half(price) : 0),
    ...myDividend(game, company, withShare(company, director)),
  ];
}

/** R14: describes a company's purchase of a city.
 * @param {Game} game @param {Company} company @param {Card} city @param {number} buyer */
export function purchase(game, company, city, buyer) {
  const after = { ...company, income: company.income + city.income };
  const amount = city.symbols * company.holdings[buyer] * HUNDRED;
  return [
    treasury(game, company, -city.cost),
    game.t("then.income", { from: company.income, to: after.income }),
    ...myDividend(game, company, after),
    ...(amount ? [game.t("then.bonus", { amount })] : []),
  ];
}
