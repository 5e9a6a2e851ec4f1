/** The API's documents. docs/api.md describes them. */

/**
 * @typedef {{player_id: string, name: string}} Me
 * @typedef {{version: string, public_keys: string[], public_url: string | null,
 *   invite_only: boolean, mail: boolean, webhooks: boolean, abandon_after_days: number}} Host
 * @typedef {{type?: string, enum?: unknown[], anyOf?: Schema[], default?: unknown, format?: string,
 *   description?: string, minimum?: number, maximum?: number,
 *   properties?: Record<string, Schema>}} Schema
 * @typedef {{id: string, name: string, version: number, min_seats: number, max_seats: number,
 *   options_schema: Schema, standing_orders: string[], stand_in_cards: boolean, assets: string[],
 *   available: boolean}} Ruleset
 * @typedef {{player_id: string | null, bot: string | null, resigned: boolean}} Occupant
 * @typedef {{public: boolean, clock_seconds: number | null, undo: boolean, hot_seat: boolean,
 *   rated: boolean}} Settings
 * @typedef {{seat: number, rank: number, score: number, sources: Record<string, number>}} Standing
 * @typedef {{standings: Standing[]}} Result
 * @typedef {"open" | "playing" | "finished" | "abandoned"} Status
 * @typedef {{type: string} & Record<string, any>} Move
 * @typedef {{version: number, type: string, data: Record<string, any>}} GameEvent
 * @typedef {{version: number, hash: string, events: GameEvent[], view: View}} Moment
 * @typedef {{id: string, player_id: string, name: string | null, text: string, at: number}} Message
 * @typedef {{id: string, type: string, table_id: string, ruleset: string, at: number}} Notice
 * @typedef {{ok: boolean, bad_version: number | null, reason: string | null,
 *   table_id: string | null, signer: string | null, signer_verified: boolean, entries: number,
 *   moves: number, receipts: number, notes: string[]}} Verdict
 * @typedef {{verdict: Verdict, table: Table | null, cards: unknown[] | null,
 *   moments: Moment[] | null}} Inspection
 * @typedef {{points: {version: number, chances: number[]}[],
 *   turns: {version: number, seat: number, swing: number}[]}} Review
 */

/**
 * @typedef {object} View
 * @property {number} version
 * @property {Status} status
 * @property {number | null} seat
 * @property {number[]} to_move
 * @property {Move[]} legal
 * @property {any} state
 * @property {Result | null} result
 * @property {Record<string, "now" | "consent">} [undo]
 * @property {{seat: number, to_version: number, waiting_for: number[]}} [undo_request]
 * @property {string[]} [orders]
 */

/**
 * @typedef {object} Table
 * @property {string} table_id
 * @property {number} version
 * @property {string} ruleset
 * @property {number} ruleset_version
 * @property {Status} status
 * @property {number} seats
 * @property {Occupant[]} players
 * @property {string} creator
 * @property {Record<string, unknown>} options
 * @property {boolean} custom_cards
 * @property {Settings} settings
 * @property {boolean} rated
 * @property {boolean} paused
 * @property {string} commitment
 * @property {string[]} nonces
 * @property {number} created_at
 * @property {number | null} ended_at
 * @property {Result | null} result
 * @property {[string, number] | null} played_on_from
 * @property {(string | null)[]} [names]
 * @property {string | null} [creator_name]
 * @property {number[]} [to_move]
 * @property {number} [updated_at]
 * @property {boolean} [available]
 * @property {boolean} [your_turn]
 * @property {unknown[] | null} [cards]
 * @property {boolean} [stopped]
 * @property {(number | null)[]} [deadlines]
 * @property {number} [now]
 * @property {string | null} [rematch]
 */

export {};
