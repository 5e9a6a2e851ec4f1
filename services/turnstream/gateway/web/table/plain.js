/** The board that any game gets, made from `view` and `legal` alone. */

/** @import { Game } from "../core/games.js" */
/** @import { Move } from "../core/types.js" */

import { t } from "../core/language.js";
import { html, useState } from "../core/preact.js";
import { fill, valueInWords } from "../core/template.js";
import { findMove, MoveButton, matches } from "../kit/moves.js";
import { SeatChip } from "../ui/seat.js";
import { Stepper } from "../ui/stepper.js";

/** When more than this many moves differ in only one number, they are shown as one stepper. */
const FEW = 5;

/** A view does not say which of its numbers are seats, so this guesses from a field's name. */
const NAMES_A_SEAT = /(^|_)(seats?|player|owner|order)$/;

/** @typedef {{game: Game, names: string[]}} Reading */
/** @typedef {Reading & {act: (move: Move) => void, hint: Move | null}} Shared */

/** @param {unknown} value */
const isSimple = (value) => value === null || typeof value !== "object";

/** @param {unknown} value */
const isRecord = (value) => !isSimple(value) && !Array.isArray(value);

/** @param {Reading & {name: string, value: any}} props */
function Value({ name, value, ...reading }) {
  const { game, names } = reading;
  const template = game.texts[`view.${name}.value`];
  if (template && value !== null) return fill(template, { value }, game.texts, names);
  if (NAMES_A_SEAT.test(name) && Number.isInteger(value) && names[value]) {
    return html`<${SeatChip} seat=${value} name=${names[value]} />`;
  }
  if (isSimple(value)) return valueInWords(value);
  if (isRecord(value)) return html`<${Fields} fields=${Object.entries(value)} ...${reading} />`;
  if (!value.length) return valueInWords(null);
  if (!NAMES_A_SEAT.test(name) && value.every(Number.isFinite)) return valueInWords(value);
  if (value.every(isRecord)) return html`<${Records} records=${value} ...${reading} />`;
  return html`<ul class="ts-plain-list">
    ${value.map((/** @type {unknown} */ item) => html`<li><${Value} name=${name} value=${item} ...${reading} /></li>`)}
  </ul>`;
}

/** @param {Reading & {records: Record<string, unknown>[]}} props */
function Records({ records, ...reading }) {
  const columns = [...new Set(records.flatMap(Object.keys))];
  return html`<div class="ts-wide" tabindex="0">
    <table>
      <thead>
        <tr>${columns.map((name) => html`<th scope="col">${reading.game.label("view", name)}</th>`)}</tr>
      </thead>
      <tbody>
        ${records.map(
          (record) => html`<tr>
            ${columns.map((name) => html`<td><${Value} name=${name} value=${record[name] ?? null} ...${reading} /></td>`)}
          </tr>`,
        )}
      </tbody>
    </table>
  </div>`;
}

/** @param {Reading & {fields: [string, unknown][]}} props */
const Fields = ({ fields, ...reading }) =>
  html`<dl>
    ${fields.map(
      ([name, value]) => html`<div>
        <dt>${reading.game.label("view", name)}</dt>
        <dd><${Value} name=${name} value=${value} ...${reading} /></dd>
      </div>`,
    )}
  </dl>`;

/** Guesses whether a list has one item per seat. It does if it has that length, unless its items,
 * its name or a text of the game's give it another meaning.
 * @param {string} name @param {unknown} value @param {Reading} reading */
const isBySeat = (name, value, { game, names }) =>
  Array.isArray(value) &&
  value.length === names.length &&
  value.every((item) => item?.seat === undefined) &&
  !NAMES_A_SEAT.test(name) &&
  !game.texts[`view.${name}.value`];

/** Groups the moves of each type that differ only in the numeric field with the most values.
 * @param {Move[]} legal */
function grouped(legal) {
  return [...new Set(legal.map((move) => move.type))].flatMap((type) => {
    const moves = legal.filter((move) => move.type === type);
    const spread = (/** @type {string} */ name) => new Set(moves.map((move) => move[name])).size;
    const [field] = Object.keys(moves[0])
      .filter((name) => moves.every((move) => typeof move[name] === "number"))
      .filter((name) => spread(name) > FEW)
      .sort((one, other) => spread(other) - spread(one));
    /** @type {Map<string, Move[]>} */
    const groups = new Map();
    for (const move of moves) {
      const key = JSON.stringify({ ...move, [field]: null });
      groups.set(key, [...(groups.get(key) ?? []), move]);
    }
    return [...groups].map(([key, alike]) => ({ key, field, alike }));
  });
}

/** @param {Shared & {field: string, alike: Move[]}} props */
function MoveChoice({ game, names, act, hint, field, alike }) {
  const [amount, setAmount] = useState(/** @type {number | null} */ (null));
  const hinted = alike.find((move) => matches(hint, move));
  const move = findMove(alike, { [field]: amount }) ?? hinted ?? alike[0];
  const amounts = alike.map((one) => one[field]).sort((one, other) => one - other);
  return html`<li>
    <${MoveButton} game=${{ act, hint }} move=${move} class="legal">${game.describe(move, names)}<//>
    ${
      alike.length > 1 &&
      html`<${Stepper} values=${amounts} value=${move[field]} onChange=${setAmount} label=${game.label("view", field)} />`
    }
  </li>`;
}

/** @param {Shared & {state: any, legal: Move[]}} props */
export function PlainBoard({ state, legal, ...shared }) {
  const { game, names } = shared;
  const fields = Object.entries(isRecord(state) ? state : { [t("board.label")]: state });
  const bySeat = fields.filter(([name, value]) => isBySeat(name, value, shared));
  const common = fields.filter((field) => !bySeat.includes(field));
  const ofSeat = (/** @type {number} */ seat) =>
    bySeat.flatMap(([name, values]) => {
      const own = values[seat];
      return isRecord(own) ? Object.entries(own) : [[name, own]];
    });

  return html`<div class="ts-plain">
    ${
      legal.length > 0 &&
      html`<section class="ts-card ts-plain-moves" data-choice>
        <h2>${t("plain.moves")}</h2>
        <ul>${grouped(legal).map((group) => html`<${MoveChoice} ...${group} ...${shared} />`)}</ul>
      </section>`
    }
    ${
      bySeat.length > 0 &&
      html`<div class="ts-plain-seats">
        ${names.map(
          (name, seat) => html`<section class="ts-card">
            <h2><${SeatChip} seat=${seat} name=${name} /></h2>
            <${Fields} fields=${ofSeat(seat)} game=${game} names=${names} />
          </section>`,
        )}
      </div>`
    }
    ${
      common.length > 0 &&
      html`<section class="ts-card">
        <h2>${t("plain.table")}</h2>
        <${Fields} fields=${common} game=${game} names=${names} />
      </section>`
    }
  </div>`;
}
