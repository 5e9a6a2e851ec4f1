/** What waits for the player: in the page, in its title, and in the browser's notifications. */

/** @import { Api, Notice, Table, View } from "./types.js" */

import { ApiError, request, write } from "./api.js";
import { loadGames } from "./games.js";
import { hasMove } from "./kinds.js";
import { roughly, t, together } from "./language.js";
import { activeWorker, mayNotify, pushing, watchPush } from "./push.js";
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

/** By table, the last notification that this page has shown by itself.
 * @type {Map<string, Notification>} */
const shownHere = new Map();

/** False on a phone, which shows notifications only through a service worker.
 * @param {{title: string, body: string, tag: string, path: string}} told */
function showHere({ title, body, tag, path }) {
  // A notification that merely replaces another with its tag makes no sound.
  shownHere.get(tag)?.close();
  try {
    const shown = new Notification(title, { body, tag, icon: local("/static/icons/icon-192.png") });
    shown.onclick = () => {
      focus();
      navigate(path);
    };
    shownHere.set(tag, shown);
    return true;
  } catch {
    return false;
  }
}

const isUnwatched = () => mayNotify() && !document.hasFocus();

/** Shows a notification of the browser's, unless the player is looking at this page.
 * @param {Pick<Notice, "type" | "table_id"> & {id?: string}} notice @param {string} body */
async function notify({ id, type, table_id }, body) {
  if (!isUnwatched()) return;
  const told = { title: t(`notice.${type}`), body, tag: table_id, path: `/tables/${table_id}` };
  // Where pushes arrive too, the worker shows everything, so that it knows what has been told.
  if (pushing.value || !showHere(told)) (await activeWorker()).active?.postMessage({ id, ...told });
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
    const body = particulars(gameName, { opponents: opponentsAt(table), deadline });
    // Only the inbox has the notice's id, by which the worker recognises the push that follows.
    if (!pushing.value) notify({ type, table_id: table.table_id }, body);
    else if (isUnwatched()) refreshInbox();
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
  const fresh = latest.filter((notice) => notice.at > told);
  const elsewhere = fresh.filter((notice) => !announcedByTable(notice));
  if (elsewhere.some((notice) => notice.type === "your_turn")) chime();
  const news = pushing.value ? fresh : elsewhere;
  if (!news.length || !mayNotify()) return;
  const games = await loadGames();
  for (const notice of news.toReversed()) {
    const gameName = games.find((game) => game.info.id === notice.ruleset)?.name ?? notice.ruleset;
    await notify(notice, particulars(gameName, notice));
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
  watchPush();
  refreshInbox();
}
