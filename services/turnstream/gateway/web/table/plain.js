/** The board that any game gets, made from its view, its legal moves and its layout. */

/** @import { Game } from "../core/games.js" */
/** @import { Move } from "../core/types.js" */
/** @import { Layout, Props } from "../kit/places.js" */

import { t } from "../core/language.js";
import { html, useEffect, useErrorBoundary, useState } from "../core/preact.js";
import { fill, valueInWords } from "../core/template.js";
import { Blanks } from "../kit/blanks.js";
import { classes, findMove, MoveButton, matches } from "../kit/moves.js";
import { Areas, fieldsOf, holdsObjects, isBoard, Part, Question, useParts } from "../kit/parts.js";
import { figureOf } from "../kit/places.js";
import { SeatChip } from "../ui/seat.js";
import { Stepper } from "../ui/stepper.js";

/** When more than this many moves differ in only one number, they are shown as one stepper. */
const FEW = 5;
/** A list of more buttons than this gets a filter. */
const MANY = 24;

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
  if (isSimple(value)) return figureOf(value);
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

/** @param {Shared & {moves: Move[], brief: boolean, children: unknown}} props `brief` leaves out the heading */
function Moves({ moves, brief, children, ...shared }) {
  const [wanted, setWanted] = useState("");
  useEffect(() => setWanted(""), [JSON.stringify(moves)]);
  const groups = grouped(moves);
  const filtered = groups.length > MANY;
  const said = (/** @type {Move} */ move) => shared.game.describe(move, shared.names).toLowerCase();
  const shown = groups.filter(
    ({ alike }) =>
      !filtered || alike.some((move) => said(move).includes(wanted.trim().toLowerCase())),
  );
  return html`<section class=${classes("ts-plain-moves", !brief && "ts-card")} data-choice>
    ${!brief && html`<h2>${t("plain.moves")}</h2>`}
    ${
      filtered &&
      html`<input type="search" value=${wanted} aria-label=${t("plain.filter")} placeholder=${t("plain.filter")}
        onInput=${(/** @type {any} */ event) => setWanted(event.target.value)} />`
    }
    ${shown.length > 0 && html`<ul>${shown.map((group) => html`<${MoveChoice} ...${group} ...${shared} />`)}</ul>`}
    ${children}
  </section>`;
}

/** @param {Record<string, any>} fields @param {Layout} layout */
function without(fields, layout) {
  const drawn = fieldsOf(layout);
  return Object.entries(fields).filter(([name]) => !drawn.includes(name));
}

/** @param {Props & {game: Game, layout: Layout}} props */
function Laid({ game, ...props }) {
  const { state, layout, names, act, hint } = props;
  const parts = useParts(props);
  const { items, areas, others, picking } = parts;
  const reading = { game, names };
  const fields = without(isRecord(state) ? state : { [t("board.label")]: state }, layout);
  // A game that marks its per-seat fields needs no guess, and alone any list of one would fit.
  const guesses = !areas.length && names.length > 1;
  const bySeat = fields.filter(([name, value]) => guesses && isBySeat(name, value, reading));
  const common = fields.filter((field) => !bySeat.includes(field));

  /** @param {number} seat */
  function ofSeat(seat) {
    const own = [
      ...areas
        .filter(holdsObjects)
        .flatMap(({ part, value }) => without(value[seat] ?? {}, part.fields ?? {})),
      ...bySeat.flatMap(([name, values]) =>
        isRecord(values[seat]) ? Object.entries(values[seat]) : [[name, values[seat]]],
      ),
    ];
    return own.length > 0 && html`<${Fields} fields=${own} ...${reading} />`;
  }

  const drawn = items.filter((item) => !areas.includes(item) && item.part.part !== "undrawn");
  const bare = !drawn.length && !areas.length;
  const everyone = areas.length || bySeat.length ? [...names.keys()] : [];
  // The other players sit across the table, unless there is a board, which comes first.
  const across = !bare && !items.some((item) => isBoard(item) || item.part.monospace);
  const near = everyone.filter(
    (seat) =>
      seat === props.seat &&
      parts.owned.some(({ part }) => part.part === "hand" && (part.card || part.index)),
  );
  const far = everyone.filter((seat) => !near.includes(seat));
  const areasOf = (/** @type {number[]} */ seats) =>
    seats.length > 0 && html`<${Areas} parts=${parts} seats=${seats} more=${ofSeat} />`;
  return html`<div class="ts-plain">
    ${across && areasOf(far)}
    ${
      drawn.length > 0 &&
      html`<div class="ts-parts">${drawn.map(({ name }) => html`<${Part} key=${name} parts=${parts} field=${name} />`)}</div>`
    }
    ${areasOf(near)}
    <${Question} parts=${parts} />
    ${
      (others.length > 0 || Boolean(props.blanks?.length)) &&
      !picking.chosen.length &&
      html`<${Moves} moves=${others} brief=${!bare} act=${act} hint=${hint} ...${reading}>
        <${Blanks} game=${props} />
      <//>`
    }
    ${!across && areasOf(far)}
    ${
      common.length > 0 &&
      html`<section class=${classes("ts-card", !bare && "ts-plain-rest")}>
        ${bare && html`<h2>${t("plain.table")}</h2>`}
        <${Fields} fields=${common} ...${reading} />
      </section>`
    }
  </div>`;
}

/** A view that does not fit its layout is shown without it. @param {Props & {game: Game}} props */
export function PlainBoard(props) {
  const [fault] = useErrorBoundary((error) => console.error("the board's parts failed", error));
  const layout = /** @type {Layout} */ (props.game.info.layout ?? {});
  if (!fault) return html`<${Laid} ...${props} layout=${layout} />`;
  const hidden = Object.entries(layout).filter(([, one]) => one.part === "undrawn");
  return html`<p class="ts-banner">${t("board.failed")}</p>
    <${Laid} ...${props} layout=${Object.fromEntries(hidden)} />`;
}
