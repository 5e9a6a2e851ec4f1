/** The artwork. A drawing is a list of layers: a paint from art.css, then path data. */

/** @typedef {[paint: string, path: string][]} Drawing */

/** @param {number} x @param {number} y @param {number} r */
const disc = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0z`;

/** @param {number[]} xs @param {number[]} ys */
const windows = (xs, ys, width = 3, height = 4) =>
  ys.flatMap((y) => xs.map((x) => `M${x} ${y}h${width}v${height}h${-width}z`)).join("");

/** Each building stands on the lower edge of a box of 48 by 48. @type {Record<string, Drawing>} */
export const NORMAL_BUILDINGS = {
  "Holiday Cottage": [
    ["stone", "M32 13h5v11h-5z"],
    ["wall", "M9 27h30v20H9z"],
    ["roof", "M4 28 24 11l20 17z"],
    ["glass", windows([13], [32], 8, 7) + disc(24, 22, 2.5)],
    ["wood", "M27 33h7v14h-7z"],
  ],
  "Apartment Block": [
    ["brick", "M11 8h26v39H11z"],
    ["stone", "M9 5h30v4H9z"],
    ["glass", windows([14.5, 22, 29.5], [12, 20, 28], 4, 5)],
    ["wall", "M20 38h8v9h-8z"],
  ],
  "Corner Pizzeria": [
    ["wall", "M7 18h34v29H7z"],
    ["leaf", "M5 13h38v6H5z"],
    ["white", "M7 23h34l3 8H4z"],
    ["roof", "M7 23h7l-2 8H4zM20.5 23h7l.5 8h-8zM34 23h7l3 8h-8z"],
    ["glass", "M11 34h14v8H11z"],
    ["wood", "M29 34h8v13h-8z"],
  ],
  "Button Factory": [
    ["white", disc(37, 5, 3) + disc(42, 4, 2)],
    ["stone", "M34 10h7l1 22h-9z"],
    ["brick", "M5 47V28l10-8v8l10-8v8l10-8v8h8v19z"],
    ["glass", windows([9, 17, 25, 33], [33], 5, 7)],
  ],
  Lighthouse: [
    ["white", "M19 15h10l4 32H15z"],
    ["roof", "M18.1 22h11.8l.9 7H17.2zM16.4 36h15.2l.8 6H15.6zM18 7l6-5 6 5z"],
    ["flame", "M20 7h8v7h-8z"],
    ["stone", "M16 14h16v3H16z"],
    ["beam", "M32 9l10-3M32 12l10 2M16 9 6 6M16 12 6 14"],
  ],
  "Laboratorio Segreto": [
    ["stone", "M27 15 38 5l4 4-11 10z"],
    ["glass", "M10 29a14 15 0 0 1 28 0z"],
    ["white", "M7 29h34v18H7z"],
    ["leaf", disc(14, 37, 3) + disc(34, 37, 3)],
    ["night", "M20 35h8v12h-8z"],
  ],
};

/** @type {Record<string, Drawing>} */
export const GOLD_BUILDINGS = {
  "Cantiere Eterno": [
    ["bronze", "M8 8h5v39H8zM3 6h41v4H3z"],
    ["gold", "M18 47V28h12v7h12v12z"],
    ["line", "M10 6V1l22 5M37 10v9M18 37h12M24 28v19M36 35v12M18 28v-4M24 28v-4M30 28v-4"],
    ["gold", "M32 19h10v5H32z"],
  ],
  "Grand Hotel": [
    ["gold", "M3 22h42v25H3zM15 14h18v33H15z"],
    ["bronze", "M13 14l4-6h14l4 6zM2 22l3-4h10v4zM46 22l-3-4H33v4z"],
    ["white", windows([7, 38], [26, 35]) + windows([19, 26], [18, 27])],
    ["roof", "M20 47v-7a4 4 0 0 1 8 0v7zM24 8V1l6 2-6 3"],
  ],
  "Opera House": [
    ["bronze", "M13 19a11 13 0 0 1 22 0zM7 25h34v18H7z"],
    ["gold", "M3 26l21-12 21 12zM3 43h42v4H3z"],
    ["white", windows([8, 17.3, 26.7, 36], [26], 4, 17) + disc(24, 21, 2)],
  ],
  "Vanity Tower": [
    ["bronze", "M21 11l3-10 3 10z"],
    ["gold", "M11 47V31h4V19h4v-8h10v8h4v12h4v16z"],
    ["white", windows([19, 26], [22], 3, 7) + windows([15, 22.5, 30], [34], 3, 9)],
  ],
};

const SHIELD = "M24 3l17 6v13c0 11-7 19-17 23C14 41 7 33 7 22V9z";

/** Each emblem is 48 by 48. An attack's is named for its effect, and a defence's for what it
 * blocks.
 * @type {Record<string, Drawing>} */
export const EMBLEMS = {
  destroy_building: [
    ["brick", "M27 46V31l5-3-3-6 5-4-2-6h13v34zM22 13l4-2 2 4-4 2z"],
    ["glass", windows([37], [17, 26, 35], 4, 5)],
    ["line", "M5 2l9 21"],
    ["night", disc(17, 31, 10)],
    ["shine", "M11 30a6 6 0 0 1 4-5"],
  ],
  destroy_land: [
    ["leaf", "M2 46c4-11 40-11 44 0z"],
    ["wood", "M22 24h4v17h-4z"],
    ["white", "M8 4h32v22H8z"],
    ["alarm", "M18 9l12 12M30 9 18 21"],
  ],
  steal_building: [
    ["white", "M9 3h22l8 8v34H9z"],
    ["roof", "M14 19l9-8 9 8z"],
    ["wall", "M17 19h12v8H17z"],
    ["line", "M14 33h12M14 39c3-5 3 3 6-1s2 2 5 0"],
    ["roof", disc(36, 38, 7)],
  ],
  steal_card: [
    ["glass", "M4 20l17-6 9 26-17 6z"],
    ["white", "M24 3l19 5-7 27-19-5z"],
    ["night", "M19 13c5-2 9 0 11 2 4-1 9 0 11 4-2 6-8 7-12 2-6 2-10-2-10-8z"],
    ["white", disc(24.5, 17, 1.7) + disc(35, 20, 1.7)],
  ],
  miss_turn: [
    ["glass", "M13 7h22c0 10-5 13-9 17 4 4 9 7 9 17H13c0-10 5-13 9-17-4-4-9-7-9-17z"],
    ["gold", "M17 15h14l-7 7zM15 41l9-9 9 9z"],
    ["wood", "M9 3h30v4H9zM9 41h30v4H9z"],
  ],
  attack: [
    ["sea", SHIELD],
    ["shine", "M24 12v22M18 34h12M14 16h20M15 16l-3 8h6zM33 16l-3 8h6z"],
  ],
  catastrophe: [
    ["leaf", SHIELD],
    ["white", "M12 23a12 12 0 0 1 24 0z"],
    ["shine", "M24 24v9a3 3 0 0 1-6 0"],
  ],
  both: [
    ["sea", SHIELD],
    ["gold", "M24 11l3.5 8 8.5.7-6.5 5.6 2 8.4-7.5-4.5-7.5 4.5 2-8.4L12 19.7l8.5-.7z"],
  ],
  draws: [
    ["glass", "M4 13l18-6 9 28-18 6z"],
    ["white", "M22 7l21 4-6 32-21-4z"],
    ["line", "M30.5 19l-2 12M23.5 24l12 2"],
  ],
  bolt: [["flame", "M28 2 10 27h11l-4 19 21-27H26l6-17z"]],
  hand: [
    ["sea", "M4 13l20-6 9 30-20 6z"],
    ["white", "M22 6l22 4-6 33-22-4z"],
  ],
  abroad: [
    ["glass", disc(24, 24, 20)],
    ["line", "M4 24h40M24 4c-13 11-13 29 0 40 13-11 13-29 0-40"],
  ],
  marker: [
    ["gold", disc(24, 24, 20)],
    ["line", "M31 16a10 10 0 1 0 0 16M11 21h15M11 27h15"],
  ],
};

/** Each landscape is 120 by 90, with level ground for the buildings below y = 62.
 * @type {Record<string, Drawing>} */
export const TERRAINS = {
  seismic: [
    ["sky", "M0 0h120v90H0z"],
    ["sun", disc(96, 30, 8)],
    ["far", "M0 42l10-2 4-10h20l5 14 14 3 6 16H0zM64 63l4-18 14-2 3-6h18l6 10 11 2v14z"],
    ["ground", "M0 60h120v30H0z"],
    [
      "detail",
      "M58 60l-5 9 7 5-8 16h6l10-18-7-5 4-7zM18 90l5-10-9-6 12 5-4 11zM96 90l-4-8 12-9-8 10 4 7z",
    ],
  ],
  coastal: [
    ["sky", "M0 0h120v90H0z"],
    ["sun", disc(26, 34, 9)],
    ["far", "M0 42h120v28H0z"],
    [
      "detail",
      "M92 40V26l9 14zM88 42h15l-3 3H91zM10 51q5-4 10 0t10 0q-5 6-10 2t-10-2zM58 49q5-4 10 0t10 0q-5 6-10 2t-10-2z",
    ],
    ["ground", "M0 62q20-6 40-2t40-1 40 2v29H0z"],
  ],
  volcanic: [
    ["sky", "M0 0h120v90H0z"],
    ["sun", disc(76, 21, 5) + disc(85, 17, 7) + disc(97, 17, 5)],
    ["far", "M0 56l16-9 14 8 14-5 20-23h16l22 26 18 5v8H0z"],
    ["detail", "M64 27h16l7 9-6-2-2 12-5-10-5 6-2-8-9 3z"],
    ["ground", "M0 60q30-4 60 0t60 0v30H0z"],
  ],
  alpine: [
    ["sky", "M0 0h120v90H0z"],
    ["far", "M0 52l28-30 22 24 14-13 10 9 20-22 26 30v20H0z"],
    ["detail", "M28 22l11 12-6-1-4 5-4-5-9 2zM94 20l12 14-7-2-4 6-5-6-9 2z"],
    ["ground", "M0 62q30-9 60-3t60-2v33H0z"],
  ],
};

/** The terrains of a custom card set all use this landscape, each in its own hue.
 * @type {Drawing} */
export const HILLS = [
  ["sky", "M0 0h120v90H0z"],
  ["sun", disc(92, 30, 8)],
  ["far", "M0 50q25-24 52-4t68-2v26H0z"],
  ["ground", "M0 60q30-4 60 0t60 0v30H0z"],
];
