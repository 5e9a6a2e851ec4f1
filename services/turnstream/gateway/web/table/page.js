/** @import { Game } from "../core/games.js" */

import { useGame } from "../core/games.js";
import { announceChange, refreshInbox, tableInView } from "../core/inbox.js";
import { hasMove } from "../core/kinds.js";
import { html, useEffect, useMemo } from "../core/preact.js";
import { seatNames } from "../core/seats.js";
import { me } from "../core/session.js";
import { useStore } from "../core/store.js";
import { Loading } from "../ui/controls.js";
import { useTitle } from "../ui/title.js";
import { Trouble } from "./banners.js";
import { LiveTable } from "./live.js";
import { Playing } from "./playing.js";
import { WaitingRoom } from "./waiting.js";

/** Tells the title and the browser when this table wants the player.
 * @param {LiveTable} live @param {Game | undefined} game */
function useAttention(live, game) {
  useEffect(() => {
    let last = live.value.view;
    const look = () => {
      const { view, table } = live.value;
      const myTurn = Boolean(view && hasMove(view)) && !live.stopped;
      if (tableInView.value?.myTurn !== myTurn) tableInView.set({ id: live.id, myTurn });
      if (game && last && view && table && !live.stopped)
        announceChange(last, view, table, game.name);
      last = view;
    };
    look();
    const stop = live.subscribe(look);
    return () => {
      stop();
      tableInView.set(null);
    };
  }, [live, game]);
}

/** @param {{id: string}} props */
export function TablePage({ id }) {
  const live = useMemo(() => new LiveTable(id), [id]);
  useEffect(
    () => () => {
      live.close();
      refreshInbox();
    },
    [live],
  );
  const { table: found, view, missing, trouble } = useStore(live);
  const { written } = useStore(live.notes);
  const table = found && { ...found, seat_names: written?.seat_names, stopped: live.stopped };
  const hotSeat = found?.settings.hot_seat;
  useEffect(() => void (hotSeat && live.notes.load()), [hotSeat, me.value?.player_id]);
  const { data, error } = useGame(table);
  useTitle(data?.game.name, { ofTable: true });
  useAttention(live, data?.game);

  if (table && data && table.status === "open") {
    return html`<${WaitingRoom} live=${live} table=${table} game=${data.game} />`;
  }
  if (table && data && view && view.status !== "open") {
    const shown = table.stopped ? { ...view, legal: [], blanks: [] } : view;
    return html`<${Playing} live=${live} scene=${{ ...data, table, view: shown, names: seatNames(table) }} />`;
  }
  if (trouble && !missing) return html`<div class="ts-page"><${Trouble} live=${live} /></div>`;
  return html`<${Loading} error=${missing ?? error} />`;
}
