/**
 * The ruleset's view and moves, as JSON.
 *
 * @typedef {{name: string, director: number | null, holdings: number[], treasury: number,
 *   cities: string[], income: number, symbols: number, buyers: number[], per_share: number,
 *   pays: number[]}} Company
 * @typedef {{company: string, minimum?: number}} Share
 * @typedef {{kind: string, name: string, cost: number, income: number, symbols: number}} Card
 * @typedef {{column: number, company: string, price: number, director: number}} Offer
 * @typedef {{type: string, column?: number, price?: number, company?: string, city?: string}} Move
 *
 * @typedef {object} Forecast
 * @property {boolean} may_end_game
 * @property {{price: number, to_treasury: number, preempted_to_proposer: number,
 *   preempted_to_treasury: number}[]} splits
 * @property {{company: string, takes_over: boolean, pays: number[],
 *   preempted_pays: number[]}[]} shares
 * @property {{column: number, company: string, income: number, pays: number[],
 *   bonus: number}[]} cities
 * @property {number | null} directors_price
 * @property {boolean} shows_cash
 *
 * @typedef {{round: number, phase: string, last_round: string | null, first: number,
 *   turn: number | null, offer: Offer | null, founding: string | null, preempted: boolean,
 *   passed: number[], cash: (number | null)[], companies: Company[], share_columns: Share[][],
 *   city_columns: string[][], start_cities: string[], put_away: string[] | null,
 *   bonuses: number[], forecast: Forecast | null}} View
 *
 * @typedef {object} Game What the page gives a board.
 * @property {View} state
 * @property {number | null} seat
 * @property {number[]} toMove
 * @property {Move[]} legal
 * @property {(move: Move) => void} act
 * @property {Move | null} hint
 * @property {{version: number, type: string, data: Record<string, any>}[]} recent
 * @property {string[]} names
 * @property {Card[]} cards
 * @property {(key: string, data?: Record<string, unknown>) => string} t
 */

export {};
