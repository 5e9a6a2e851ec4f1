/** @import { Review, Table } from "../core/types.js" */

import { get } from "../core/api.js";
import { useLoad } from "../core/hooks.js";
import { sidesAt } from "../core/kinds.js";
import { t, together } from "../core/language.js";
import { html } from "../core/preact.js";
import { seatNamesAt } from "../core/seats.js";
import { Chart } from "../ui/chart.js";
import { Loading } from "../ui/controls.js";

/** Reviews are cached by table, because each takes the server seconds and never changes.
 * @type {Map<string, Review>} */
const reviews = new Map();

/** @param {string} tableId */
async function reviewOf(tableId) {
  if (!reviews.has(tableId)) reviews.set(tableId, await get(`/tables/${tableId}/review`));
  return reviews.get(tableId);
}

/** Each seat's chance of winning, and the moves at which it turned.
 * @param {{table: Table, names: string[], cursor: number, onPick: (version: number) => void}} props */
export function Chances({ table, names, cursor, onPick }) {
  const { data, error } = useLoad(() => reviewOf(table.table_id), [table.table_id]);
  if (!data) return html`<${Loading} error=${error} text=${t("chances.thinking")} />`;
  if (table.seats === 1 && table.result?.standings[0].won === undefined)
    return html`<p class="ts-empty">${t("chances.none")}</p>`;
  // A side has one line, in the colour of its first seat.
  const sides = sidesAt(table);
  const points = data.points.map(({ version, chances }) => ({
    x: version,
    values: chances.map((chance) => chance * 100),
  }));
  const called = (/** @type {number[] | undefined} */ side) =>
    side && together(side.map((seat) => names[seat]));
  const turns = data.turns.toSorted((one, other) => one.version - other.version);
  return html`<section>
    <h3>${t("chances.title")}</h3>
    <${Chart} label=${t("chances.title")} points=${points} ticks=${[0, 25, 50, 75, 100]}
      names=${names.map((_, seat) => called(sides.find(([first]) => first === seat)))}
      format=${(/** @type {number} */ value) => `${Math.round(value)}%`}
      marks=${turns.map((turn) => turn.version)} cursor=${cursor} onPick=${onPick} />
    <ol class="ts-turns">
      ${turns.map(({ version, seat, swing }, place) => {
        const data = {
          name: seatNamesAt(table, version)[seat],
          points: Math.round(Math.abs(swing) * 100),
        };
        return html`<li>
          <button class="ts-bare" onClick=${() => onPick(version)}>
            <span class="ts-tag ts-lit">${place + 1}</span>${t(swing > 0 ? "chances.gain" : "chances.loss", data)}
          </button>
        </li>`;
      })}
    </ol>
    <small>${t("chances.help")}</small>
  </section>`;
}
