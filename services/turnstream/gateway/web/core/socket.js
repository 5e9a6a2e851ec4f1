/** A WebSocket that keeps itself connected. */

/** @import { Api, ServerFrame } from "./types.js" */

import { API, doubted, token } from "./api.js";
import { me } from "./session.js";

/** A socket that is silent for this long is dead: the server sends a heartbeat every three
 * seconds. */
const SILENCE_LIMIT = 10_000;
const LONGEST_PAUSE = 4000;
const SIGNED_OUT = 4401;

/** @typedef {{onOpen: () => void, onFrame: (frame: ServerFrame) => void, onLost: () => void}} Listener */

export class Socket {
  /** @type {WebSocket | undefined} */
  #wire;
  #listener;
  #timer = 0;
  #failures = 0;
  #unsubscribe;
  /** @type {string | undefined} */
  #playerId;

  /** @param {Listener} listener */
  constructor(listener) {
    this.#listener = listener;
    this.#connect();
    // The server ties a socket to one player, so a change of player needs a new socket.
    this.#unsubscribe = me.subscribe((player) => {
      if (player?.player_id === this.#playerId) return;
      this.#hangUp();
      this.#connect();
    });
  }

  /** @param {Api["ClientFrame"]} frame */
  send(frame) {
    if (this.#wire?.readyState === WebSocket.OPEN) this.#wire.send(JSON.stringify(frame));
  }

  close() {
    this.#unsubscribe();
    this.#hangUp();
  }

  #hangUp() {
    clearTimeout(this.#timer);
    if (!this.#wire) return;
    Object.assign(this.#wire, { onopen: null, onmessage: null, onclose: null });
    this.#wire.close();
  }

  #connect() {
    this.#playerId = me.value?.player_id;
    const wire = new WebSocket(`${location.origin.replace("http", "ws")}${API}/ws?compress=true`);
    this.#wire = wire;
    this.#expectNews();
    wire.onopen = () => {
      this.send({ type: "hello", token: token.value, names: true });
      this.#listener.onOpen();
    };
    wire.onmessage = ({ data }) => {
      this.#failures = 0;
      this.#expectNews();
      this.#listener.onFrame(JSON.parse(data));
    };
    wire.onclose = ({ code }) => {
      this.#reconnect();
      if (code === SIGNED_OUT) doubted.set(true);
    };
  }

  /** Reconnects unless a frame arrives soon. A phone that has slept, or changed its network, gets
   * no close event for its dead socket. */
  #expectNews() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#reconnect(), SILENCE_LIMIT);
  }

  #reconnect() {
    this.#hangUp();
    this.#listener.onLost();
    // The pause is random, so that clients do not all reconnect at once when a server comes back.
    const pause = Math.min(250 * 2 ** this.#failures++, LONGEST_PAUSE) * (0.5 + Math.random() / 2);
    this.#timer = setTimeout(() => this.#connect(), pause);
  }
}
