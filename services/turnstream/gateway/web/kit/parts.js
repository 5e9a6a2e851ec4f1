/** The parts of a board, drawn from a layout. `engine/layout.py` says what a layout holds. */

/** @import { Move } from "../core/types.js" */
/** @import { Drawing, Item, Layout, Props } from "./places.js" */

import { t } from "../core/language.js";
import { html, useLayoutEffect, useRef } from "../core/preact.js";
import { SeatChip } from "../ui/seat.js";
import { dice, hand, pile, trick } from "./cards.js";
import { grid } from "./grid.js";
import { MoveButton } from "./moves.js";
import { routesOf, usePicking } from "./picking.js";
import { Piece, pieceOf, Sides } from "./pieces.js";
import {
  asText,
  describe,
  differ,
  figureOf,
  isAsked,
  labelOf,
  Place,
  Team,
  textOf,
} from "./places.js";
import { addStyles, Change } from "./recent.js";
import { track } from "./track.js";

addStyles("parts.css", "boards.css");

/** @param {Props} game @param {string} name @param {unknown} value */
const inText = (game, name, value) =>
  (value === null ? undefined : textOf(game, "view", `${name}.value`, { value })) ??
  (typeof value === "string" ? value : figureOf(value));

/** @param {Drawing} drawing */
function Text({ game, item: { part, name, value } }) {
  if (value === null || value === "") return null;
  if (!part.monospace) return html`<p class="ts-line">${inText(game, name, value)}</p>`;
  const lines = [value].flat().join("\n").trimEnd().split("\n");
  const letters = String(Math.max(1, ...lines.map((line) => line.length)));
  return html`<pre class="ts-picture" role="group" aria-label=${labelOf(game, name)} tabindex="0"
    data-choice=${game.legal.length > 0 || undefined} style=${{ "--letters": letters, "--lines": String(lines.length) }}>${asText(lines.join("\n"))}</pre>`;
}

/** @type {Record<string, {Draw: Function, places: (item: Item) => {at: unknown, answers: any}[]}>} */
const KINDS = { grid, track, hand, trick, pile, dice, text: { Draw: Text, places: () => [] } };

/** The fields that a layout draws or hides, those that its parts refer to included.
 * @param {Layout} layout */
export const fieldsOf = (layout) =>
  Object.entries(layout).flatMap(([name, { bar, tray, marked, used }]) =>
    [name, bar, tray, marked, used].filter(Boolean),
  );

/** @param {Layout} layout @param {any} holder @param {any} heldBefore @returns {Item[]} */
const itemsOf = (layout, holder, heldBefore) =>
  Object.keys({ ...holder, ...layout })
    .filter((name) => Object.hasOwn(layout, name))
    .map((name) => {
      const [part, value] = [layout[name], holder?.[name] ?? null];
      const before = heldBefore ? (heldBefore[name] ?? null) : undefined;
      return { id: name, name, part, value, before, holder: holder ?? {}, heldBefore };
    });

/** What a per-seat field puts in one player's area. @param {Item} whole @param {number} owner */
function itemsIn({ name, part: area, value, before, holder, heldBefore }, owner) {
  const ofOwner = (/** @type {any} */ all) =>
    all &&
    Object.fromEntries(
      Object.entries(all).map(([field, one]) => [field, Array.isArray(one) ? one[owner] : one]),
    );
  const items = area.each
    ? itemsOf({ [name]: area.each }, ofOwner(holder), ofOwner(heldBefore))
    : itemsOf(area.fields ?? {}, value?.[owner], before?.[owner]);
  return items.map((item) => ({ ...item, id: `${name}.${owner}.${item.name}`, area, owner }));
}

/**
 * Reads a board's parts, and follows the player's clicks on them.
 * @param {Props} game @param {Layout} layout
 */
export function useParts(game, layout = game.layout ?? {}) {
  const items = itemsOf(layout, game.state, game.before);
  const areas = items.filter(({ part }) => part.part === "per_seat");
  const seats = [...game.names.keys()];
  const owned = areas.flatMap((area) => seats.flatMap((seat) => itemsIn(area, seat)));
  const places = [...items, ...owned].flatMap((item) => {
    const found = areas.includes(item)
      ? seats.map((at) => ({ at, answers: { seat: [at] } }))
      : (KINDS[item.part.part]?.places(item) ?? []);
    return found.map(({ at, answers }) => ({ id: `${item.id}/${at}`, item, answers }));
  });
  const routes = routesOf(game.legal, places, game.seat);
  return {
    game,
    items,
    areas,
    owned,
    picking: usePicking(game, routes),
    /** The legal moves that no part stands for. */
    others: routes.filter(({ steps }) => !steps.length).map(({ move }) => move),
  };
}

/** @typedef {ReturnType<typeof useParts>} Parts */

/** @param {Item} item */
export const isBoard = ({ part }) => part.part === "grid" || part.style === "points";

/** @param {{parts: Parts, item: Item}} props */
function Drawn({ parts: { game, picking, items }, item }) {
  const { part } = item;
  const Draw = KINDS[part.part]?.Draw;
  if (!Draw) return null;
  const drawing = { game, item, picking };
  const seated =
    part.sides || !part.pieces || Object.values(part.pieces).some((one) => one.seat !== null);
  const titled =
    part.part !== "text" && (item !== items.find(isBoard) || items.filter(isBoard).length > 1);
  return html`<div class="ts-part" data-part=${part.part} data-choice=${isAsked(drawing)}>
    ${titled && html`<span class="ts-caption">${labelOf(game, item.name)}</span>`}
    ${seated && item === items.find(isBoard) && html`<${Sides} game=${game} part=${part} />`}
    <${Draw} ...${drawing} />
  </div>`;
}

/** One field of the view, as its part. @param {{parts: Parts, field: string}} props */
export function Part({ parts, field }) {
  const item = parts.items.find(({ name }) => name === field);
  if (!item) throw new Error(`the layout has no field ${field}`);
  if (parts.areas.includes(item)) return html`<${Areas} parts=${parts} areas=${[item]} />`;
  return html`<${Drawn} parts=${parts} item=${item} />`;
}

/** A seat's item of a per-seat field that is no part. @param {{game: Props, area: Item, seat: number}} props */
function Figure({ game, area: { name, value, before }, seat }) {
  const [now, then] = [value?.[seat] ?? null, before?.[seat]];
  return html`<div class="ts-figure">
    <span class="ts-caption">${labelOf(game, name)}</span>
    <b>${inText(game, name, now)}</b>
    ${typeof now === "number" && typeof then === "number" && html`<${Change} by=${now - then} />`}
  </div>`;
}

/** Whether a per-seat field's items are objects, whose other fields the caller draws. @param {Item} area */
export const holdsObjects = ({ part, value }) =>
  !part.each && (value ?? []).some((/** @type {any} */ one) => one?.constructor === Object);

/**
 * Each player's area. `more` gives whatever else belongs in a seat's.
 * @param {{parts: Parts, areas?: Item[], seats?: number[], more?: (seat: number) => unknown}} props
 */
export function Areas({ parts, areas = parts.areas, seats = [...parts.game.names.keys()], more }) {
  const { game, picking } = parts;
  const figures = areas.filter((area) => !area.part.each && !holdsObjects(area));
  return html`<div class="ts-areas">
    ${seats.map((seat) => {
      const name = game.names[seat];
      const chip = html`<${SeatChip} seat=${seat} name=${name} /><${Team} game=${game} seat=${seat} />`;
      const asked = areas.find((area) => picking.offer(`${area.id}/${seat}`));
      const own = parts.owned.filter(
        (item) => item.owner === seat && areas.some(({ part }) => part === item.area),
      );
      return html`<div class="ts-area" role="group" aria-label=${name} data-to-move=${game.toMove.includes(seat)}>
        <div class="ts-whose" data-choice=${asked && true}>
          ${asked ? html`<${Place} game=${game} item=${asked} picking=${picking} at=${seat} words=${[name]}>${chip}<//>` : chip}
        </div>
        ${figures.map((area) => html`<${Figure} game=${game} area=${area} seat=${seat} />`)}
        ${own.map((item) => html`<${Drawn} key=${item.id} parts=${parts} item=${item} />`)}
        ${more?.(seat)}
      </div>`;
    })}
  </div>`;
}

/** The piece that sets a move apart from others like it, as in a promotion.
 * @param {Parts} parts @param {Move} move */
function pieceIn({ game, items, picking }, move) {
  const field = Object.keys(move).find((name) =>
    picking.ready.some((one) => differ(one[name], move[name])),
  );
  const value = move[field ?? ""];
  const part = items.find((item) => item.part.pieces?.[value])?.part;
  return part && pieceOf(game, part, { kind: value, seat: game.seat });
}

/** While a move is half made: the ways to finish it that no click tells apart, and the way back.
 * @param {{parts: Parts}} props */
export function Question({ parts }) {
  const { game, picking } = parts;
  const { chosen, ready, next } = picking;
  const root = useRef(/** @type {HTMLElement | null} */ (null));
  const focus = (/** @type {Element | null | undefined} */ on) =>
    /** @type {HTMLElement | null} */ (on)?.focus({ preventScroll: true });
  const onlyButtons = ready.length > 0 && !next.length;
  useLayoutEffect(() => {
    if (onlyButtons) focus(root.current?.querySelector("[data-move]"));
  }, [onlyButtons]);
  if (!chosen.length) return null;

  function cancel() {
    focus(document.querySelector(`[data-place="${CSS.escape(chosen[0])}"]`));
    picking.cancel();
  }

  return html`<div class="ts-question" data-choice ref=${root}
    onKeyDown=${(/** @type {KeyboardEvent} */ { key }) => key === "Escape" && cancel()}>
    ${!ready.length && html`<span role="status">${t("part.go_on")}</span>`}
    ${ready.map((move) => {
      const piece = pieceIn(parts, move);
      const words = describe(game, move);
      return html`<${MoveButton} game=${{ ...game, act: picking.send }} move=${move} class="legal"
        ...${piece && { "aria-label": `${piece.name}, ${words}`, title: words }}>
        ${piece ? html`<${Piece} ...${piece} />` : words}
      <//>`;
    })}
    <button type="button" onClick=${cancel}>${t("part.cancel")}</button>
  </div>`;
}

/** Makes the component for a part that stands by itself, and takes its arguments as properties.
 * @param {string} part */
const alone =
  (part) =>
  (/** @type {{game: Props, field: string} & Record<string, any>} */ { game, field, ...given }) => {
    const parts = useParts(game, { [field]: { ...game.layout?.[field], ...given, part } });
    return html`<${Part} parts=${parts} field=${field} /><${Question} parts=${parts} />`;
  };

export const Grid = alone("grid");
export const Track = alone("track");
export const Hand = alone("hand");
export const Trick = alone("trick");
export const Pile = alone("pile");
export const Dice = alone("dice");
export const PerSeat = alone("per_seat");
