/** What waits for the player: in the page, in its title, and in the browser's notifications. */

/** @import { Notice, Table } from "./types.js" */

import { ApiError, request } from "./api.js";
import { loadGames } from "./games.js";
import { t } from "./language.js";
import { navigate } from "./router.js";
import { me } from "./session.js";
import { KeptStore, recall, remember, Store } from "./store.js";

const POLL_EVERY = 8000;

export const myTables = new Store(/** @type {Table[]} */ ([]));
export const notices = new Store(/** @type {Notice[]} */ ([]));
/** The time of the newest notice that the player has seen. */
export const readUpTo = new KeptStore("read", 0);
/** The table on the screen, which knows sooner than the lists whose turn it is. */
export const tableInView = new Store(/** @type {{id: string, myTurn: boolean} | null} */ (null));

export function tablesAwaitingMe() {
  const shown = tableInView.value;
  const others = myTables.value.filter((table) => table.your_turn && table.table_id !== shown?.id);
  return { others, count: others.length + Number(shown?.myTurn ?? false) };
}

export const mayNotify = () => "Notification" in window && Notification.permission === "granted";

/** Tells a player who is looking elsewhere.
 * @param {string} type @param {string} tableId @param {string} gameName */
export async function notify(type, tableId, gameName) {
  if (!mayNotify() || document.hasFocus()) return;
  const address = `/tables/${tableId}`;
  const details = { body: gameName, tag: tableId, icon: "/static/icon.svg", data: address };
  try {
    new Notification(t(`notice.${type}`), details).onclick = () => {
      focus();
      navigate(address);
    };
  } catch {
    // Phones show notifications only through a service worker.
    const worker = await navigator.serviceWorker.register("/static/notifier.js");
    if (worker.active) await worker.showNotification(t(`notice.${type}`), details);
  }
}

/** The mark is in storage, so that of several tabs only one speaks. @param {Notice[]} latest */
async function announce(latest) {
  const told = recall("told", Date.now());
  remember("told", Math.max(told, ...latest.map((notice) => notice.at)));
  const toldByTable = (/** @type {Notice} */ { type, table_id }) =>
    table_id === tableInView.value?.id && (type === "your_turn" || type === "game_over");
  const news = latest.filter((notice) => notice.at > told && !toldByTable(notice));
  if (!news.length || !mayNotify()) return;
  const games = await loadGames();
  for (const { type, table_id, ruleset } of news.toReversed()) {
    await notify(type, table_id, games.find((game) => game.info.id === ruleset)?.name ?? ruleset);
  }
}

export async function refreshInbox() {
  const asking = me.value?.player_id;
  if (!asking) return;
  try {
    const [tables, inbox] = await Promise.all([
      request("GET", "/me/tables"),
      request("GET", "/me/notifications"),
    ]);
    if (asking !== me.value?.player_id) return;
    myTables.set(tables.items);
    notices.set(inbox.items);
    await announce(inbox.items);
  } catch (error) {
    // The next round asks again.
    if (!(error instanceof ApiError)) throw error;
  }
}

export function watchInbox() {
  let player = me.value?.player_id;
  me.subscribe((now) => {
    if (now?.player_id === player) return;
    player = now?.player_id;
    myTables.set([]);
    notices.set([]);
    refreshInbox();
  });
  document.addEventListener("visibilitychange", () => document.hidden || refreshInbox());
  setInterval(refreshInbox, POLL_EVERY);
  refreshInbox();
}
