/** The view as it was before the others' moves, against which a board's parts mark what is new. */

/** @import { View } from "../core/types.js" */
/** @import { Scene } from "./board.js" */

import { get } from "../core/api.js";
import { useLoad } from "../core/hooks.js";
import { useRef } from "../core/preact.js";

const KEPT = 64;

/**
 * The views that this page has shown usually hold the answer. On a page that was opened after the
 * others had moved, the server is asked for that one view.
 * @param {Scene} scene @param {number | undefined} since the version of the others' first move
 */
export function useBefore({ game, table, view }, since) {
  const shown = useRef(/** @type {View[]} */ ([]));
  if (shown.current.at(-1) !== view) shown.current = [...shown.current.slice(-KEPT), view];
  // On a shared screen, a comparison with another seat's view could give its cards away.
  const among = (/** @type {View[]} */ views) =>
    views.findLast((one) => one.seat === view.seat && one.version < (since ?? 0));
  const known = among(shown.current);
  const missing = Boolean(game.info.layout && since && !known);
  const eyes = view.seat === null ? "" : `&seat=${view.seat}`;
  const { data } = useLoad(async () => {
    const path = `/tables/${table.table_id}/view?at=${(since ?? 1) - 1}${eyes}`;
    return missing ? [/** @type {View} */ (await get(path))] : [];
  }, [missing && since, view.seat]);
  return (known ?? among(data ?? []))?.state ?? null;
}
