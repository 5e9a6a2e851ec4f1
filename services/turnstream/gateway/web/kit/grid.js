/** Cells in rows and columns. */

/** @import { Drawing, Item } from "./places.js" */

import { t } from "../core/language.js";
import { html } from "../core/preact.js";
import { Piece, pieceOf } from "./pieces.js";
import { bounded, differ, Place, Places } from "./places.js";

const LETTERS = "abcdefghijklmnopqrstuvwxyz";

/** @param {number} length */
const upTo = (length) => [...Array(length).keys()];

/** @param {Item["part"]} part @param {any} value @returns {any[][]} */
function rowsOf({ columns }, value) {
  const all = [...(value ?? [])];
  if (!columns) return all.map((row) => [...row]);
  return upTo(Math.ceil(all.length / columns)).map((n) =>
    all.slice(n * columns, (n + 1) * columns),
  );
}

/** A column's letter. Boards of crossings leave out the I. @param {Item["part"]} part @param {number} column */
function letterOf({ style }, column) {
  const letters = style === "crossings" ? LETTERS.replace("i", "").toUpperCase() : LETTERS;
  return (
    (letters[Math.floor(column / letters.length) - 1] ?? "") + letters[column % letters.length]
  );
}

/** @param {Item} item */
function cellsOf({ part, value }) {
  const rows = rowsOf(part, value);
  const width = part.columns ?? Math.max(0, ...rows.map((row) => row.length));
  bounded(width * rows.length);
  const cells = rows.map((values, row) =>
    values.map((held, column) => {
      const [at, letter] = [row * width + column, letterOf(part, column)];
      const name = `${letter}${row + 1}`;
      const cell = [at, ...new Set([name.toLowerCase(), name.toUpperCase()])];
      return { at, row, column, name, held, answers: { cell, column: [column], row: [row] } };
    }),
  );
  return { cells, width };
}

/** The lines of a board of crossings, and its star points. @param {{width: number, height: number}} props */
function Lines({ width, height }) {
  const down = upTo(width).map((x) => `M${x} 0V${height - 1}`);
  const across = upTo(height).map((y) => `M0 ${y}H${width - 1}`);
  const [edge, middle] = [width > 11 ? 3 : 2, (width - 1) / 2];
  const lines = width === height && width > 8 && width % 2 ? [edge, middle, width - 1 - edge] : [];
  const stars = lines
    .flatMap((x) => lines.map((y) => [x, y]))
    .filter(([x, y]) => width > 13 || (x === middle) === (y === middle));
  return html`<svg class="ts-crossings" viewBox="-0.5 -0.5 ${width} ${height}" aria-hidden="true">
    <path d=${[...down, ...across].join("")} />
    ${stars.map(([x, y]) => html`<circle cx=${x} cy=${y} r="0.12" />`)}
  </svg>`;
}

/** @param {Drawing} drawing */
function Draw(drawing) {
  const { game, item, picking } = drawing;
  const { part } = item;
  const { cells, width } = cellsOf(item);
  const before = item.before === undefined ? undefined : rowsOf(part, item.before);
  const marked = [item.holder[part.marked] ?? []].flat();
  const turned = Boolean(part.turned?.includes(game.seat));
  const rows = (part.origin === "bottom") === turned ? cells : cells.toReversed();
  /** @type {<T>(row: T[]) => T[]} */
  const facing = (row) => (turned ? row.toReversed() : row);
  const line = !part.cell && !part.column !== !part.row && (part.column ? "column" : "row");
  const offered = (/** @type {{at: number}} */ { at }) => picking.next.includes(`${item.id}/${at}`);
  const free = cells.flat().filter(({ held }) => !pieceOf(game, part, held));
  // Where any free cell will do, a dot on each would only hide the board.
  const anywhere = !picking.chosen.length && (part.style === "crossings" || free.every(offered));
  const ghost = html`<span class="ts-ghost"><${Piece} ...${ownPiece(drawing)} /></span>`;

  /** @param {(typeof cells)[0][0]} cell */
  function drawCell({ at, row, column, name, held, answers }) {
    const piece = pieceOf(game, part, held);
    const changed = before && differ(before[row]?.[column], held);
    const alert = answers.cell.some((one) => marked.includes(one));
    const where = part.coordinates ? name : t("part.cell", { column: column + 1, row: row + 1 });
    const words = [where, piece?.name ?? t("part.empty"), alert && t("part.marked")];
    const lands =
      !piece && !line && !picking.chosen.length && picking.offer(`${item.id}/${at}`)?.move;
    return html`<div role="gridcell" key=${at} data-dark=${(row + column) % 2 === (part.origin === "bottom" ? 0 : 1)}>
      <${Place} ...${drawing} at=${at} words=${words} changed=${changed} data-marked=${alert || undefined}
        data-empty=${!piece}>
        <span class="ts-spot" data-recent=${changed || undefined}
          data-was-empty=${changed && !pieceOf(game, part, before[row]?.[column])}>
          ${piece ? html`<${Piece} ...${piece} />` : lands && ghost}
        </span>
      <//>
    </div>`;
  }

  return html`<div class="ts-grid" data-style=${part.style ?? "squares"} data-line=${line || undefined}
    data-anywhere=${anywhere} style=${{ "--columns": String(width), "--rows": String(cells.length) }}>
    ${
      part.coordinates &&
      html`<div class="ts-ranks" aria-hidden="true">${rows.map((row) => html`<span>${row[0]?.row + 1}</span>`)}</div>
        <div class="ts-files" aria-hidden="true">${facing(upTo(width)).map((n) => html`<span>${letterOf(part, n)}</span>`)}</div>`
    }
    ${part.style === "crossings" && html`<${Lines} width=${width} height=${cells.length} />`}
    <${Places} ...${drawing} role="grid" class="ts-cells" dir="ltr">
      ${rows.map((row) => html`<div role="row">${facing(row).map(drawCell)}</div>`)}
    <//>
  </div>`;
}

/** The piece that the viewer would put down. @param {Drawing} drawing */
function ownPiece({ game: { seat }, item: { part } }) {
  const own = Object.values(part.pieces ?? {}).filter((piece) => piece.seat === seat);
  return { seat, side: part.sides?.[seat ?? -1], shape: own.length === 1 ? own[0].shape : "disc" };
}

export const grid = { Draw, places: (/** @type {Item} */ item) => cellsOf(item).cells.flat() };
