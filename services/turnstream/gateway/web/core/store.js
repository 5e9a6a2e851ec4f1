/** Values that outlive a component, and values that outlive the page. */

import { useLayoutEffect, useState } from "./preact.js";

/** @template T */
export class Store {
  /** @type {Set<(value: T) => void>} */
  #listeners = new Set();

  /** @param {T} value */
  constructor(value) {
    this.value = value;
  }

  /** @param {T} value */
  set(value) {
    this.value = value;
    for (const listener of [...this.#listeners]) listener(value);
  }

  /** @param {(value: T) => void} listener @returns {() => void} what ends the subscription */
  subscribe(listener) {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }
}

/** @template T @param {Store<T>} store */
export function useStore(store) {
  const [, rerender] = useState({});
  useLayoutEffect(() => store.subscribe(() => rerender({})), [store]);
  return store.value;
}

/** @param {string} key @param {any} [otherwise] @returns {any} */
export function recall(key, otherwise = null) {
  try {
    return JSON.parse(localStorage.getItem(key) ?? "null") ?? otherwise;
  } catch {
    return otherwise;
  }
}

/** @param {string} key @param {unknown} value null forgets it */
export function remember(key, value) {
  try {
    if (value === null) localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify(value));
  } catch (error) {
    // With storage full or switched off, play goes on until the page is closed.
    console.warn(error);
  }
}

/** A store that the browser keeps, and shares between its tabs.
 * @template T @extends {Store<T>} */
export class KeptStore extends Store {
  /** @param {string} key @param {T} otherwise */
  constructor(key, otherwise) {
    super(recall(key, otherwise));
    this.key = key;
    addEventListener(
      "storage",
      (event) => event.key === key && this.setHere(recall(key, otherwise)),
    );
  }

  /** @param {T} value */
  set(value) {
    remember(this.key, value);
    super.set(value);
  }

  /** Sets the value in this tab only, leaving storage and the other tabs as they are.
   * @param {T} value */
  setHere(value) {
    super.set(value);
  }
}
