/** @import { Moment, Table } from "../core/types.js" */

import { useLoad } from "../core/hooks.js";
import { useEffect, useRef, useState } from "../core/preact.js";

export const ALL_CARDS = "all";

/**
 * @typedef {object} Source
 * @property {Table} table
 * @property {boolean} hosted the table is of this host, and not from a file
 * @property {(query: URLSearchParams) => Promise<Moment[]>} load
 */

/** Tracks which seat's view (`eyes`) and which moment a replay shows, and keeps both in the
 * address.
 * @param {Source} source */
export function usePosition({ table, hosted, load }) {
  const [asked] = useState(() => new URLSearchParams(hosted ? location.search : ""));
  const choices = table.ended_at ? [ALL_CARDS, ...table.players.keys()].map(String) : [];
  const [eyes, setEyes] = useState(choices.find((one) => one === asked.get("eyes")) ?? choices[0]);
  const [at, setAt] = useState(Number(asked.get("at") ?? (table.ended_at ? 0 : Infinity)));
  // A running game offers no choice of seat: the server sends the one view that the reader may see.
  const query = eyes === ALL_CARDS ? "face_up=true" : eyes && `seat=${eyes}`;
  const { data, error } = useLoad(() => load(new URLSearchParams(query)), [eyes]);
  const latest = useRef(data);
  latest.current = data ?? latest.current;
  const moments = latest.current;
  const place = Math.max(0, moments?.findLastIndex(({ version }) => version <= at) ?? 0);

  const wanted = new URLSearchParams(asked);
  if (moments?.length) wanted.set("at", String(moments[place].version));
  if (eyes) wanted.set("eyes", eyes);
  const address = `${location.pathname}?${wanted}`;
  useEffect(() => {
    if (!hosted) return;
    // Wait until the slider rests, because browsers limit how often the address may change.
    const timer = setTimeout(() => history.replaceState(null, "", address), 200);
    return () => clearTimeout(timer);
  }, [address]);

  return { moments, error, place, setAt, eyes, setEyes, choices, address };
}
