/** Requests to the HTTP API. */

/** @import { Api } from "./types.js" */

import { local } from "./root.js";
import { KeptStore, Store } from "./store.js";

export const API = local("/api/v1");
const PATIENCE = 12_000;
const ANSWER_WITHIN = 60_000;

/** A token that has yet to be traded for the cookie. It stays only where the cookie does not work. */
export const token = new KeptStore("token", /** @type {string | null} */ (null));

/** Is set whenever the server has answered as if this browser were not signed in. */
export const doubted = new Store(true);

export class ApiError extends Error {
  /** @param {Partial<Api["ProblemDocument"]> & Pick<Api["ProblemDocument"], "status" | "code">} problem */
  constructor({ status, code, detail, rule, faults }) {
    super(detail ?? code);
    this.status = status;
    this.code = code;
    this.rule = rule;
    this.faults = faults ?? [];
    /** The texts of the game whose cards have the faults. @type {Record<string, string>} */
    this.texts = {};
  }

  /** True if the error is temporary, so that the same request may succeed later. */
  get passing() {
    return this.status >= 502 || this.code === "rate_limited";
  }
}

/** True if the server has answered no, so that the request is known to have changed nothing.
 * @param {unknown} error */
export const isRefusal = (error) =>
  error instanceof ApiError && error.status < 500 && !error.passing;

/** This avoids `crypto.randomUUID`, which needs HTTPS: a host on a home network has none. */
export function randomHex() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * @typedef {object} Wishes
 * @property {unknown} [body] JSON, or a Blob
 * @property {string} [key] the idempotency key
 * @property {string | null} [as] a token to send, or null for none, whatever this browser holds
 * @property {boolean} [file] answer with a Blob
 * @property {number} [patience] for how many milliseconds to try again through an outage
 */

/** @param {string} method @param {string} path @param {Wishes} wishes @returns {Promise<any>} */
async function once(method, path, wishes) {
  const { body, key, as = token.value, file } = wishes;
  const headers = new Headers();
  if (as) headers.set("authorization", `Bearer ${as}`);
  if (key) headers.set("idempotency-key", key);
  const content = body instanceof Blob ? body : JSON.stringify(body);
  const signal = AbortSignal.timeout(ANSWER_WITHIN);
  let response;
  let answer;
  try {
    response = await fetch(API + path, { method, headers, body: content, signal });
    answer = await response.blob();
  } catch {
    throw new ApiError({ status: 503, code: "offline" });
  }
  if (response.ok && file) return answer;
  // The answer may be a proxy's error page, which is not JSON.
  const json = answer.type.includes("json") ? JSON.parse(await answer.text()) : null;
  if (response.ok) return json;
  const isAboutSession = "as" in wishes || path === "/session";
  if ((response.status === 401 || json?.code === "banned") && !isAboutSession) doubted.set(true);
  throw new ApiError({ code: "offline", ...json, status: response.status });
}

/** @param {string} method @param {string} path @param {Wishes} [wishes] @returns {Promise<any>} */
export async function request(method, path, wishes = {}) {
  const giveUp = Date.now() + (wishes.patience ?? 0);
  for (let pause = 250; ; pause = Math.min(pause * 2, 3000)) {
    try {
      return await once(method, path, wishes);
    } catch (error) {
      if (!(error instanceof ApiError && error.passing) || Date.now() + pause > giveUp) throw error;
    }
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
}

/** @param {string} path @param {Wishes} [wishes] */
export const get = (path, wishes) => request("GET", path, { patience: PATIENCE, ...wishes });

/** Sends a write that does no harm when it is repeated, and repeats it through a short outage.
 * @param {string} method @param {string} path @param {Wishes} [wishes] */
export const write = (method, path, wishes) =>
  request(method, path, { patience: PATIENCE, ...wishes });

/** Sends a command to a table. Retries during an outage carry the same idempotency key, so the
 * command takes effect only once.
 * @param {string} path @param {object} [body] */
export const command = (path, body = {}, patience = PATIENCE) =>
  request("POST", path, { body, key: randomHex(), patience });
