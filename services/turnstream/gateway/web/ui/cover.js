/** @import { Game } from "../core/games.js" */

import { html } from "../core/preact.js";
import { seatColour, seatShape } from "./seat.js";

/** A game's picture: its own, or a pattern made from its id. @param {{game?: Game}} props */
export function Cover({ game }) {
  const own = game?.asset("board/cover.svg");
  if (own) return html`<img class="ts-cover" src=${own} alt="" />`;
  const seed = [...(game?.info.id ?? "")].reduce((sum, letter) => sum + letter.charCodeAt(0), 0);
  const pieces = Array.from({ length: 18 }, (_, place) => {
    const seat = (seed + place * place + place * 2) % 6;
    const [x, y] = [22 + (place % 6) * 64, 18 + Math.floor(place / 6) * 54];
    return html`<path d=${seatShape(seat)} transform="translate(${x} ${y}) scale(1.8)"
      style=${{ fill: seatColour(seat) }} />`;
  });
  return html`<svg class="ts-cover" viewBox="0 0 400 180" preserveAspectRatio="xMidYMid slice"
    aria-hidden="true">${pieces}</svg>`;
}
