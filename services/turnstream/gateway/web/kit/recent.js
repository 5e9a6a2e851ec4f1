/** Marks for what the others' moves have changed. */

import { html } from "../core/preact.js";
import { movesLike } from "./moves.js";

/** @typedef {Record<string, any>} Fields */
/** @typedef {{recent?: {version: number, type: string, data: Fields}[]}} Told */

// The kit brings its own styles, so that a board needs no line of CSS to use it.
export function addStyles(/** @type {string[]} */ ...files) {
  for (const file of files) {
    const { href } = new URL(file, import.meta.url);
    document.head.append(
      Object.assign(document.createElement("link"), { rel: "stylesheet", href }),
    );
  }
}

addStyles("recent.css");

/** The recent events, oldest first, each as its fields and its `type`. With patterns, only those
 * that match one of them.
 * @param {Told} game @param {...Fields} patterns @returns {Fields[]} */
export function happened({ recent = [] }, ...patterns) {
  const events = recent.map(({ type, data }) => ({ ...data, type }));
  return patterns.length ? movesLike(events, ...patterns) : events;
}

/** The value for an element's `data-recent`, which marks it if a recent event matches a pattern.
 * @param {Told} game @param {...Fields} patterns */
export const mark = (game, ...patterns) => happened(game, ...patterns).length > 0 || undefined;

/** By how much a figure has changed. It shows nothing for no change.
 * @param {{by: number, format?: (size: number) => unknown}} props */
export const Change = ({ by, format = String }) =>
  by
    ? html`<span key=${by} class="ts-change">${by > 0 ? "+" : "−"}${format(Math.abs(by))}</span>`
    : null;

/** A few words on each thing that has happened here, for what leaves no piece to mark.
 * @param {{lines: unknown[]}} props */
export function News({ lines }) {
  const told = [...new Set(lines.filter(Boolean))];
  if (!told.length) return null;
  return html`<span class="ts-board-news">${told.map((line) => html`<span key=${line}>${line}</span>`)}</span>`;
}
