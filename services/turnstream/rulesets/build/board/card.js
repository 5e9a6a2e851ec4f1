/** A card's picture, name and text. */

import { html } from "/static/kit.js";
import { EMBLEMS, GOLD_BUILDINGS, HILLS, NORMAL_BUILDINGS, TERRAINS } from "./art.js";

/** @import { Drawing } from "./art.js" */
/** @import { Card, Translate } from "./types.js" */

/** @param {Translate} t @param {Card} card */
export const nameOf = (t, card) => t("show.card", { card: card.name });

/** @param {Translate} t @param {Card} card */
export const textOf = (t, card) => t(`does.${card.kind}`, card).trim();

/** @param {Translate} t @param {Card} card */
export const explain = (t, card) => `${nameOf(t, card)}. ${textOf(t, card)}`;

/** Hashes a word to a number, so that a card from a custom set always gets the same look.
 * @param {string} word */
const hash = (word) =>
  [...word].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 9973, 7);

/** @param {Drawing} drawing */
const layers = (drawing) =>
  drawing.map(([paint, d]) => html`<path class=${`paint-${paint}`} d=${d} />`);

/** @param {{drawing: Drawing}} props */
const Figure = ({ drawing }) =>
  html`<svg class="figure" viewBox="0 0 48 48" aria-hidden="true">${layers(drawing)}</svg>`;

/** @param {{name: string}} props */
export const Emblem = ({ name }) => html`<${Figure} drawing=${EMBLEMS[name]} />`;

/** @param {{card: Card}} props */
export function Building({ card }) {
  const known = card.points > 1 ? GOLD_BUILDINGS : NORMAL_BUILDINGS;
  const all = Object.values(known);
  const drawing = Object.hasOwn(known, card.name)
    ? known[card.name]
    : all[hash(card.name) % all.length];
  return html`<${Figure} drawing=${drawing} />`;
}

/** @param {{terrain: string}} props */
export function Scenery({ terrain }) {
  const known = Object.hasOwn(TERRAINS, terrain);
  return html`<svg
    class=${`scenery ${known ? terrain : "hills"}`}
    style=${{ "--hue": String((hash(terrain) * 47) % 360) }}
    viewBox="0 0 120 90"
    preserveAspectRatio="xMidYMid slice"
    aria-hidden="true"
  >${layers(known ? TERRAINS[terrain] : HILLS)}</svg>`;
}

/** @param {{card: Card}} props */
function Picture({ card }) {
  const scenery = card.terrain && html`<${Scenery} terrain=${card.terrain} />`;
  switch (card.kind) {
    case "land":
      return html`${scenery}
        <span class="plots">${Array.from({ length: card.room }, () => html`<i></i>`)}</span>`;
    case "building":
      return html`<${Building} card=${card} /><b class="worth">${card.points}</b>`;
    case "catastrophe":
      return html`${scenery}<${Emblem} name="bolt" />`;
    default:
      return html`<${Emblem} name=${card.effect ?? card.blocks ?? "draws"} />
        ${card.draws > 0 && html`<b class="worth">+${card.draws}</b>`}`;
  }
}

/** @param {{card: Card, t: Translate}} props */
export const CardFace = ({ card, t }) =>
  html`<span class=${`face kind-${card.kind} ${card.points > 1 ? "golden" : ""}`}>
    <span class="kind">${t(`kind.${card.kind}`)}</span>
    <span class="picture"><${Picture} card=${card} /></span>
    <span class="name">${nameOf(t, card)}</span>
    <span class="text">${textOf(t, card)}</span>
  </span>`;
