/** Person tiles: a portrait on a grid of 40 by 40, and what is printed beside it. */

import { html } from "/static/kit.js";
import { disc, Icon, Picture, SYMBOL_OF } from "./art.js";

/** @import { Game, Card } from "./types.js" */
/** @import { Drawing } from "./art.js" */

const SKIN = "#f4cfa4";
const HAIR = "#2c2530";
const GOLD = "#f0b93a";
const RED = "#d5402f";
const HAIRLINE = "M11.5 19c-2-14 19-14 17 0-2-5-15-5-17 0z";

/** @type {Record<string, { robe: string, hat: Drawing }>} */
const LOOKS = {
  craftsman: {
    robe: "#b57a42",
    hat: [
      [HAIRLINE, HAIR],
      ["M11 13h18v3.5H11zM29 14.5l5-3v6z", "#fffaf0"],
    ],
  },
  court_lady: {
    robe: "#e9829f",
    hat: [
      ["M9 4l22 5"],
      [disc(20, 6.5, 4.8), HAIR],
      ["M11.5 23c-6-19 23-19 17 0-1-5-5-7-8.5-9-3.5 2-7.5 4-8.5 9z", HAIR],
      [disc(27.5, 10.5, 2.6), "#f8bfd0"],
    ],
  },
  tax_collector: {
    robe: GOLD,
    hat: [
      ["M2 11h36v3H2z", HAIR],
      ["M11.5 16v-5H14V5h12v6h2.5v5z", HAIR],
      [disc(20, 12, 2.2), GOLD],
    ],
  },
  pyrotechnist: {
    robe: "#9a6bc4",
    hat: [
      [disc(20, 5, 2.4), GOLD],
      ["M11 16c0-12 18-12 18 0z", "#9a6bc4"],
      ["M10.5 13.5h19v3h-19z", GOLD],
    ],
  },
  warrior: {
    robe: RED,
    hat: [
      ["M20 7c-3-5 3-8 9-5-4 1-4 5-9 5z", RED],
      ["M11 15L8.5 26l4.5-1V15zM29 15l2.5 11-4.5-1V15z", "#a9b4bf"],
      ["M11 15c0-12 18-12 18 0z", "#a9b4bf"],
      ["M10 13.5h20v3H10z", GOLD],
    ],
  },
  monk: { robe: "#f08a3a", hat: [["M17 13.5h.1M20 13h.1M23 13.5h.1"]] },
  healer: {
    robe: "#5aa9dc",
    hat: [
      [HAIRLINE, HAIR],
      ["M12 14l1-8c4-2 10-2 14 0l1 8c-5-1.5-11-1.5-16 0z", "#fffaf0"],
      ["M17 11c0-4 3-5 6-4.5 0 3-2 5-6 4.5z", "#3f9e78"],
    ],
  },
  farmer: {
    robe: "#6fb45a",
    hat: [["M20 4l17 11.5c-8 2-26 2-34 0z", "#e8cd7c"], ["M20 4l-6 12.5M20 4l6 12.5"]],
  },
  scholar: {
    robe: "#eef0f2",
    hat: [
      ["M27 10c5 3 3 10 7 14l-3 1c-3-4-1-9-5-12z", "#3c5a96"],
      ["M11.5 16L13 3l7 2.5L27 3l1.5 13z", "#3c5a96"],
      ["M18 11h4v3h-4z", "#fffaf0"],
    ],
  },
};

/** @type {Drawing} */
const BEARD = [
  ["M13.5 24.5c3 1 4-1.5 6.5-1.5s3.5 2.5 6.5 1.5C26 30 23 33 20 37c-3-4-6-7-6.5-12.5z", "#fff"],
];

/** @param {{ card: Card }} props */
function Portrait({ card }) {
  const { robe, hat } = LOOKS[card.person];
  /** @type {Drawing} */
  const drawing = [
    ["M4 41c0-9 6-13 16-13s16 4 16 13z", robe],
    ["M14.5 28.5L21 36M25.5 28.5L17 40"],
    [disc(20, 19.5, 8.7), SKIN],
    ["M15.5 20.3q1.2-1.2 2.4 0M22.1 20.3q1.2-1.2 2.4 0"],
    ...(card.age === "old" ? BEARD : /** @type {Drawing} */ ([["M18.2 24.3q1.8 1.4 3.6 0"]])),
    ...hat,
  ];
  return html`<${Picture} drawing=${drawing} size=${40} kind="portrait" />`;
}

/** The row of the card set for a tile such as `old_monk` or `craftsman`.
 * @type {(game: Game, tile: string) => Card} */
export const cardOf = ({ cards }, tile) =>
  /** @type {Card} */ (
    cards.find((card) => [card.person, `${card.age}_${card.person}`].includes(tile))
  );

/** @type {(game: Game, tile: string) => string} */
export function explain(game, tile) {
  const { person, track, symbols } = cardOf(game, tile);
  return `${game.t("board.tile", { tile, steps: track, symbols })} ${game.t(`person_help.${person}`)}`;
}

/** @param {{ game: Game, tile: string }} props */
export function Person({ game, tile }) {
  const card = cardOf(game, tile);
  const symbol = html`<${Icon} name=${SYMBOL_OF[card.person]} />`;
  return html`<${Portrait} card=${card} />
    <span class="symbols">
      ${card.symbols > 3 ? html`<b>${card.symbols}</b>${symbol}` : Array(card.symbols).fill(symbol)}
    </span>`;
}
