// Matches clicks to legal moves, and works out what a move would cost.
import { html } from "/static/kit.js";

/** @import { Card, Loss, Move, Table, View } from "./types.js" */

export const HAND_SIZE = 3;
export const MAX_LANDS = 3;
export const MAX_INVESTED = 3;

/** Whether a move has all these fields. @param {Move | null} move @param {Partial<Move>} part */
export const fits = (move, part) =>
  move !== null &&
  Object.entries(part).every(([field, value]) => move[/** @type {keyof Move} */ (field)] === value);

/** @param {Table} table @param {Partial<Move>} part */
export const offers = (table, part) => table.offered.filter((move) => fits(move, part));

/** @param {...(string | false | null | undefined)} names */
export const classes = (...names) => names.filter(Boolean).join(" ");

/**
 * A button that sends a move. One that shows only a picture is `unlabelled`.
 * @param {{table: Table, move: Move, class?: string, unlabelled?: boolean, children?: unknown}} props
 */
export function MoveButton({ table, move, class: look, unlabelled, children }) {
  const label = table.t(`move.${move.type}`, move);
  return html`<button
    type="button"
    data-move=${move.type}
    class=${classes(look, fits(table.hint, move) && "hinted")}
    aria-label=${unlabelled ? label : undefined}
    title=${unlabelled ? label : undefined}
    onClick=${() => table.act(move)}
  >${children ?? label}</button>`;
}

/**
 * Lists what players stand to lose, either to the attack that awaits their answers or to the
 * catastrophe that the viewer is considering.
 * @param {View} state @param {(name: string) => Card} card @param {Move[]} offered
 * @returns {Loss[]}
 */
export function lossesAhead(state, card, offered) {
  const { threat, players } = state;
  const name = threat?.card ?? offered.find((move) => move.type === "Unleash")?.card;
  if (name === undefined) return [];
  if (card(name).kind === "catastrophe") {
    return (threat?.waiting ?? [...players.keys()]).flatMap((seat) =>
      players[seat].lands.flatMap(({ card: ground, points }, land) =>
        card(ground).terrain === card(name).terrain ? [{ seat, land, slot: null, points }] : [],
      ),
    );
  }
  if (!threat || threat.land === null) return [];
  const { waiting, land, building } = threat;
  const { buildings, points } = players[waiting[0]].lands[land];
  if (building === null) return [{ seat: waiting[0], land, slot: null, points }];
  const slot = buildings.indexOf(building);
  return [{ seat: waiting[0], land, slot, points: card(building).points }];
}

/** @param {Table} table @param {number | null} seat */
export const pointsLost = (table, seat) =>
  table.losses.reduce((sum, loss) => sum + (loss.seat === seat ? loss.points : 0), 0);
