/**
 * The ruleset's view and moves, as JSON.
 *
 * @typedef {{ floors: number, persons: string[] }} Palace
 * @typedef {{ actions: string[], picked_by: number[] }} Group
 * @typedef {{ points?: number, releases?: number }} Outlook
 * @typedef {{ person: string, age: string, track: number, symbols: number }} Card
 * @typedef {{ type: string } & Record<string, any>} Move
 *
 * @typedef {object} Player
 * @property {number} yuan
 * @property {number} rice
 * @property {number} fireworks
 * @property {number} track
 * @property {number} small_privileges
 * @property {number} large_privileges
 * @property {Palace[]} palaces
 * @property {string[]} cards
 * @property {string[]} wall_tiles
 *
 * @typedef {object} Duty
 * @property {number} seat
 * @property {string} task
 * @property {number} [count] 1 when left out
 * @property {string} [newcomer]
 * @property {string} [cause]
 *
 * @typedef {object} Forecast
 * @property {Record<string, number>} actions
 * @property {Record<string, Outlook>} events
 * @property {{ long_enough: Outlook, too_short: Outlook }} wall
 * @property {number} monthly
 * @property {number} final
 * @property {Record<string, number> | null} charter
 *
 * @typedef {object} View
 * @property {number} month
 * @property {string} phase
 * @property {Duty[]} duties
 * @property {string[]} calendar
 * @property {string | null} super_event
 * @property {number[]} order
 * @property {Group[]} groups
 * @property {{ seat: number, tile: string }[]} wall
 * @property {Player[]} players
 * @property {Record<string, number>} pool
 * @property {number[]} scores
 * @property {Record<string, number>[]} symbols
 * @property {Forecast | null} forecast
 *
 * @typedef {object} Game What the page gives a board.
 * @property {View} state
 * @property {number | null} seat
 * @property {Move[]} legal
 * @property {(move: Move) => void} act
 * @property {Move | null} hint
 * @property {{version: number, type: string, data: Record<string, any>}[]} recent
 * @property {string[]} names
 * @property {{ great_wall: boolean, large_privilege_cost: number, super_events: string }} options
 * @property {Card[]} cards
 * @property {number} version
 * @property {(key: string, data?: Record<string, any>) => string} t
 */

export {};
