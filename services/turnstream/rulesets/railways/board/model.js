// The view's shape, and the sums that the board shows before a move is made.

/**
 * @typedef {{name: string, director: number | null, holdings: number[], treasury: number,
 *   cities: string[], income: number, symbols: number, buyers: number[], per_share: number,
 *   pays: number[]}} Company
 * @typedef {{company: string, minimum?: number}} Share
 * @typedef {{kind: string, name: string, cost: number, income: number, symbols: number}} Card
 * @typedef {{column: number, company: string, price: number, director: number}} Offer
 * @typedef {{round: number, phase: string, last_round: string | null, first: number,
 *   turn: number | null, offer: Offer | null, founding: string | null, preempted: boolean,
 *   passed: number[], cash: (number | null)[], companies: Company[], share_columns: Share[][],
 *   city_columns: string[][], start_cities: string[], put_away: string[] | null}} View
 * @typedef {{type: string, column?: number, price?: number, company?: string, city?: string}} Move
 * @typedef {(key: string, data?: Record<string, unknown>) => string} Translate
 * @typedef {{state: View, seat: number | null, toMove: number[], legal: Move[],
 *   act: (move: Move) => void, hint: Move | null, names: string[], cards: Card[],
 *   options: {preemption: string}, t: Translate}} Game
 */

export const HUNDRED = 100;
export const DIRECTORS_PRICE = 1000;

/** @param {number} amount */
export const money = (amount) => `$${amount}`;

/** @param {number[]} amounts */
export const sum = (amounts) => amounts.reduce((total, amount) => total + amount, 0);

/** R5: half of an amount, rounded down to a hundred. @param {number} amount */
export const half = (amount) => Math.floor(amount / (2 * HUNDRED)) * HUNDRED;

/** @template T @param {T[]} column */
export const bottom = (column) => /** @type {T} */ (column.at(-1));

/** @param {View} state @param {string} name */
export const companyNamed = (state, name) =>
  /** @type {Company} */ (state.companies.find((company) => company.name === name));

/** A company's place in the card set chooses its colour and emblem.
 * @param {View} state @param {string} name */
export const livery = (state, name) => state.companies.indexOf(companyNamed(state, name));

/** @param {Game} game @param {"city" | "start"} kind @param {string} name */
export const cardNamed = (game, kind, name) =>
  /** @type {Card} */ (game.cards.find((card) => card.kind === kind && card.name === name));

/** R17, R18, R20: what a company in an imagined position would pay a seat.
 * @param {View} state @param {Company} company @param {number} seat */
export function dividend(state, company, seat) {
  const held = sum(company.holdings);
  const each = Math.floor(company.income / held / HUNDRED) * HUNDRED;
  const left = company.income - each * held;
  const extra = state.last_round ? left - half(left) : Math.min(left, HUNDRED);
  return each * company.holdings[seat] + (company.director === seat ? extra : 0);
}

/** R8: the company once a seat has one more share. @param {Company} company @param {number} seat */
export function withShare(company, seat) {
  const holdings = company.holdings.map((held, holder) => held + Number(holder === seat));
  const leads = holdings[seat] >= holdings[company.director ?? seat];
  return { ...company, holdings, director: leads ? seat : company.director };
}

/** R21: what a seat's coast-to-coast symbols are worth at the end.
 * @param {View} state @param {number} seat */
export const coastBonus = (state, seat) =>
  sum(state.companies.map((company) => company.holdings[seat] * company.symbols * HUNDRED));

/** @param {Move | null} a @param {Move} b */
export const sameMove = (a, b) =>
  a?.type === b.type &&
  a.column === b.column &&
  a.price === b.price &&
  a.company === b.company &&
  a.city === b.city;

/** @param {Record<string, unknown>} flags */
export const classes = (flags) =>
  Object.keys(flags)
    .filter((name) => flags[name])
    .join(" ");
