/** What waits for the player: in the page, in its title, and in the browser's notifications. */

/** @import { Api, Notice, Table, View } from "./types.js" */

import { ApiError, request, write } from "./api.js";
import { loadGames } from "./games.js";
import { hasMove } from "./kinds.js";
import { roughly, t, together } from "./language.js";
import { local } from "./root.js";
import { navigate } from "./router.js";
import { opponentsAt } from "./seats.js";
import { me } from "./session.js";
import { chime } from "./sound.js";
import { recall, remember, Store } from "./store.js";

const POLL_EVERY = 8000;

export const myTables = new Store(/** @type {Table[]} */ ([]));
export const notices = new Store(/** @type {Notice[]} */ ([]));
/** The time of the newest notice that the player has seen, on any device. */
export const readUpTo = new Store(0);
/** The table on the screen, which knows sooner than the lists whose turn it is. */
export const tableInView = new Store(/** @type {{id: string, myTurn: boolean} | null} */ (null));

/** The tables where it is the player's turn, apart from the one on the screen. */
export const tablesAwaitingMe = () =>
  myTables.value.filter((table) => table.your_turn && table.table_id !== tableInView.value?.id);

/** Tells all the player's devices that the notices so far have been read. */
export async function markRead() {
  const up_to = notices.value[0]?.at ?? 0;
  if (up_to <= readUpTo.value) return;
  readUpTo.set(up_to);
  await write("PUT", "/me/notifications/read", { body: { up_to } });
}

export const mayNotify = () => "Notification" in window && Notification.permission === "granted";

/** Says which table a notice is about: the game, the opponents, and the time that is left.
 * @param {string | undefined} gameName @param {Pick<Notice, "opponents" | "deadline">} notice */
export function particulars(gameName, { opponents, deadline }) {
  const left = (deadline ?? 0) - Date.now();
  const parts = [
    gameName,
    opponents.length > 0 && t("inbox.with", { names: together(opponents) }),
    left > 0 && t("lobby.left", { time: roughly(left) }),
  ];
  return parts.filter(Boolean).join(" · ");
}

/** Shows a notification of the browser's, unless the player is looking at this page.
 * @param {Notice["type"]} type @param {string} tableId @param {string} body */
async function notify(type, tableId, body) {
  if (!mayNotify() || document.hasFocus()) return;
  const address = `/tables/${tableId}`;
  const details = { body, tag: tableId, icon: local("/static/icon.svg"), data: local(address) };
  try {
    new Notification(t(`notice.${type}`), details).onclick = () => {
      focus();
      navigate(address);
    };
  } catch {
    // Phones show notifications only through a service worker.
    const worker = await navigator.serviceWorker.register(local("/static/notifier.js"));
    if (worker.active) await worker.showNotification(t(`notice.${type}`), details);
  }
}

/**
 * The kinds of notice that the table on the screen recognises in a change of its view, and so
 * announces without waiting for the next poll. Any other kind needs no entry here.
 * @type {Map<Notice["type"], (before: View, after: View) => boolean>}
 */
const SEEN_AT_THE_TABLE = new Map([
  ["your_turn", (before, after) => !hasMove(before) && hasMove(after)],
  ["game_over", (before, after) => !before.result && Boolean(after.result)],
]);

/** Announces what a change of the table on the screen means to a player who sits at it.
 * @param {View} before @param {View} after @param {Table} table @param {string} gameName */
export function announceChange(before, after, table, gameName) {
  if (after.seat === null) return;
  // The table's document is older than the view, so it lacks the deadline of a turn that begins now.
  const allowed = after.banks?.[after.seat] ?? 1000 * (table.settings.clock_seconds ?? 0);
  const deadline = hasMove(after) && !table.paused ? Date.now() + allowed : null;
  for (const [type, happened] of SEEN_AT_THE_TABLE) {
    if (!happened(before, after)) continue;
    notify(
      type,
      table.table_id,
      particulars(gameName, { opponents: opponentsAt(table), deadline }),
    );
    if (type === "your_turn") chime();
  }
}

/** @param {Notice} notice */
const announcedByTable = ({ type, table_id }) =>
  table_id === tableInView.value?.id && SEEN_AT_THE_TABLE.has(type);

/** Announces the notices that are new. The time of the last one announced is kept in storage, so
 * that only one of several tabs announces each.
 * @param {Notice[]} latest */
async function announce(latest) {
  const told = recall("told", Date.now());
  remember("told", Math.max(told, ...latest.map((notice) => notice.at)));
  const news = latest.filter((notice) => notice.at > told && !announcedByTable(notice));
  if (news.some((notice) => notice.type === "your_turn")) chime();
  if (!news.length || !mayNotify()) return;
  const games = await loadGames();
  for (const notice of news.toReversed()) {
    const gameName = games.find((game) => game.info.id === notice.ruleset)?.name ?? notice.ruleset;
    await notify(notice.type, notice.table_id, particulars(gameName, notice));
  }
}

export async function refreshInbox() {
  const before = me.value;
  if (!before) return;
  try {
    /** @type {[Api["MyTables"], Api["Inbox"], Api["ReadMark"], Api["Me"]]} */
    const [tables, inbox, read, player] = await Promise.all([
      request("GET", "/me/tables"),
      request("GET", "/me/notifications"),
      request("GET", "/me/notifications/read"),
      request("GET", "/me"),
    ]);
    if (before.player_id !== me.value?.player_id) return;
    // A rename made here during the request is newer than the answer.
    if (me.value === before && player.name !== before.name) me.set(player);
    readUpTo.set(Math.max(readUpTo.value, read.up_to));
    myTables.set(tables.items);
    notices.set(inbox.items);
    await announce(inbox.items);
  } catch (error) {
    // A failed request is ignored, because the next poll repeats it.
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
    readUpTo.set(0);
    refreshInbox();
  });
  document.addEventListener("visibilitychange", () => document.hidden || refreshInbox());
  setInterval(refreshInbox, POLL_EVERY);
  refreshInbox();
}
