/** Who is at this browser, and which host it talks to. */

/** @import { Api, Host, Me } from "./types.js" */

import { ApiError, doubted, get, isRefusal, randomHex, request, token, write } from "./api.js";
import { signingUp } from "./attempts.js";
import { badEntry } from "./errors.js";
import { ROOT } from "./root.js";
import { KeptStore, recall, remember, Store } from "./store.js";

/** How often a page that has no socket reads its players' names again, in milliseconds. */
export const NAMES_EVERY = 15_000;

export const me = new Store(/** @type {Me | null} */ (null));
export const host = new Store(/** @type {Host | null} */ (null));

/** Why this browser is no longer signed in, if it was not the player's own doing. */
export const turnedAway = new Store(/** @type {"signed_out" | "banned" | null} */ (null));

/** The id of the player whom the cookie signs in. Through it, the other tabs hear of a change. */
const lastPlayer = new KeptStore("player", /** @type {string | null} */ (null));

/** A link to this host that others can open. @param {string} path */
export const publicLink = (path) =>
  (host.value?.public_url ?? location.origin + ROOT).replace(/\/$/, "") + path;

/** @param {string | null} as @returns {Promise<Me | null>} */
const session = async (as) =>
  (await request("POST", "/session", { as, patience: Infinity })).player;

/** Trades a token for the cookie. Where the cookie does not work, the page keeps the token.
 * @param {string} held @returns {Promise<Me | null>} */
async function tradeToken(held) {
  try {
    const player = await session(held);
    if ((await session(null))?.player_id === player?.player_id) token.set(null);
    return player;
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    if (error.code === "cross_site") return get("/me", { as: held, patience: Infinity });
    if (error.status !== 401) throw error;
    token.set(null);
    turnedAway.set("signed_out");
    return session(null);
  }
}

/** @param {Me | null} player */
function become(player) {
  const id = player?.player_id ?? null;
  if (player) turnedAway.set(null);
  if (id !== me.value?.player_id) me.set(player);
  if (id !== lastPlayer.value) lastPlayer.set(id);
}

async function askWhoThisIs() {
  try {
    const player = await (token.value ? tradeToken(token.value) : session(null));
    if (!player && lastPlayer.value) turnedAway.set("signed_out");
    become(player);
  } catch (error) {
    if (!(error instanceof ApiError && [401, 403].includes(error.status))) throw error;
    turnedAway.set(error.code === "banned" ? "banned" : "signed_out");
    become(null);
  }
}

/** Steps that change who is signed in run one after the other, so that the last one counts. */
let lastStep = Promise.resolve();

/** @param {() => Promise<void>} step */
function inTurn(step) {
  const done = lastStep.then(step);
  lastStep = done.catch(() => {});
  return done;
}

/** Finds out who is signed in, and renews their cookie. */
export const identify = () => inTurn(askWhoThisIs);

/** @param {string} held a player's token */
export const signIn = (held) =>
  inTurn(() => {
    token.set(held);
    return askWhoThisIs();
  });

export const signOut = () =>
  inTurn(async () => {
    await write("DELETE", "/session");
    token.set(null);
    turnedAway.set(null);
    become(null);
  });

export async function openSession() {
  const [found] = await Promise.all([get("/host", { patience: Infinity }), identify()]);
  host.set(found);
  doubted.subscribe(() => me.value && identify());
  lastPlayer.subscribe((id) => id !== (me.value?.player_id ?? null) && identify());
}

/** @param {FormData} form */
function nameIn(form) {
  const name = String(form.get("name")).trim();
  if (!name) throw badEntry("blank_name");
  return name;
}

/** @param {FormData} form */
export async function rename(form) {
  me.set(await write("PATCH", "/me", { body: { name: nameIn(form) } }));
}

/** Makes a player from a form with the fields of `NameFields`, unless there is one already.
 * @param {FormData} form */
export async function signUp(form) {
  if (me.value) return;
  const name = nameIn(form);
  const invite = String(form.get("invite") ?? "").trim() || recall("invite");
  const earlier = signingUp.value;
  signingUp.set(earlier ?? randomHex());
  const body = { name, invite, retry_key: signingUp.value };
  /** @type {Api["Credentials"]} */
  const made = await write("POST", "/players", { body }).catch((error) => {
    // A 401 means that the key's player has been erased since, or has another token.
    if (isRefusal(error) && (!earlier || error.status === 401)) signingUp.set(null);
    throw error;
  });
  // An earlier attempt may have made this player, under another name.
  if (earlier) await write("PATCH", "/me", { as: made.token, body: { name } });
  remember("invite", null);
  await signIn(made.token);
  signingUp.set(null);
}
