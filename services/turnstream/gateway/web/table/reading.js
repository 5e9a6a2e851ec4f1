/** How far the player has read a table's story and chat. */

/** @import { GameEvent, Message } from "../core/types.js" */

import { useListener } from "../core/hooks.js";
import { useEffect, useState } from "../core/preact.js";
import { me } from "../core/session.js";
import { recall, remember } from "../core/store.js";

/**
 * The version after which the story is news: the last that was on the screen before the player
 * looked away, or the end of their own last move.
 * @param {string} tableId @param {GameEvent[]} events @param {number | null} seat
 */
export function useLastLook(tableId, events, seat) {
  const key = `seen ${tableId}`;
  const version = events.at(-1)?.version ?? 0;
  const [looked, setLooked] = useState(() => recall(key, version));
  useEffect(() => {
    if (!document.hidden) remember(key, version);
  }, [version]);
  useListener(document, "visibilitychange", () => {
    if (document.hidden) setLooked(version);
    else remember(key, version);
  });
  const own = events.findLastIndex(({ type, data }) => type === "MoveMade" && data.seat === seat);
  const next = events.find(({ type }, place) => place > own && type === "MoveMade");
  const moved = own < 0 ? 0 : (next?.version ?? version);
  return Math.max(looked, moved);
}

/** @param {string} tableId @param {Message[]} chat @param {boolean} open */
export function useUnread(tableId, chat, open) {
  const key = `heard ${tableId}`;
  const latest = chat.at(-1)?.at;
  useEffect(() => {
    if (open && latest) remember(key, latest);
  }, [open, latest]);
  const heard = open ? Infinity : recall(key, 0);
  return chat.filter(({ at, player_id }) => at > heard && player_id !== me.value?.player_id).length;
}
