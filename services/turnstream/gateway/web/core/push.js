/** The service worker, and this browser's subscription to pushes. */

/** @import { Api } from "./types.js" */

import { ApiError, get, write } from "./api.js";
import { badEntry } from "./errors.js";
import { language } from "./language.js";
import { local } from "./root.js";
import { navigate } from "./router.js";
import { me } from "./session.js";
import { KeptStore, recall, remember } from "./store.js";

/** The id of the player who has asked for pushes in this browser. */
const ASKED_BY = "push-asked-by";

/** True while pushes reach this browser. */
export const pushing = new KeptStore("pushing", false);

export const mayNotify = () => "Notification" in window && Notification.permission === "granted";
export const canPush = () => "serviceWorker" in navigator && "PushManager" in window;

/** Installs the worker if need be. Until it is active, it can neither notify nor subscribe. */
export async function activeWorker() {
  const registration = await navigator.serviceWorker.register(local("/notifier.js"));
  while (!registration.active) {
    const coming = registration.installing ?? registration.waiting;
    if (!coming) throw new Error("the service worker could not be installed");
    await new Promise((done) => coming.addEventListener("statechange", done, { once: true }));
  }
  return registration;
}

async function ownSubscription() {
  const registration = await navigator.serviceWorker.getRegistration(local("/"));
  return registration?.pushManager.getSubscription();
}

/** @param {PushSubscription} subscription */
async function register(subscription) {
  const { endpoint, keys } = subscription.toJSON();
  await write("PUT", "/me/push", { body: { endpoint, keys, language: language.value } });
  remember(ASKED_BY, me.value?.player_id);
  pushing.set(true);
}

export async function startPush() {
  /** @type {[Api["PushKeyDocument"], ServiceWorkerRegistration]} */
  const [{ key }, { pushManager }] = await Promise.all([
    write("POST", "/me/push/key"),
    activeWorker(),
  ]);
  // An earlier subscription may be another player's, or one that its service has ended.
  await (await pushManager.getSubscription())?.unsubscribe();
  const wishes = { userVisibleOnly: true, applicationServerKey: key };
  const subscription = await pushManager.subscribe(wishes).catch(() => {
    throw badEntry("push_failed");
  });
  await register(subscription);
}

async function forgetSubscription() {
  remember(ASKED_BY, null);
  pushing.set(false);
  await (await ownSubscription())?.unsubscribe();
}

export async function stopPush() {
  await write("DELETE", "/me/push");
  await forgetSubscription();
}

/** Makes the browser and the host agree, since either can end or change a subscription alone. */
async function reconcile() {
  if (!me.value || !mayNotify()) return forgetSubscription();
  /** @type {[Api["PushDocument"], PushSubscription | null | undefined]} */
  const [known, own] = await Promise.all([get("/me/push"), ownSubscription()]);
  const isWanted = known.endpoint || recall(ASKED_BY) === me.value?.player_id;
  if (!known.available || !isWanted) return forgetSubscription();
  if (!known.endpoint || !own) {
    pushing.set(false);
    return startPush();
  }
  if (known.endpoint !== own.endpoint || known.language !== language.value) return register(own);
  pushing.set(true);
}

async function keepSubscription() {
  if (!mayNotify() && !pushing.value) return;
  try {
    // Two tabs that both renewed the subscription would each end the other's.
    await navigator.locks.request("push", reconcile);
  } catch (error) {
    // The next page that is opened tries again.
    if (!(error instanceof ApiError)) throw error;
  }
}

export function watchPush() {
  // The worker names the page of a notification that was clicked.
  navigator.serviceWorker?.addEventListener("message", (event) => navigate(event.data));
  if (!canPush()) return;
  me.subscribe(keepSubscription);
  language.subscribe(keepSubscription);
  keepSubscription();
}
