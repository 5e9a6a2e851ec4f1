/** The artwork. It is all decoration: the words beside it carry the meaning. */

import { html } from "/static/kit.js";

const EMBLEMS = [
  // The companies' emblems are waves, a pole star, a mesa, a river's mouth and a fir.
  "M2 7q2.5-4 5 0t5 0 5 0 5 0v4q-2.5 4-5 0t-5 0-5 0-5 0zM2 15q2.5-4 5 0t5 0 5 0 5 0v4q-2.5 4-5 0t-5 0-5 0-5 0z",
  "M12 1l2.4 8.6L23 12l-8.6 2.4L12 23l-2.4-8.6L1 12l8.6-2.4z",
  "M1 21l3-5 1-10h6l1 10h2l1-6h4l1 7 3 4z",
  "M12 2l11 19H1zm0 8l-4.5 8h9z",
  "M12 1l6 8h-3l6 9h-7v5h-4v-5H3l6-9H6z",
];

const ICONS = {
  director: "M6 4h12l-1 9H7zM7 14.5h10V17h5v3H2v-3h5z",
  first: "M5 2h2.5v20H5zM8.5 3H21l-4 5 4 5H8.5z",
  treasury:
    "M2 3h20v17h-2v2h-3v-2H7v2H4v-2H2zm10 3.5a5 5 0 100 10 5 5 0 000-10zm0 3a2 2 0 110 4 2 2 0 010-4z",
  coast: "M12 0a12 12 0 100 24 12 12 0 000-24zM2.5 12L9 6.5v4h6v-4l6.5 5.5-6.5 5.5v-4H9v4z",
};

/** @param {{path: string, name: string}} props */
const Glyph = ({ path, name }) =>
  html`<svg class="rw-icon rw-icon-${name}" viewBox="0 0 24 24" aria-hidden="true">
    <path d=${path} fill-rule="evenodd" />
  </svg>`;

/** @param {{livery: number}} props */
export const Emblem = ({ livery }) => html`<${Glyph} path=${EMBLEMS[livery]} name="emblem" />`;

/** @param {{name: keyof typeof ICONS}} props */
export const Icon = ({ name }) => html`<${Glyph} path=${ICONS[name]} name=${name} />`;

/** @param {{count: number}} props */
export const Symbols = ({ count }) =>
  html`<span class="rw-symbols">
    ${Array.from({ length: count }, () => html`<${Icon} name="coast" />`)}
  </span>`;

export const Locomotive = () =>
  html`<svg class="rw-locomotive" viewBox="0 0 100 52" aria-hidden="true">
    <g opacity="0.28">
      <circle cx="68" cy="6" r="4" /><circle cx="59" cy="5" r="5" /><circle cx="48" cy="6" r="3.5" />
    </g>
    <path
      fill-rule="evenodd"
      d="M10 12h27v3h-3v9h9v-4q4-5 8 0v4h6v-3h5v3h9v-5l-4-5 2-3h11l2 3-4 5v5h3v-4h5v6q3 5 0 11l10 11H82v-8H13V15h-3zm8 6v8h11v-8z"
    />
    <g class="rw-wheels">
      <circle cx="25" cy="41" r="8" /><circle cx="44" cy="41" r="8" />
      <circle cx="64" cy="45" r="4" /><circle cx="75" cy="45" r="4" />
      <path d="M25 33v16M17 41h16M44 33v16M36 41h16M27 44h36" />
    </g>
    <path d="M2 50h96v1.5H2z" />
  </svg>`;

/** Draws a city's skyline. Its name decides the shapes, and a richer city has taller buildings.
 * @param {{name: string, income: number}} props */
export function Skyline({ name, income }) {
  let seed = [...name].reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0)) % 65521, 7);
  const below = (/** @type {number} */ bound) => {
    seed = (seed * 75 + 74) % 65537;
    return seed % bound;
  };
  const tallest = Math.min(8 + income / 22, 26);
  const row = (/** @type {number} */ lowest) => {
    let path = "M0 40";
    for (let x = 0; x < 100; ) {
      const width = 7 + below(7);
      const middle = 1 - Math.abs(x + width / 2 - 50) / 70;
      const roof = below(3) ? 0 : 3 + below(4);
      path += `V${40 - lowest - middle * below(Math.round(tallest))}`;
      path += `l${width / 2} ${-roof}l${width / 2} ${roof}`;
      x += width;
    }
    return `${path}V40z`;
  };
  return html`<svg class="rw-skyline" viewBox="0 0 100 40" preserveAspectRatio="xMidYMax slice" aria-hidden="true">
    <circle class="rw-sun" cx=${14 + below(72)} cy="17" r="7" />
    <path d=${row(11)} class="rw-distant" />
    <path d=${row(4)} />
  </svg>`;
}
