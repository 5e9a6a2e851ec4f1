import { t } from "../core/language.js";
import { html } from "../core/preact.js";

/** The seats' shapes as SVG paths in a box of 20 by 20: circle, square, triangle, diamond, star and
 * hexagon. */
const SHAPES = [
  "M10 1.5a8.5 8.5 0 1 0 0 17 8.5 8.5 0 0 0 0-17z",
  "M4 2.5h12l1.5 1.5v12l-1.5 1.5H4L2.5 16V4z",
  "M10 1.5 19.5 18H.5z",
  "M10 .5 19.5 10 10 19.5.5 10z",
  "m10 .5 3 6 6.7 1-4.8 4.7 1.1 6.6-6-3.1-6 3.1 1.1-6.6L.3 7.5 7 6.5z",
  "M5.3 1.8h9.4L19.5 10l-4.8 8.2H5.3L.5 10z",
];

/** @param {number} seat */
export const seatColour = (seat) => `var(--seat-${seat % SHAPES.length})`;

/** @param {number} seat */
export const seatShape = (seat) => SHAPES[seat % SHAPES.length];

/** @param {{seat: number, name?: unknown}} props */
export function SeatChip({ seat, name }) {
  const label = name
    ? { "aria-hidden": "true" }
    : { role: "img", "aria-label": t("seat.numbered", { n: seat + 1 }) };
  return html`<span class="ts-seat">
    <svg viewBox="0 0 20 20" ...${label}>
      <path d=${seatShape(seat)} style=${{ fill: seatColour(seat) }} />
    </svg>
    ${name && html`<bdi>${name}</bdi>`}
  </span>`;
}
