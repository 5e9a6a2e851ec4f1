/**
 * The ruleset's structs as JSON, and what the parts of the board share.
 *
 * @typedef {object} Card
 * @property {string} name
 * @property {"land" | "building" | "attack" | "defence" | "catastrophe"} kind
 * @property {string | null} terrain
 * @property {number} room
 * @property {number} points
 * @property {string | null} effect
 * @property {string | null} blocks
 * @property {number} draws
 *
 * @typedef {object} Land
 * @property {string} card
 * @property {number} room
 * @property {string[]} buildings
 * @property {number} points
 * @property {number | null} sells_for
 *
 * @typedef {object} Player
 * @property {number} score
 * @property {Land[]} lands
 * @property {number} marker_count
 * @property {boolean} safe
 * @property {number} hand_size
 * @property {string[] | null} hand
 * @property {number} invested_size
 * @property {string[] | null} invested
 * @property {number} turns_to_miss
 *
 * @typedef {object} Threat
 * @property {string} card
 * @property {number[]} waiting
 * @property {number | null} land
 * @property {string | null} building
 *
 * @typedef {object} View
 * @property {number} turn
 * @property {"playing" | "investing" | "answering" | "discarding" | "over"} phase
 * @property {Threat | null} threat
 * @property {number | null} final_seat
 * @property {Player[]} players
 * @property {number} deck_size
 * @property {string | null} top_discard
 * @property {Record<string, number>} discards
 * @property {boolean} bars_thefts
 *
 * @typedef {object} Move
 * @property {string} type
 * @property {string} [card]
 * @property {number} [target]
 * @property {number} [land]
 * @property {string} [building]
 * @property {number} [onto]
 *
 * @typedef {(key: string, data?: Record<string, any>) => string} Translate
 *
 * @typedef {object} Props What the page gives a board.
 * @property {View} state
 * @property {number | null} seat
 * @property {Move[]} legal
 * @property {(move: Move) => void} act
 * @property {Move | null} hint
 * @property {{version: number, type: string, data: Record<string, any>}[]} recent
 * @property {string[]} names
 * @property {Card[]} cards
 * @property {number} version
 * @property {Translate} t
 *
 * @typedef {object} Choice What the viewer has clicked so far, on the way to a move.
 * @property {Partial<Move>} move The fields that are settled.
 * @property {number} [place] Which card of the hand, since it may hold copies.
 * @property {number} [victim] Whose lands the viewer is looking at for an attack.
 *
 * @typedef {object} Loss What an attack or a catastrophe would take from one land.
 * @property {number} seat
 * @property {number} land
 * @property {number | null} slot One building's place, or null for all of them.
 * @property {number} points
 *
 * @typedef {object} Shared
 * @property {(name: string) => Card} card
 * @property {Choice | null} choice
 * @property {(choice: Choice | null) => void} choose
 * @property {Move[]} offered The legal moves that fit the choice.
 * @property {number[]} victims The seats that the chosen attack can hit.
 * @property {number | null} aim The seat on whose lands the next click falls.
 * @property {Loss[]} losses
 *
 * @typedef {Props & Shared} Game
 */
export {};
