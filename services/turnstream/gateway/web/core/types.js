/**
 * The types of the API's documents, which docs/api.md describes.
 *
 * `tests/web/check` generates the module "turnstream-api" from the server's OpenAPI document, so a
 * field that is added to a struct needs no change here. The browser never loads that module.
 */

/** @import { components } from "turnstream-api" */

/** @typedef {components["schemas"]} Api every schema, by the name of its struct */

/**
 * @typedef {Api["Me"]} Me
 * @typedef {Api["HostDocument"]} Host
 * @typedef {Api["Occupant"]} Occupant
 * @typedef {Api["Settings"]} Settings
 * @typedef {Api["Standing"]} Standing
 * @typedef {Api["Result"]} Result
 * @typedef {Api["TableInfo"]["status"]} Status
 * @typedef {Api["ChatMessage"]} Message
 * @typedef {Api["Notice"]} Notice
 * @typedef {Api["Verdict"]} Verdict
 * @typedef {Api["Inspection"]} Inspection
 * @typedef {Api["Review"]} Review
 */

/**
 * A table from any source. A log file gives only its info; each list, and the table's own address,
 * add some fields to that. The page adds `seat_names` from the reader's own notes.
 * @typedef {Api["TableInfo"]
 *   & Partial<Omit<Api["TableDocument"] & Api["MyTable"], keyof Api["TableInfo"]>>
 *   & {seat_names?: (string | null)[]}} Table
 */

// Each game defines its own moves, events, state and options, so the API leaves them open. The
// types below say what the client expects of them.

/**
 * `T`, with a more exact type for one of its fields.
 * @template T
 * @template {keyof T} Field
 * @template Value
 * @typedef {Omit<T, Field> & Record<Field, Value>} Narrow
 */

/**
 * The part of JSON Schema that the options form understands.
 * @typedef {{type?: string, enum?: unknown[], anyOf?: Schema[], default?: unknown, format?: string,
 *   description?: string, minimum?: number, maximum?: number,
 *   properties?: Record<string, Schema>}} Schema
 */

/**
 * @typedef {{type: string} & Record<string, any>} Move
 * @typedef {Narrow<Api["RulesetDocument"], "options_schema", Schema>} Ruleset
 * @typedef {Narrow<Api["VisibleEvent"], "data", Record<string, any>>} GameEvent
 * @typedef {Narrow<Api["View"], "legal", Move[]>} View
 * @typedef {Narrow<Api["Suggestion"], "move", Move>} Suggestion
 * @typedef {Narrow<Narrow<Api["Moment"], "view", View>, "events", GameEvent[]>} Moment
 * @typedef {Narrow<Narrow<Api["Update"], "view", View>, "events", GameEvent[]>} Update
 * @typedef {Update | Exclude<Api["ServerFrame"], Api["Update"]>} ServerFrame
 */

export {};
