/** The page's end of the messages to and from a stranger's board. Nothing that arrives is trusted. */

/** @import { BoardModule } from "../core/games.js" */
/** @import { Move, View } from "../core/types.js" */

import { Store } from "../core/store.js";

const LONGEST_TEXT = 300;
const LARGEST_SCORE = 1e12;

/** @param {unknown} value */
const asText = (value) => (typeof value === "string" ? value.slice(0, LONGEST_TEXT) : undefined);

/** For each of a board's optional exports, what the page accepts as its answer.
 * @type {Record<string, (value: any, seats: number) => unknown>} */
const ANSWERS = {
  prompt: asText,
  consequence: asText,
  reveals: (value) => value !== false,
  scores: (value, seats) =>
    Array.from({ length: seats }, (_, seat) => value?.[seat]).map((score) =>
      typeof score === "number" && Math.abs(score) <= LARGEST_SCORE ? score : null,
    ),
};

/** A board's properties without its functions, which no message can carry.
 * @param {Record<string, any>} props */
export const portable = ({ act: _act, t: _t, ...props }) => props;

/** @param {string} name @param {Record<string, any>} props @param {Move} [move] */
const keyOf = (name, { lang, names }, move) => JSON.stringify([name, lang, names, move]);

/** Its value rises whenever the board has told the page something new.
 * @extends {Store<number>} */
export class Link extends Store {
  failed = false;
  /** @type {MessagePort | null} */
  #port = null;
  /** @type {string[] | null} */
  #exports = null;
  /** @type {WeakMap<View, Map<string, unknown>>} */
  #answers = new WeakMap();
  /** @type {Map<number, (value: unknown) => void>} */
  #awaited = new Map();
  #asked = 0;
  #redraw = 0;

  constructor() {
    super(0);
  }

  /** Begins to talk to a new frame, and returns the port that the frame is to be given.
   * @param {(message: Record<string, any>) => void} onMessage */
  open(onMessage) {
    const { port1, port2 } = new MessageChannel();
    this.#port = port1;
    this.#answers = new WeakMap();
    port1.onmessage = ({ data }) => {
      if (data?.type === "answer") this.#awaited.get(data.id)?.(data.value);
      else if (data?.type === "exports") this.#learn(data.names);
      else if (data?.type === "failed") this.fail();
      else if (data) onMessage(data);
    };
    this.#announce();
    return port2;
  }

  close() {
    this.#port?.close();
    this.#port = null;
    this.#awaited.clear();
  }

  get isReady() {
    return this.#exports !== null;
  }

  fail() {
    this.failed = true;
    this.#exports = [];
    this.#announce();
  }

  /** @param {object} message */
  send(message) {
    this.#port?.postMessage(message);
  }

  /** The board as the page knows it. Its exports only say that they exist: `ask` calls them.
   * @returns {BoardModule} */
  asBoard() {
    return { ...Object.fromEntries((this.#exports ?? []).map((name) => [name, true])), link: this };
  }

  /** What one of the board's exports has answered. If it has yet to, the page is redrawn then.
   * @param {View} view @param {string} name @param {Record<string, any>} props
   * @param {Move} [move] @returns {any} */
  ask(view, name, props, move) {
    if (this.#exports && !this.#exports.includes(name)) return undefined;
    const [known, key] = [this.#knownOf(view), keyOf(name, props, move)];
    if (this.#port && !known.has(key)) {
      const id = ++this.#asked;
      // An empty prompt keeps the page's own from showing for a moment.
      known.set(key, name === "prompt" ? "" : undefined);
      this.#awaited.set(id, (value) => {
        this.#awaited.delete(id);
        this.note(view, name, props, move, value);
        this.#announce();
      });
      this.send({ type: "ask", id, name, props: portable(props), move });
    }
    return known.get(key);
  }

  /** @param {View} view @param {string} name @param {Record<string, any>} props
   * @param {Move | undefined} move @param {unknown} value */
  note(view, name, props, move, value) {
    this.#knownOf(view).set(keyOf(name, props, move), ANSWERS[name](value, props.names.length));
  }

  /** @param {View} view */
  #knownOf(view) {
    const known = this.#answers.get(view) ?? new Map();
    this.#answers.set(view, known);
    return known;
  }

  /** @param {unknown} names */
  #learn(names) {
    if (this.#exports) return;
    this.#exports = Object.keys(ANSWERS).filter(
      (one) => Array.isArray(names) && names.includes(one),
    );
    this.#announce();
  }

  /** A chart asks about every move of a game, so answers that come together share one redraw. */
  #announce() {
    this.#redraw ||= setTimeout(() => {
      this.#redraw = 0;
      this.set(this.value + 1);
    }, 10);
  }
}
