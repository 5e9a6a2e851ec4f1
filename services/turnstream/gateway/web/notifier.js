/** The service worker. It shows notifications, for pushes and for the page, and caches no page. */

/** @typedef {{id?: string, title: string, body: string, tag: string, path: string}} Told */

const worker = /** @type {any} */ (self);
const HOME = worker.registration.scope;
const IDS_KEPT = 200;

/** @returns {Promise<any[]>} this host's tabs, with the one that was used last at the front */
async function tabs() {
  const all = await worker.clients.matchAll({ type: "window", includeUncontrolled: true });
  return all.filter(
    (/** @type {any} */ tab) => tab.frameType !== "nested" && `${tab.url}/`.startsWith(HOME),
  );
}

/** True the first time for each notice. A worker is often stopped, so the ids are kept in a cache.
 * @param {string | undefined} id */
async function isNews(id) {
  if (!id) return true;
  const [told, entry] = [await caches.open(`told ${HOME}`), `told/${encodeURIComponent(id)}`];
  if (await told.match(entry)) return false;
  await told.put(entry, new Response());
  for (const old of (await told.keys()).slice(0, -IDS_KEPT)) await told.delete(old);
  return true;
}

/** @param {string} tag */
async function close(tag) {
  for (const shown of await worker.registration.getNotifications({ tag })) shown.close();
}

/** @param {Told} told @param {boolean} sounds */
async function show({ title, body, tag, path }, sounds) {
  // A notification that replaces another with its tag is silent, and not all browsers know `renotify`.
  if (sounds) await close(tag);
  const icon = `${HOME}static/icons/icon-192.png`;
  const manner = sounds ? { renotify: true } : { silent: true };
  await worker.registration.showNotification(title, { body, tag, icon, data: path, ...manner });
}

/** Browsers end a subscription whose pushes show nothing, so even a needless one is shown, silently.
 * @param {Told} told */
async function showPush(told) {
  const isWatched = (await tabs()).some((tab) => tab.focused);
  await show(told, (await isNews(told.id)) && !isWatched);
  if (isWatched) await close(told.tag);
}

/** @param {Told} told */
async function showForPage(told) {
  if (await isNews(told.id)) await show(told, true);
}

/** @param {string} path */
async function openPage(path) {
  const [address, all] = [HOME + path.slice(1), await tabs()];
  const there = all.find((tab) => tab.url.split(/[?#]/)[0] === address);
  const tab = there ?? all[0];
  if (!tab) return worker.clients.openWindow(address);
  if (!there) tab.postMessage(path);
  return tab.focus();
}

/** Tells the host of the subscription with which the browser replaces an earlier one.
 * @param {PushSubscription | null} replacement */
async function renew(replacement) {
  const route = `${HOME}api/v1/me/push`;
  const answer = await fetch(`${route}/key`, { method: "POST" });
  if (!answer.ok) return;
  const wishes = { userVisibleOnly: true, applicationServerKey: (await answer.json()).key };
  const subscription = replacement ?? (await worker.registration.pushManager.subscribe(wishes));
  const { endpoint, keys } = subscription.toJSON();
  await fetch(route, { method: "PUT", body: JSON.stringify({ endpoint, keys }) });
}

let lastInTurn = Promise.resolve();

/** The page and a push can bring one notice at the same moment, so they are shown one at a time.
 * @param {() => Promise<void>} work */
function inTurn(work) {
  lastInTurn = lastInTurn.then(work, work);
  return lastInTurn;
}

/** @param {string} type @param {(event: any) => Promise<unknown>} handle */
const on = (type, handle) =>
  worker.addEventListener(type, (/** @type {any} */ event) => event.waitUntil(handle(event)));

on("install", () => worker.skipWaiting());
on("push", (event) => inTurn(() => showPush(event.data.json())));
on("message", (event) => inTurn(() => showForPage(event.data)));
on("pushsubscriptionchange", (event) => renew(event.newSubscription));
on("notificationclick", (event) => {
  event.notification.close();
  return openPage(event.notification.data);
});
