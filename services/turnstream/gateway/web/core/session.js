/** Who is at this browser, and which host it talks to. */

/** @import { Api, Host, Me } from "./types.js" */

import { ApiError, get, request, token } from "./api.js";
import { recall, remember, Store } from "./store.js";

export const me = new Store(/** @type {Me | null} */ (null));
export const host = new Store(/** @type {Host | null} */ (null));

/** A link to this host that others can open. @param {string} path */
export const publicLink = (path) =>
  (host.value?.public_url ?? location.origin).replace(/\/$/, "") + path;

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

export async function openSession() {
  token.subscribe(identify);
  const [found] = await Promise.all([get("/host", { patience: Infinity }), identify()]);
  host.set(found);
}

/** Makes a player from a form with the fields of `NameFields`, unless there is one already.
 * @param {FormData} form */
export async function signUp(form) {
  if (me.value) return;
  const name = String(form.get("name")).trim();
  const invite = String(form.get("invite") ?? "").trim() || recall("invite");
  /** @type {Api["Credentials"]} */
  const made = await request("POST", "/players", { body: { name, invite } });
  remember("invite", null);
  token.set(made.token);
  me.set({ player_id: made.player_id, name });
}
