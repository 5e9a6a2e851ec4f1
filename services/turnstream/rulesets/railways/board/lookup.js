/** Finding things in the view. */

/** @import { Card, Company, Forecast, Game, Move, View } from "./types.js" */

/** @param {number} amount */
export const money = (amount) => `$${amount}`;

/** @param {number[]} amounts */
export const sum = (amounts) => amounts.reduce((total, amount) => total + amount, 0);

/** @template T @param {T[]} column */
export const bottom = (column) => /** @type {T} */ (column.at(-1));

/** @param {View} state @param {string} name */
export const companyNamed = (state, name) =>
  /** @type {Company} */ (state.companies.find((company) => company.name === name));

/** The company whose share a move would buy. @param {View} state @param {Move} move */
export const companyOnSale = (state, { column = 0 }) =>
  companyNamed(state, bottom(state.share_columns[column]).company);

/** A company's place in the card set chooses its colour and emblem.
 * @param {View} state @param {string} name */
export const livery = (state, name) => state.companies.indexOf(companyNamed(state, name));

/** @param {Game} game @param {"city" | "start"} kind @param {string} name */
export const cardNamed = (game, kind, name) =>
  /** @type {Card} */ (game.cards.find((card) => card.kind === kind && card.name === name));

/** The city that a move would buy. @param {Game} game @param {Move} move */
export const cityOnSale = (game, { column = 0 }) =>
  cardNamed(game, "city", bottom(game.state.city_columns[column]));

/** The view has a forecast whenever the viewer has a move or an offer is open. @param {View} state */
export const forecastIn = (state) => /** @type {Forecast} */ (state.forecast);

/** @param {View} state @param {Move} move */
export const priceOf = (state, move) =>
  /** @type {number} */ (move.price ?? forecastIn(state).directors_price);
