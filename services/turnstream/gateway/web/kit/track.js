/** Spaces one after another: a path, or the points of a backgammon board. */

/** @import { Drawing, Item } from "./places.js" */

import { t } from "../core/language.js";
import { html } from "../core/preact.js";
import { Piece, pieceOf } from "./pieces.js";
import { bounded, differ, labelOf, Place, Places } from "./places.js";

/** The most pieces of a stack that are drawn. The last then bears their number. */
const TALLEST = 5;

/** What lies on each space. @param {Item["part"]} part @param {any} value @returns {any[][]} */
function stacksOf({ length }, value) {
  if (!length) return [...(value ?? [])].map((held) => [held].flat());
  return Array.from({ length }, (_, space) => {
    if (!Array.isArray(value)) return value === space ? [true] : [];
    return value.flatMap((position, seat) => (position === space ? [{ seat }] : []));
  });
}

/** @param {Item} item */
function places({ part, value }) {
  bounded([value].flat(2).length);
  const ends = [part.bar, part.tray].filter(Boolean);
  return [...stacksOf(part, value).keys(), ...ends].map((at) => ({ at, answers: { space: [at] } }));
}

/** @typedef {NonNullable<ReturnType<typeof pieceOf>>[]} Pieces */

/** @param {{pieces: Pieces, most?: number}} props */
const Stack = ({ pieces, most = TALLEST }) =>
  html`<span class="ts-heap">
    ${pieces
      .slice(-most)
      .map(
        (piece, n) =>
          html`<${Piece} ...${piece} ...${n === most - 1 && pieces.length > most && { glyph: String(pieces.length) }} />`,
      )}
  </span>`;

/** @param {Pieces} pieces */
function counted(pieces) {
  const names = pieces.map((piece) => piece.name);
  const said = [...new Set(names)].map((name) => {
    const count = names.filter((one) => one === name).length;
    return count > 1 ? `${count} × ${name}` : name;
  });
  return said.join(", ") || t("part.empty");
}

/** @param {Drawing} drawing */
function Draw(drawing) {
  const { game, item } = drawing;
  const { part } = item;
  const stacks = stacksOf(part, item.value);
  const before = item.before === undefined ? undefined : stacksOf(part, item.before);
  const points = part.style === "points";
  const turned = Boolean(part.turned?.includes(game.seat));
  const half = Math.ceil(stacks.length / 2);
  const beforeBar = Math.floor(half / 2);
  const piecesOf = (/** @type {any[]} */ held) =>
    held.flatMap((one) => pieceOf(game, part, one) ?? []);

  /** @param {any[]} held @param {number} at */
  function drawSpace(held, at) {
    const pieces = piecesOf(held);
    const changed = before && differ(before[at], held);
    const n = points && turned ? stacks.length - 1 - at : at;
    const [top, number] = [n >= half, points ? n + 1 : n];
    const column = top ? n - half : half - 1 - n;
    const style = { gridArea: `${top ? 1 : 2} / ${column + (column < beforeBar ? 1 : 2)}` };
    return html`<${Place} ...${drawing} key=${at} at=${at} changed=${changed} class="ts-space"
      words=${[String(number), counted(pieces)]} data-dark=${n % 2 === 0} ...${points && { style, "data-top": top }}>
      <small data-recent=${changed || undefined}>${number}</small>
      <${Stack} pieces=${pieces} most=${points || new Set(pieces.map((one) => one.name)).size < 2 ? TALLEST : pieces.length} />
    <//>`;
  }

  /** The bar or the tray. @param {string | undefined} field @param {number} column */
  function drawEnd(field, column) {
    if (!field) return null;
    /** @type {number[]} */
    const counts = item.holder[field] ?? [];
    const changed = item.heldBefore && differ(item.heldBefore[field], counts);
    const bySeat = counts.map((count, seat) => piecesOf(Array(bounded(count)).fill({ seat })));
    const label = labelOf(game, field);
    return html`<${Place} ...${drawing} at=${field} changed=${changed} class="ts-end" title=${label}
      words=${[label, counted(bySeat.flat())]} style=${points ? { gridArea: `1 / ${column} / 3` } : {}}>
      ${!points && html`<small>${label}</small>`}
      ${(turned ? bySeat : bySeat.toReversed()).map((pieces) => html`<${Stack} pieces=${pieces} most=${points ? 3 : 1} />`)}
      ${changed && html`<i data-recent />`}
    <//>`;
  }

  return html`<${Places} ...${drawing} class="ts-track" data-style=${part.style ?? "spaces"} dir="ltr"
    style=${{ "--columns": String(half + (part.tray ? 2 : 1)) }}>
    ${drawEnd(part.bar, beforeBar + 1)}${stacks.map(drawSpace)}${drawEnd(part.tray, half + 2)}
  <//>`;
}

export const track = { Draw, places };
