/** The game so far, in sentences. */

/** @import { Game } from "../core/games.js" */
/** @import { GameEvent, Table } from "../core/types.js" */

import { dayAndTime, language, pageTexts, roughly, t } from "../core/language.js";
import { html, useLayoutEffect, useMemo, useRef } from "../core/preact.js";
import { replacedPlayers, seatNames, seatNamesAt } from "../core/seats.js";
import { fill } from "../core/template.js";
import { SeatChip } from "../ui/seat.js";

/** @typedef {{version: number, text: string, kind: string, seat?: number, undone?: boolean}} Line */

const UNTOLD = new Set(["Hidden", "MoveMade", "TableDealt"]);

/** @param {GameEvent} event */
const isStart = (event) => event.type === "TableStarted";

/** An entry's fields, with those that a template cannot format put into words.
 * @param {GameEvent["data"]} data @param {Game} game */
const readable = (data, game) => ({
  ...data,
  order: data.order && game.label("order", data.order),
  time: data.abandon_at && dayAndTime(data.abandon_at),
  length: roughly(data.milliseconds ?? 1000 * (data.seconds ?? 0)),
  seating: Boolean(data.seating),
});

/** @param {GameEvent} event @param {Game} game @param {Table} table @returns {Line} */
function lineFor({ version, type, data }, game, table) {
  const names = seatNamesAt(table, version);
  const seat = Number.isInteger(data.seat) ? data.seat : undefined;
  if (`entry.${type}` in pageTexts) {
    const text = game.say(`entry.${type}`, readable(data, game), names);
    return { version, seat, kind: "table", text };
  }
  const heading = game.texts[`heading.${type}`];
  const template = heading ?? game.texts[`event.${type}`];
  const text =
    template === undefined
      ? game.plainly(type, data, names)
      : fill(template, data, game.texts, names);
  return { version, seat, kind: heading ? "heading" : "event", text };
}

/** The lines that tell these events. @param {GameEvent[]} events @param {Game} game @param {Table} table */
export const linesFor = (events, game, table) =>
  events
    .slice(Math.max(0, events.findIndex(isStart)))
    .filter((event) => !UNTOLD.has(event.type))
    .map((event) => lineFor(event, game, table))
    .filter((line) => line.text);

/** Turns the events since the start of the game into the lines of its story.
 * @param {GameEvent[]} events @param {Game} game @param {Table} table */
export function useStory(events, game, table) {
  // Each event's line is cached until the language or a name changes, because a long game has
  // thousands of events.
  const names = [
    seatNames(table),
    replacedPlayers(table).map((one) => seatNamesAt(table, one.version)),
  ];
  const written = useMemo(() => new WeakMap(), [game, language.value, names.join()]);
  return useMemo(() => {
    /** @type {Line[]} */
    const lines = [];
    const start = events.findIndex(isStart);
    for (const event of start < 0 ? [] : events.slice(start)) {
      if (UNTOLD.has(event.type)) continue;
      if (event.type === "Undone") {
        for (let place = lines.length - 1; lines[place]?.version > event.data.to_version; place--) {
          if (lines[place].kind !== "table") lines[place] = { ...lines[place], undone: true };
        }
      }
      if (!written.has(event)) written.set(event, lineFor(event, game, table));
      if (written.get(event).text) lines.push(written.get(event));
    }
    return lines;
  }, [events, written]);
}

/** Keeps a list at its end as it grows, unless the reader has scrolled back. @param {unknown} last */
export function useFollowing(last) {
  const list = useRef(/** @type {HTMLElement | null} */ (null));
  const following = useRef(true);
  useLayoutEffect(() => {
    if (following.current) list.current?.scrollTo(0, list.current.scrollHeight);
  }, [last]);
  const onScroll = () => {
    const { scrollHeight = 0, scrollTop = 0, clientHeight = 0 } = list.current ?? {};
    following.current = scrollHeight - scrollTop - clientHeight < 60;
  };
  return { ref: list, onScroll, tabindex: 0 };
}

/** @param {Line} line */
export function Told({ text, kind, seat, undone }) {
  if (undone) return html`<del>${text}</del> <small>${t("story.undone")}</small>`;
  if (kind === "heading") return html`<h3>${text}</h3>`;
  return html`${seat !== undefined && html`<${SeatChip} seat=${seat} />`}<span>${text}</span>`;
}

/** Preact passes over an item that it has drawn before, so a move costs no more in a long story.
 * @type {WeakMap<Line, {look: string, item: unknown}>} */
const drawn = new WeakMap();

/** @param {Line} line @param {boolean} isNew @param {string | false} mark */
function itemFor(line, isNew, mark) {
  const look = `${isNew} ${mark}`;
  const known = drawn.get(line);
  if (known?.look === look) return known.item;
  const item = html`<li key=${line.version} data-kind=${line.kind} data-new=${isNew}>
    ${mark && html`<p class="ts-story-mark">${mark}</p>`}
    <${Told} ...${line} />
  </li>`;
  drawn.set(line, { look, item });
  return item;
}

/** @param {{lines: Line[], since: number, mark: string}} props lines after `since` are marked */
export function Story({ lines, since, mark }) {
  const following = useFollowing(lines.at(-1)?.version);
  const items = useMemo(() => {
    const firstNew = lines.find((line) => line.version > since);
    return lines.map((line) => itemFor(line, line.version > since, line === firstNew && mark));
  }, [lines, since, mark]);
  return html`<ol class="ts-story ts-scroll" aria-label=${t("tab.story")} ...${following}>${items}</ol>`;
}
