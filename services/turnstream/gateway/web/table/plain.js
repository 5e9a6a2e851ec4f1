/** The board that any game gets, made from `view` and `legal` alone. */

/** @import { Game } from "../core/games.js" */
/** @import { Move } from "../core/types.js" */

import { t } from "../core/language.js";
import { html, useState } from "../core/preact.js";
import { inWords, valueInWords } from "../core/template.js";
import { SeatChip } from "../ui/seat.js";
import { Stepper } from "../ui/stepper.js";

/** More moves than this that differ in one number become a stepper. */
const FEW = 5;

/** @typedef {{game: Game, names: string[], act: (move: Move) => void, hint: Move | null}} Shared */

/** @param {unknown} value */
const isSimple = (value) => value === null || typeof value !== "object";

/** @param {unknown} one @param {unknown} other */
const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

/** @param {{value: any, names: string[]}} props */
function Value({ value, names }) {
  if (isSimple(value)) return valueInWords(value);
  if (!Array.isArray(value))
    return html`<${Fields} fields=${Object.entries(value)} names=${names} />`;
  if (!value.length) return valueInWords(null);
  return html`<ul class="ts-plain-list">
    ${value.map((item) => html`<li><${Value} value=${item} names=${names} /></li>`)}
  </ul>`;
}

/** @param {{fields: [string, any][], names: string[]}} props */
function Fields({ fields, names }) {
  const rows = fields.map(([name, value]) => {
    const isSeat = /(^|_)(seat|turn)$/.test(name) && Number.isInteger(value) && names[value];
    return html`<div data-wide=${!isSimple(value)}>
      <dt>${inWords(name)}</dt>
      <dd>
        ${isSeat ? html`<${SeatChip} seat=${value} name=${names[value]} />` : html`<${Value} value=${value} names=${names} />`}
      </dd>
    </div>`;
  });
  return html`<dl>${rows}</dl>`;
}

/** Moves that differ only in the number that varies most, as groups. @param {Move[]} legal */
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
function MoveButton({ game, names, act, hint, field, alike }) {
  const [amount, setAmount] = useState(/** @type {number | null} */ (null));
  const hinted = alike.find((move) => same(move, hint));
  const move = alike.find((one) => one[field] === amount) ?? hinted ?? alike[0];
  const amounts = alike.map((one) => one[field]).sort((one, other) => one - other);
  return html`<li>
    <button data-move class="legal ${move === hinted ? "hinted" : ""}" onClick=${() => act(move)}>
      ${game.describe(move, names)}
    </button>
    ${
      alike.length > 1 &&
      html`<${Stepper} values=${amounts} value=${move[field]} onChange=${setAmount} label=${inWords(field)} />`
    }
  </li>`;
}

/** @param {Shared & {state: any, legal: Move[]}} props */
export function PlainBoard({ state, legal, ...shared }) {
  const { names } = shared;
  const isRecord = !isSimple(state) && !Array.isArray(state);
  const fields = Object.entries(isRecord ? state : { [t("board.label")]: state });
  // A list as long as the table is taken to be by seat, unless it lists the seats themselves.
  const bySeat = fields.filter(
    ([name, value]) =>
      Array.isArray(value) && value.length === names.length && !/order|seats/.test(name),
  );
  const common = fields.filter((field) => !bySeat.includes(field));
  const ofSeat = (/** @type {number} */ seat) =>
    bySeat.flatMap(([name, values]) => {
      const own = values[seat];
      return isSimple(own) || Array.isArray(own) ? [[name, own]] : Object.entries(own);
    });

  return html`<div class="ts-plain">
    ${
      legal.length > 0 &&
      html`<section class="ts-card ts-plain-moves">
        <h2>${t("plain.moves")}</h2>
        <ul>${grouped(legal).map((group) => html`<${MoveButton} ...${group} ...${shared} />`)}</ul>
      </section>`
    }
    ${
      bySeat.length > 0 &&
      html`<div class="ts-plain-seats">
        ${names.map(
          (name, seat) => html`<section class="ts-card">
            <h2><${SeatChip} seat=${seat} name=${name} /></h2>
            <${Fields} fields=${ofSeat(seat)} names=${names} />
          </section>`,
        )}
      </div>`
    }
    ${
      common.length > 0 &&
      html`<section class="ts-card">
        <h2>${t("plain.table")}</h2>
        <${Fields} fields=${common} names=${names} />
      </section>`
    }
  </div>`;
}
