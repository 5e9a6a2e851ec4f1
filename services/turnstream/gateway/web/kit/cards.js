/** The parts that lie beside a board: a hand, a trick, a pile and dice. */

/** @import { Drawing, Item } from "./places.js" */

import { t } from "../core/language.js";
import { html } from "../core/preact.js";
import { valueInWords } from "../core/template.js";
import { SeatChip } from "../ui/seat.js";
import { Card, cardOf, Die } from "./faces.js";
import { bounded, describe, differ, isAsked, Place, Places } from "./places.js";
import { Change } from "./recent.js";

/** The most backs that are drawn for a hand that is only counted. */
const FAN = 3;

/** @param {any} value @returns {unknown[]} */
const cardsOf = (value) =>
  Array.from({ length: bounded(value?.length ?? value ?? 0) }, (_, n) => value[n] ?? null);

/** Whether each of the cards is new. @param {unknown[]} cards @param {unknown[]} before */
function arrivals(cards, before) {
  const left = before.map((card) => JSON.stringify(card));
  return cards.map((card) => {
    const place = left.indexOf(JSON.stringify(card));
    if (place >= 0) left.splice(place, 1);
    return place < 0;
  });
}

/** @param {{count: number, before?: number}} props */
const Count = ({ count, before = count }) =>
  html`<span class="ts-tally"><b>${count}</b><${Change} by=${count - before} /></span>`;

/** @param {Drawing} drawing */
function Hand(drawing) {
  const { game, item } = drawing;
  const cards = cardsOf(item.value);
  const before = item.before === undefined ? cards : cardsOf(item.before);
  if (!cards.length) return html`<p class="ts-no-cards">${t("part.cards", { n: 0 })}</p>`;
  if (cards.every((card) => card === null) && !isAsked(drawing) && !item.part.index) {
    return html`<div class="ts-fan" role="img" aria-label=${t("part.cards", { n: cards.length })}>
      ${cards.slice(0, FAN).map(() => html`<${Card} game=${game} card=${null} />`)}
      <${Count} count=${cards.length} before=${before.length} />
    </div>`;
  }
  const fresh = arrivals(cards, before);
  return html`<${Places} ...${drawing} class="ts-hand" data-asked=${isAsked(drawing)}>
    ${cards.map(
      (
        card,
        at,
      ) => html`<${Place} ...${drawing} at=${at} words=${[cardOf(game, card).name]} changed=${fresh[at]}>
        <${Card} game=${game} card=${card} recent=${fresh[at]} />
      <//>`,
    )}
  <//>`;
}

/** @param {Item["part"]} part @param {any} value @param {any} holder @param {number} seats
 * @returns {{seat: number, card: unknown}[]} */
const playsOf = ({ leader }, value, holder, seats) =>
  cardsOf(value).map((/** @type {any} */ one, n) =>
    one?.card === undefined ? { seat: ((holder?.[leader] ?? 0) + n) % seats, card: one } : one,
  );

/** @param {Drawing} drawing */
function Trick({ game, item: { part, value, before, holder, heldBefore } }) {
  const seats = game.names.length;
  const plays = playsOf(part, value, holder, seats);
  const fresh = arrivals(
    plays,
    before === undefined ? plays : playsOf(part, before, heldBefore, seats),
  );
  const first = plays[0]?.seat ?? holder[part.leader] ?? 0;
  const waiting = game.names
    .map((_, n) => ({ seat: (first + n) % seats, card: null }))
    .filter(({ seat }) => !plays.some((play) => play.seat === seat));
  return html`<ol class="ts-trick">
    ${[...plays, ...waiting].map(
      ({ seat, card }, n) => html`<li>
        ${card === null ? html`<span class="ts-face ts-gap" />` : html`<${Card} game=${game} card=${card} recent=${fresh[n]} />`}
        <${SeatChip} seat=${seat} name=${game.names[seat]} />
      </li>`,
    )}
  </ol>`;
}

/** Says what a click on a whole part does, since its look does not.
 * @param {Drawing & {at: unknown}} props */
function Action({ game, item, picking, at }) {
  const move = item.part.move && picking.offer(`${item.id}/${at}`)?.move;
  return move ? html`<span class="ts-action">${describe(game, move)}</span>` : null;
}

/** @param {any} value */
const pileOf = (value) => (typeof value === "number" ? value : [value ?? []].flat().length);

/** @param {Drawing} drawing */
function Pile(drawing) {
  const { game, item } = drawing;
  const { value, before } = item;
  const count = pileOf(value);
  const top = typeof value === "number" ? null : [value].flat().at(-1);
  const changed = before !== undefined && differ(before, value);
  const counted = typeof value === "number" || Array.isArray(value);
  const words = [
    count > 0 && top !== null && cardOf(game, top).name,
    t("part.cards", { n: count }),
  ];
  return html`<${Places} ...${drawing} class="ts-pile" data-deep=${count > 1}>
    <${Place} ...${drawing} at="top" words=${words} changed=${changed}>
      ${count ? html`<${Card} game=${game} card=${top} recent=${changed && top !== null} />` : html`<span class="ts-face ts-gap" />`}
      ${counted && html`<${Count} count=${count} before=${changed ? pileOf(before) : count} />`}
      <${Action} ...${drawing} at="top" />
    <//>
  <//>`;
}

/** Dice that can be rolled are there to click even before the first roll.
 * @param {Item} item @returns {unknown[]} */
function diceOf({ part, value }) {
  const dice = [value ?? null].flat();
  return bounded(dice.length) || !part.move ? dice : [null];
}

/** @param {Drawing} drawing */
function Dice(drawing) {
  const { item } = drawing;
  const used = item.holder[item.part.used] ?? [];
  const before = [item.before].flat();
  return html`<${Places} ...${drawing} class="ts-dice">
    ${diceOf(item).map((value, at) => {
      const changed = item.before !== undefined && differ(before[at], value);
      const spent = used.includes(at);
      const words = [
        value === null ? t("part.unrolled") : valueInWords(value),
        spent && t("part.used"),
      ];
      return html`<${Place} ...${drawing} at=${at} words=${words} changed=${changed} data-used=${spent}>
        <${Die} value=${value} recent=${changed} />
        ${at === 0 && !item.part.index && !item.part.value && html`<${Action} ...${drawing} at=${at} />`}
      <//>`;
    })}
  <//>`;
}

export const hand = {
  Draw: Hand,
  places: (/** @type {Item} */ { value }) =>
    cardsOf(value).map((card, at) => ({ at, answers: { card: [card], index: [at] } })),
};

export const trick = { Draw: Trick, places: () => [] };

export const pile = {
  Draw: Pile,
  places: (/** @type {Item} */ { name }) => [{ at: "top", answers: { move: [name] } }],
};

export const dice = {
  Draw: Dice,
  places: (/** @type {Item} */ item) =>
    diceOf(item).map((value, at) => {
      const spent = item.holder[item.part.used]?.includes(at);
      return { at, answers: { value: spent ? [] : [value], index: [at], move: [item.name] } };
    }),
};
