/** The game so far, in sentences. */

/** @import { Game } from "../core/games.js" */
/** @import { GameEvent } from "../core/types.js" */

import { language, pageTexts, t } from "../core/language.js";
import { html, useLayoutEffect, useMemo, useRef } from "../core/preact.js";
import { fill } from "../core/template.js";
import { SeatChip } from "../ui/seat.js";

/** @typedef {{version: number, text: string, kind: string, seat?: number, undone?: boolean}} Line */

const UNTOLD = new Set(["Hidden", "MoveMade", "TableDealt"]);

/** @param {GameEvent} event */
const isStart = (event) => event.type === "TableStarted";

/** @param {GameEvent} event @param {Game} game @param {string[]} names @returns {Line} */
function lineFor({ version, type, data }, game, names) {
  const seat = Number.isInteger(data.seat) ? data.seat : undefined;
  if (`entry.${type}` in pageTexts) {
    const order = data.order && game.label("order", data.order);
    return {
      version,
      seat,
      kind: "table",
      text: game.say(`entry.${type}`, { ...data, order }, names),
    };
  }
  const heading = game.texts[`heading.${type}`];
  const template = heading ?? game.texts[`event.${type}`];
  const text =
    template === undefined
      ? game.plainly(type, data, names)
      : fill(template, data, game.texts, names);
  return { version, seat, kind: heading ? "heading" : "event", text };
}

/** The lines that tell these events. @param {GameEvent[]} events @param {Game} game @param {string[]} names */
export const linesFor = (events, game, names) =>
  events
    .slice(Math.max(0, events.findIndex(isStart)))
    .filter((event) => !UNTOLD.has(event.type))
    .map((event) => lineFor(event, game, names))
    .filter((line) => line.text);

/** Turns the events since the start of the game into the lines of its story.
 * @param {GameEvent[]} events @param {Game} game @param {string[]} names */
export function useStory(events, game, names) {
  // Each event's line is cached until the language or a name changes, because a long game has
  // thousands of events.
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
      if (!written.has(event)) written.set(event, lineFor(event, game, names));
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

/** @param {{lines: Line[], since: number, mark: string}} props lines after `since` are marked */
export function Story({ lines, since, mark }) {
  const following = useFollowing(lines.at(-1)?.version);
  const items = useMemo(() => {
    const firstNew = lines.find((line) => line.version > since);
    return lines.map(
      (
        line,
      ) => html`<li key=${line.version} data-kind=${line.kind} data-new=${line.version > since}>
        ${line === firstNew && html`<p class="ts-story-mark">${mark}</p>`}
        <${Told} ...${line} />
      </li>`,
    );
  }, [lines, since, mark]);
  return html`<ol class="ts-story ts-scroll" aria-label=${t("tab.story")} ...${following}>${items}</ol>`;
}
