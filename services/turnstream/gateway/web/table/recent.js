/** What the others have done since the viewer's last move. */

/** @import { GameEvent } from "../core/types.js" */
/** @import { Line } from "./story.js" */

import { t } from "../core/language.js";
import { html, useEffect, useMemo, useState } from "../core/preact.js";
import { Icon } from "../ui/icon.js";
import { showChoice, showMarks } from "./choice.js";
import { Told } from "./story.js";

/** The moves that have not been undone, each with its events. @param {GameEvent[]} events */
function standingMoves(events) {
  /** @type {{seat: number, inPerson: boolean, events: GameEvent[]}[]} */
  let moves = [];
  const away = new Set();
  for (const event of events) {
    const { type, data } = event;
    const { seat } = data;
    if (type === "SeatHandedToBot") away.add(seat);
    if (type === "SeatResumed" || type === "SeatTaken") away.delete(seat);
    if (type === "MoveMade")
      moves.push({ seat, inPerson: !away.has(seat) && !data.order, events: [] });
    if (type === "Undone")
      moves = moves.filter((move) => move.events[0].version <= data.to_version);
    else if (type !== "Hidden") moves.at(-1)?.events.push(event);
  }
  return moves;
}

/** The events of the moves since this seat's last one. A move that a bot or a standing order
 * made for the player is news to them too. A spectator gets the moves of the seat that moved last.
 * @param {GameEvent[]} events @param {number | null} seat */
function eventsSinceMove(events, seat) {
  const moves = standingMoves(events);
  const known = moves.findLastIndex((move) =>
    seat === null ? move.seat !== moves.at(-1)?.seat : move.seat === seat && move.inPerson,
  );
  return moves.slice(known + 1).flatMap((move) => move.events);
}

/**
 * The recent events, the lines that tell them, and the line that the viewer has stepped to.
 * @param {GameEvent[]} events @param {Line[]} story @param {number | null} seat
 */
export function useRecent(events, story, seat) {
  const all = useMemo(() => eventsSinceMove(events, seat), [events, seat]);
  const [chosen, choose] = useState(/** @type {number | null} */ (null));
  const lines = useMemo(() => {
    const versions = new Set(all.map((event) => event.version));
    return story.filter((line) => versions.has(line.version) && line.kind !== "table");
  }, [all, story]);
  const place = lines.findIndex((line) => line.version === chosen);
  const shown = useMemo(() => {
    if (place < 0) return all;
    // An event that has no line of its own goes with the line before it.
    const [from, to] = [lines[place].version, lines[place + 1]?.version ?? Infinity];
    return all.filter(({ version }) => from <= version && version < to);
  }, [all, lines, place]);
  useEffect(() => {
    if (place >= 0) showMarks();
  }, [place]);

  /** Steps on or back. Beyond either end, all the lines are marked again. @param {1 | -1} by */
  function step(by) {
    const next = place < 0 ? lines.at(by > 0 ? 0 : -1) : lines[place + by];
    choose(next?.version ?? null);
    if (!next) showChoice();
  }

  // The last lines often only prepare the viewer's own turn, as by drawing them a card.
  const others = lines.findLast((line) => (line.seat ?? seat) !== seat) ?? lines.at(-1);
  const headline = events.at(-1)?.type === "Undone" ? story.at(-1) : others;
  return { events: shown, since: all[0]?.version, lines, place, headline, step };
}

/** The line under the board, which tells the latest news and steps through the rest.
 * @param {{recent: ReturnType<typeof useRecent>, last?: Line}} props `last` ends the story */
export function RecentLines({ recent: { lines, place, headline, step }, last }) {
  const line = lines[place] ?? headline ?? last;
  const count = lines.length;
  const arrow = (/** @type {string} */ name, /** @type {1 | -1} */ by) =>
    count > 0 &&
    html`<button class="ts-bare" aria-label=${t(`recent.${name}`)} title=${t(`recent.${name}`)}
      onClick=${() => step(by)}><${Icon} name=${name} /></button>`;
  return html`<div class="ts-recent" data-new=${count > 0} role="group" aria-label=${t("recent.label")}>
    <p aria-live="polite">${line && html`<${Told} ...${line} kind="event" />`}</p>
    ${arrow("back", -1)}
    ${count > 0 && html`<small>${place < 0 ? t("recent.count", { count }) : `${place + 1} / ${count}`}</small>`}
    ${arrow("next", 1)}
  </div>`;
}
