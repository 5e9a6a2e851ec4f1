/** Who is at this browser, and which host it talks to. */

/** @import { Api, Host, Me } from "./types.js" */

import { ApiError, get, isRefusal, randomHex, request, token, write } from "./api.js";
import { revoking, signingUp } from "./attempts.js";
import { badEntry } from "./errors.js";
import { ROOT } from "./root.js";
import { recall, remember, Store } from "./store.js";

/** How often a page that has no socket reads its players' names again, in milliseconds. */
export const NAMES_EVERY = 15_000;

export const me = new Store(/** @type {Me | null} */ (null));
export const host = new Store(/** @type {Host | null} */ (null));

/** A link to this host that others can open. @param {string} path */
export const publicLink = (path) =>
  (host.value?.public_url ?? location.origin + ROOT).replace(/\/$/, "") + path;

async function identify() {
  const as = token.value;
  try {
    const found = as && (await get("/me", { patience: Infinity }));
    if (as === token.value) me.set(found);
  } catch (error) {
    // A 401 needs no handling here: `request` has dropped the token, which signs this browser out.
    if (!(error instanceof ApiError && error.status === 401)) throw error;
  }
}

/** Gets the token that replaces a revoked one. The old token no longer signs anyone in, so this
 * keeps trying for as long as it takes, and a page that was closed meanwhile takes it up again. */
async function finishRevoking() {
  if (!revoking.value) return;
  const { token: as, key } = revoking.value;
  try {
    /** @type {Api["Credentials"]} */
    const renewed = await request("POST", "/me/token", {
      as,
      body: { retry_key: key },
      patience: Infinity,
    });
    token.set(renewed.token);
    revoking.set(null);
  } catch (error) {
    if (isRefusal(error)) revoking.set(null);
    throw error;
  }
}

export function revokeToken() {
  if (token.value && revoking.value?.token !== token.value) {
    revoking.set({ token: token.value, key: randomHex() });
  }
  return finishRevoking();
}

export async function openSession() {
  // If this fails, `identify` finds out whether the old token still works.
  if (revoking.value?.token === token.value) await finishRevoking().catch(console.warn);
  token.subscribe(identify);
  const [found] = await Promise.all([get("/host", { patience: Infinity }), identify()]);
  host.set(found);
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
  token.set(made.token);
  signingUp.set(null);
  me.set({ player_id: made.player_id, name });
}
