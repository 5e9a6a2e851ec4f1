/**
 * Writes whose answer may have been lost. Each is kept, with the random keys that it was sent with,
 * until it is known to have succeeded or failed. Asking for it again, even after a reload, then
 * repeats it instead of doing it twice.
 */

import { KeptStore } from "./store.js";

/** @typedef {{path: string, wish: object, key: string, nonce?: string, as: string | null, at: number}} TableAttempt */

export const makingTable = new KeptStore("making table", /** @type {TableAttempt | null} */ (null));

/** The retry key of a sign-up. */
export const signingUp = new KeptStore("signing up", /** @type {string | null} */ (null));
