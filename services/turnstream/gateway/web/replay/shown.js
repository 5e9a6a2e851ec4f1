/** Whether the replay that the host sent is that of a log which this browser has verified. */

/** @import { Moment, Standing, Table } from "../core/types.js" */
/** @import { Line, Log } from "./verify.mjs" */

import { canonical } from "./verify.mjs";

/** @typedef {{table: Table, moments: Moment[], faceUp: boolean}} Shown */

/** @param {unknown} one @param {unknown} other */
const same = (one, other) => canonical(one) === canonical(other);

/** @param {{standings?: Standing[]} | null} [result] */
const scores = (result) =>
  result?.standings?.map(({ seat, rank, score, sources }) => [seat, rank, score, sources]);

/** What a seat saw of a game's event is for the rules to say, so in a seat's view only the moves
 * can be compared.
 * @param {Moment["events"][number]} event @param {Line} entry @param {boolean} faceUp */
function isEntry({ version, type, data }, entry, faceUp) {
  if (version !== entry.version) return false;
  if (faceUp) return type === entry.type && same(data, entry.data);
  if (type !== "MoveMade" && entry.type !== "MoveMade") return true;
  return type === entry.type && same({ ...entry.data, ...data }, entry.data);
}

/** @param {Shown} shown @param {Log} log */
export function isReplayOf({ table, moments, faceUp }, { header, entries }) {
  const events = moments.flatMap((moment) => moment.events);
  const standings = scores(entries.at(-1)?.data);
  const fixed = /** @type {const} */ (["table_id", "ruleset", "seats", "options", "commitment"]);
  return (
    fixed.every((field) => same(table[field], header[field])) &&
    [table, moments.at(-1)?.view].every((one) => same(scores(one?.result), standings)) &&
    events.length === entries.length &&
    events.every((event, at) => isEntry(event, entries[at], faceUp)) &&
    moments.every(
      ({ version, hash, events, view }) =>
        version === events.at(-1)?.version &&
        version === view.version &&
        hash === entries[version - 1].hash,
    )
  );
}
