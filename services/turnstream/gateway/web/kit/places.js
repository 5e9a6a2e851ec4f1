/** What all the parts of a board share: their buttons, the keyboard, and the game's words. */

/** @import { Move } from "../core/types.js" */
/** @import { usePicking } from "./picking.js" */

import { number, t } from "../core/language.js";
import { html, useLayoutEffect, useRef } from "../core/preact.js";
import { inWords, valueInWords } from "../core/template.js";
import { classes } from "./moves.js";

/**
 * A board's properties, of which these matter here.
 * @typedef {{state: any, before?: any, layout?: Layout | null, seat: number | null, names: string[],
 *   teams?: number[][], toMove: number[], legal: Move[], blanks?: any[], hint: Move | null,
 *   version: number, act: (move: Move) => void, t: (key: string, data?: any) => string}} Props
 */

/**
 * A field of the view with its part. `holder` is the object that has the field, and `before` is its
 * earlier value, if that is known. In a player's area, `area` is the per-seat part.
 * @typedef {{id: string, name: string, part: Record<string, any>, value: any, before: any,
 *   holder: any, heldBefore: any, area?: Record<string, any>, owner?: number}} Item
 * @typedef {Record<string, Record<string, any>>} Layout
 * @typedef {{game: Props, item: Item, picking: ReturnType<typeof usePicking>}} Drawing
 */

const MOST = 2500;

/** One of the game's texts, or undefined if it has no such text.
 * @param {Pick<Props, "t">} game @param {string} prefix @param {unknown} name @param {object} [data] */
export function textOf(game, prefix, name, data) {
  const text = game.t(`${prefix}.${name}`, data);
  return text.startsWith(`${prefix}.`) ? undefined : text;
}

/** @param {Props} game @param {string} name */
export const labelOf = (game, name) => textOf(game, "view", name) ?? inWords(name);

/** @param {Props} game @param {Move} move */
export const describe = (game, { type, ...fields }) =>
  textOf(game, "move", type, fields) ??
  [inWords(type), valueInWords(fields)].filter(Boolean).join(": ");

/** A value in words, with the digits of a long number grouped. A year is left as it is.
 * @param {unknown} value */
export const figureOf = (value) =>
  Number.isInteger(value) && Math.abs(Number(value)) >= 10_000
    ? number(Number(value))
    : valueInWords(value);

/** Says whose side a seat is on, in a game of teams. A player who faces only one other team needs
 * to be told only their partners.
 * @param {{game: Props, seat: number}} props */
export function Team({ game: { teams = [], seat: viewer }, seat }) {
  const team = teams.findIndex((seats) => seats.includes(seat));
  if (team < 0 || seat === viewer) return null;
  const isPartner = viewer !== null && teams[team].includes(viewer);
  if (!isPartner && viewer !== null && teams.length === 2) return null;
  return html`<small class="ts-team-tag">${isPartner ? t("kind.partner") : t("kind.team", { n: team + 1 })}</small>`;
}

/** Asks for the plain form of characters that a phone would draw as emoji. @param {string} text */
export const asText = (text) =>
  text.replace(/\p{Extended_Pictographic}(?![\ufe0e\ufe0f])/gu, "$&\ufe0e");

/** Refuses to draw more cells, cards or pieces than a page can bear. @param {number} count */
export function bounded(count) {
  if (!(count >= 0 && count <= MOST))
    throw new RangeError(`a part holds from 0 to ${MOST} things, not ${count}`);
  return count;
}

/** @param {unknown} one @param {unknown} other */
export const differ = (one, other) => JSON.stringify(one ?? null) !== JSON.stringify(other ?? null);

/** Whether the part holds a place that can be clicked next. @param {Drawing} drawing */
export const isAsked = ({ item, picking }) =>
  picking.next.some((id) => id.startsWith(`${item.id}/`)) || undefined;

/** A click that does nothing must not take the arrow keys from a replay. @param {Event} event */
const keepFocus = (event) => event.preventDefault();

/**
 * A place of a part. It is a button even when a click does nothing, so that it keeps the focus and
 * a screen reader can go over the whole board.
 * @param {Drawing & {at: unknown, words: unknown[], changed?: boolean, class?: string,
 *   children?: unknown}} props
 */
export function Place({ game, item, picking, at, words, changed, class: look, children, ...rest }) {
  const id = `${item.id}/${at}`;
  const offer = picking.offer(id);
  const hinted = picking.hinted(id);
  const said = [...words, changed && t("part.changed"), hinted && t("part.hinted")];
  return html`<button
    type="button"
    class=${classes("ts-place", look, hinted && "hinted")}
    data-place=${id}
    data-move=${offer?.move?.type}
    data-step=${offer?.step}
    data-next=${offer?.next && (picking.chosen.length ? "target" : "first")}
    aria-pressed=${picking.chosen.includes(id) || undefined}
    aria-disabled=${!offer || undefined}
    aria-label=${said.filter(Boolean).join(", ")}
    aria-description=${offer?.move && describe(game, offer.move)}
    onClick=${offer?.press}
    onMouseDown=${offer ? undefined : keepFocus}
    ...${rest}
  >${children}</button>`;
}

/** @type {Record<string, number[]>} */
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** The nearest place that lies wholly in a direction, and best in line with the present one.
 * @param {HTMLElement} from @param {HTMLElement[]} places @param {number[]} direction */
function neighbour(from, places, [x, y]) {
  const here = from.getBoundingClientRect();
  const ahead = places.flatMap((place) => {
    const box = place.getBoundingClientRect();
    const across = (box.left + box.right - here.left - here.right) / 2;
    const down = (box.top + box.bottom - here.top - here.bottom) / 2;
    const [along, aside] = x ? [across * x, Math.abs(down)] : [down * y, Math.abs(across)];
    const inLine = aside < (x ? here.height + box.height : here.width + box.width) / 2 - 2;
    const beyond = along > (x ? here.width : here.height) / 2;
    return beyond && (inLine || y)
      ? [{ place, far: along + aside / 100 + (inLine ? 0 : 1e4 + aside) }]
      : [];
  });
  return ahead.sort((one, other) => one.far - other.far)[0]?.place;
}

/**
 * The places of one part. They are one stop for Tab, and the arrow keys go between them.
 * @param {Drawing & {children?: unknown}} props
 */
export function Places({ game, item, picking, children, ...attributes }) {
  const root = useRef(/** @type {HTMLElement | null} */ (null));
  const visited = useRef(/** @type {EventTarget | null} */ (null));
  const all = () =>
    /** @type {HTMLElement[]} */ ([...(root.current?.querySelectorAll(".ts-place") ?? [])]);

  function setStop() {
    const places = all();
    const stop =
      places.find((one) => one === visited.current) ??
      places.find((one) => one.dataset.next) ??
      places[0];
    for (const place of places) place.tabIndex = place === stop ? 0 : -1;
  }
  useLayoutEffect(setStop);

  /** @param {FocusEvent} event */
  function onFocus({ target }) {
    visited.current = target;
    setStop();
  }

  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    const direction = DIRECTIONS[event.key];
    if (event.key === "Escape") picking.cancel();
    if (!direction || event.altKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    const [from, places] = [/** @type {HTMLElement} */ (event.target), all()];
    // A hand that takes two lines is still one row of cards.
    const wraps = !/grid|track/.test(item.part.part) && places[places.indexOf(from) + direction[0]];
    (neighbour(from, places, direction) ?? (wraps || from)).focus();
  }

  return html`<div role="group" aria-label=${labelOf(game, item.name)} ref=${root}
    onFocusCapture=${onFocus} onKeyDown=${onKeyDown} ...${attributes}>${children}</div>`;
}
