/** Small pictures of goods, symbols and events, each on a grid of 24 by 24. */

import { html } from "/static/kit.js";

const INK = "#33261c";
const GOLD = "#f0b93a";
const RED = "#d5402f";
const JADE = "#3f9e78";
const BLUE = "#4f8fce";
const PAPER = "#fffaf0";
const WOOD = "#b57a42";
const STEEL = "#a9b4bf";
const STONE = "#c4b59b";

/** @type {(x: number, y: number, r: number) => string} */
export const disc = (x, y, r) =>
  `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0z`;

/** @typedef {[outline: string, fill?: string][]} Drawing Back to front; no fill is a line. */

/** @type {Record<string, Drawing>} */
const ICONS = {
  yuan: [
    [disc(12, 12, 9.5), GOLD],
    ["M9.2 9.2h5.6v5.6H9.2z", PAPER],
    ["M12 5v1.5M12 17.5V19M5 12h1.5M17.5 12H19"],
  ],
  rice: [
    ["M4 12c0-4 3-5 4-5.5C9 4 15 4 16 6.5c1 .5 4 1.5 4 5.5z", PAPER],
    ["M2.5 12h19c0 4-3 6.5-6 7.5V21h-7v-1.5c-3-1-6-3.5-6-7.5z", BLUE],
    ["M9 9.5l1-.7M13 8l1 .5M15.5 10h1"],
  ],
  fireworks: [
    ["M8 16l-5.5 5.5"],
    ["M8 17.5l-1 4-1.5-3-3-1.5 4-1z", GOLD],
    ["M5.5 13.5l7-7 5 5-7 7z", RED],
    ["M11 5l10.5-2.5L19 13z", GOLD],
  ],
  floors: [
    ["M5.5 11h13v10h-13z", PAPER],
    ["M10 14.5h4V21h-4z", RED],
    ["M1.5 9c3 1 6-2 7-5.5h7c1 3.5 4 6.5 7 5.5-1 2.5-2 3-4 3h-13c-2 0-3-.5-4-3z", JADE],
  ],
  steps: [
    ["M2.5 5h5l6 7-6 7h-5l6-7z", BLUE],
    ["M11 5h5l6 7-6 7h-5l6-7z", BLUE],
  ],
  points: [["M12 2l3 6.5 7 .9-5.2 4.8 1.4 7L12 17.7l-6.2 3.5 1.4-7L2 9.4l7-.9z", RED]],
  hammer: [
    ["M3 19l10-10 2.5 2.5-10 10z", WOOD],
    ["M8.5 6.5L13 2l9 9-4.5 4.5z", STEEL],
  ],
  dragon: [
    ["M13 6l5-4.5-1 5z", GOLD],
    [
      "M2 8l6-1 3-2.5c5-1 9 2 8 6.5-.5 3-6 4.5-6 6 0 2 5 1 8.5-2 0 8-13.5 9-13.5 2 0-3 5-4 5-6l-3-.5L4.5 13 7 10.3H3z",
      JADE,
    ],
    ["M11.5 7.3h.6"],
  ],
  helmet: [
    ["M12 6c-2-3 1-5 5-4-2 1-2 3-5 4z", RED],
    ["M4.5 14L3 21l5-1v-6zM19.5 14l1.5 7-5-1v-6z", RED],
    ["M4.5 14c0-5 3-8.5 7.5-8.5s7.5 3.5 7.5 8.5z", STEEL],
    ["M3.5 12.5h17v3h-17z", GOLD],
  ],
  buddha: [
    [disc(12, 7, 5.6), PAPER],
    ["M3 20c0-2 2-3 4-3 0-5 2-7 5-7s5 2 5 7c2 0 4 1 4 3s-18 2-18 0z", GOLD],
    [disc(12, 7.3, 3.1), GOLD],
    ["M9 15c1 2.5 5 2.5 6 0"],
  ],
  mortar: [
    ["M11 11l7-9 3 2.5-6 6.5z", WOOD],
    ["M3 10.5h18c0 4-2 7-5 8l1 2.5H7l1-2.5c-3-1-5-4-5-8z", JADE],
    ["M7 13.5c.4 1 1 1.8 2 2.3"],
  ],
  book: [
    ["M12 6C9 4 5 4 2 5v14c3-1 7-1 10 1z", PAPER],
    ["M12 6c3-2 7-2 10-1v14c-3-1-7-1-10 1z", PAPER],
    ["M5.5 8v7.5M8.7 8.3v5M18.5 8v7.5"],
    ["M14 5v8l1.3-1.3 1.3 1V4.4z", RED],
  ],
  wild: [
    [disc(12, 12, 9.5), PAPER],
    ["M12 2.5a9.5 9.5 0 0 1 0 19 4.75 4.75 0 0 1 0-9.5 4.75 4.75 0 0 0 0-9.5z", INK],
    [disc(12, 7.2, 1), INK],
    [disc(12, 16.8, 1.8), PAPER],
  ],
  privilege: [
    ["M5 4h14v15H5z", GOLD],
    ["M3 2.5h18v3H3zM3 18.5h18v3H3z", RED],
    ["M9 9h6M12 9v6.5M9.5 12.2h5M8.5 15.5h7"],
  ],
  wall: [
    ["M2 21V5h4.5v3h3.2V5h4.6v3h3.2V5H22v16z", STONE],
    ["M2 12h20M2 16.5h7M15 16.5h7M6 12v4.5M18 12v4.5"],
    ["M9 21v-3.5a3 3 0 0 1 6 0V21z", INK],
  ],
  person: [
    ["M3.5 21.5c0-6 3.5-9 8.5-9s8.5 3 8.5 9z", RED],
    [disc(12, 7.5, 4.8), PAPER],
  ],
  peace: [
    ["M12 19C6 20 2 16 1.5 11c5 0 9 3 10.5 8zM12 19c6 1 10-3 10.5-8-5 0-9 3-10.5 8z", JADE],
    [
      "M12 19C7 17 4.5 12 5 6.5c4 1.5 7 6 7 12.5zM12 19c5-2 7.5-7 7-12.5-4 1.5-7 6-7 12.5z",
      "#f3b6c6",
    ],
    ["M12 19c-5-4-4-11 0-15.5C16 8 17 15 12 19z", "#fbdde4"],
  ],
  tribute: [
    [disc(12, 10.5, 5), GOLD],
    ["M1.5 8.5c5 5 16 5 21 0 0 7-3.5 11-10.5 11S1.5 15.5 1.5 8.5z", GOLD],
    ["M7 15.5c3 1.3 7 1.3 10 0"],
  ],
  drought: [
    ["M12 1l2 3 3.5-1 .3 3.6 3.4 1.2-2 3 2 3H2.8l2-3-2-3 3.4-1.2L6.5 3 10 4z", "#f08a3a"],
    [disc(12, 10.5, 4), GOLD],
    ["M2 15h20v6.5H2z", WOOD],
    ["M8 15l1.5 3-2.5 3.5M9.5 18l5 1 1.5-4M14.5 19l2 2.5"],
  ],
  mongols: [
    ["M7 2c6 0 5 5 8 7s7 2 7 8l-2 .5c0-4-4-4-6.5-7S11 4.5 6.5 4z", WOOD],
    ["M7 3.5l3 11 10.5 2.5"],
    ["M5 19L19 5"],
    ["M16 4l6-2-2 6z", STEEL],
    ["M1.5 19l3-3H8v3.5l-3 3V19z", RED],
  ],
  festival: [
    ["M12 1v3M10 20v3M12 20v3M14 20v3"],
    ["M8.5 3h7v17h-7z", GOLD],
    ["M8.5 5.5h7c7 2 7 10 0 12h-7c-7-2-7-10 0-12z", RED],
    ["M10 5.5c-3 3-3 9 0 12M14 5.5c3 3 3 9 0 12"],
  ],
  contagion: [
    [
      "M12 2.5c5 0 8.5 3 8.5 8 0 3-1.5 4.5-3.5 5.5v5H7v-5c-2-1-3.5-2.5-3.5-5.5 0-5 3.5-8 8.5-8z",
      "#cfe0a0",
    ],
    [`${disc(8.5, 11, 1.8)}${disc(15.5, 11, 1.8)}M12 14l1 2h-2z`, INK],
    ["M10.3 18.5V21M13.7 18.5V21"],
  ],
  super: [["M14 1.5L4 13.5h6l-1.5 9L20 9.5h-6.5z", GOLD]],
};

/** @type {Record<string, string>} */
export const SYMBOL_OF = {
  craftsman: "hammer",
  court_lady: "dragon",
  tax_collector: "yuan",
  pyrotechnist: "fireworks",
  warrior: "helmet",
  monk: "buddha",
  healer: "mortar",
  farmer: "rice",
  scholar: "book",
  wild: "wild",
};

/** @param {{ drawing: Drawing, size: number, kind: string }} props */
export function Picture({ drawing, size, kind }) {
  return html`<svg class=${kind} viewBox="0 0 ${size} ${size}" aria-hidden="true">
    ${drawing.map(([outline, fill]) => html`<path d=${outline} fill=${fill ?? "none"} />`)}
  </svg>`;
}

/** @param {{ name: string }} props */
export function Icon({ name }) {
  return html`<${Picture} drawing=${ICONS[name]} size=${24} kind="icon" />`;
}
