/** The faces of cards and dice. */

/** @import { Props } from "./places.js" */

import { t } from "../core/language.js";
import { html } from "../core/preact.js";
import { valueInWords } from "../core/template.js";
import { asText, textOf } from "./places.js";

/** The four suits, in a box of 20 by 20. @type {Record<string, string>} */
const SUITS = {
  spades: "M10 1C7 5 2 8 2 12a4 4 0 0 0 7 2.6Q9 17 7 19h6q-2-2-2-4.4A4 4 0 0 0 18 12c0-4-5-7-8-11z",
  hearts:
    "M10 18.5C7 14 1.5 11 1.5 6.5A4.4 4.4 0 0 1 10 5a4.4 4.4 0 0 1 8.5 1.5c0 4.5-5.5 7.5-8.5 12z",
  diamonds: "M10 1q3 5 7 9-4 4-7 9-3-5-7-9 4-4 7-9z",
  clubs:
    "M7.3 8.5a4.1 4.1 0 1 1 5.4 0 4.1 4.1 0 1 1-1.8 5.4Q11 17 13 19H7q2-2 2.1-5.1a4.1 4.1 0 1 1-1.8-5.4z",
};
/** @type {Record<string, string>} */
const RANKS = { 1: "A", 11: "J", 12: "Q", 13: "K", 14: "A", T: "10" };
const SHORT = /^(?<rank>10|[2-9TJQKA])(?<suit>[SHDC])$/;

/** @param {unknown} suit */
const usualSuit = (suit) =>
  Object.keys(SUITS).find((name) => [name, name[0]].includes(String(suit).toLowerCase()));

/** What a card shows and is called. @param {Pick<Props, "t">} game @param {any} card */
export function cardOf(game, card) {
  if (card === null || card === undefined) return { name: t("card.hidden"), hidden: true };
  const own =
    typeof card === "object" ? textOf(game, "card", card.kind, card) : textOf(game, "card", card);
  const { suit, rank } = (typeof card === "string" ? SHORT.exec(card)?.groups : card) ?? {};
  if (own || suit === undefined || suit === null || rank === undefined) {
    const name = own ?? valueInWords(card.kind ?? card);
    return { name, words: name, glyph: textOf(game, "glyph", card.kind ?? card) };
  }
  const glyph = textOf(game, "glyph", suit);
  const usual = glyph ? undefined : usualSuit(suit);
  const index = textOf(game, "rank", rank) ?? String((usual && RANKS[rank]) ?? rank);
  const suitName = textOf(game, "suit", suit) ?? (usual ? t(`suit.${usual}`) : valueInWords(suit));
  const rankName = usual && /^[AJQK]$/.test(index) ? t(`rank.${index}`) : index;
  const name = t(usual ? "card.of" : "card.in", { rank: rankName, suit: suitName });
  return {
    name,
    index,
    suit: usual ?? suit,
    path: usual && SUITS[usual],
    glyph,
    words: !usual && !glyph && suitName,
  };
}

/** A card, face down if it is null. @param {{game: Pick<Props, "t">, card: unknown, recent?: boolean}} props */
export function Card({ game, card, recent }) {
  const { name, hidden, index, suit, path, glyph, words } = cardOf(game, card);
  return html`<span class="ts-face" role="img" aria-label=${name} data-hidden=${hidden} data-suit=${suit}
    data-recent=${recent || undefined}>
    ${index && html`<b>${asText(index)}</b>`}
    ${path && html`<svg viewBox="0 0 20 20"><path d=${path} /></svg>`}
    ${glyph && html`<em>${asText(glyph)}</em>`}
    ${words && html`<span data-short=${words.length < 4}>${asText(words)}</span>`}
  </span>`;
}

/** Where each face has its pips, on a square of three by three. */
const PIPS = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

/** A die. It is blank for null, and shows any value but 1 to 6 as text.
 * @param {{value: any, recent?: boolean}} props */
export function Die({ value, recent }) {
  const pips = value === null ? [] : Number.isInteger(value) && value > 0 && PIPS[value];
  const word = valueInWords(value);
  return html`<svg class="ts-die" viewBox="0 0 100 100" role="img" aria-label=${word} data-recent=${recent || undefined}>
    ${
      pips
        ? pips.map(
            (n) => html`<circle cx=${26 + 24 * (n % 3)} cy=${26 + 24 * Math.floor(n / 3)} r="9" />`,
          )
        : html`<text x="50" y="50" font-size=${Math.min(56, 140 / word.length)}>${asText(word)}</text>`
    }
  </svg>`;
}
