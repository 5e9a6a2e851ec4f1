/** The pieces of a grid or a track. */

/** @import { Props } from "./places.js" */

import { t } from "../core/language.js";
import { html } from "../core/preact.js";
import { valueInWords } from "../core/template.js";
import { seatColour, seatShape } from "../ui/seat.js";
import { asText, Team, textOf } from "./places.js";

/** @typedef {{shape?: string, seat?: number | null, side?: string, glyph?: string}} Look */

/** @param {number} x @param {number} y @param {number} r */
const ball = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 1 ${2 * r} 0a${r} ${r} 0 1 1 ${-2 * r} 0z`;

const DISC = ball(50, 50, 44);
const BASE = "M23 89h54v-6q0-7-8-7H31q-8 0-8 7z";
const BAND = "M33 76h34";
const JEWELS = [
  ball(17, 31, 5),
  ball(33, 21, 5),
  ball(50, 16, 5),
  ball(67, 21, 5),
  ball(83, 31, 5),
];

/** In a box of 100 by 100: the outlines from back to front, and then the lines drawn on them.
 * @type {Record<string, [string[], string?]>} */
const SHAPES = {
  disc: [[DISC]],
  crowned: [[DISC]],
  ring: [[`${ball(50, 50, 36)}${ball(50, 50, 21)}`]],
  cross: [["M27 16 50 39 73 16 84 27 61 50 84 73 73 84 50 61 27 84 16 73 39 50 16 27z"]],
  pawn: [
    ["M44 51q0 16-12 25h36q-12-9-12-25z", "M35 53q0-9 15-10 15 1 15 10z", ball(50, 32, 12.5), BASE],
  ],
  rook: [["M26 17h11v9h7v-9h12v9h7v-9h11v19l-9 7 3 33H32l3-33-9-7z", BASE], `M38 43h24${BAND}`],
  knight: [
    [
      "M32 76q0-14 15-23 4-3 3-8-5 5-13 6l-7 8q-4 2-9-1-5-4-3-10l12-20 6-5 1-12 10 9q31 3 26 56z",
      BASE,
    ],
    `M36 34l2-2M55 29q13 12 11 38${BAND}`,
  ],
  bishop: [
    [
      "M50 19q-20 15-18 30 1 8 8 12l-2 5h4l-8 10h32l-8-10h4l-2-5q7-4 8-12 2-15-18-30z",
      ball(50, 14, 5.5),
      BASE,
    ],
    `M50 35v15M43 42h14M42 61h16${BAND}`,
  ],
  queen: [
    ["M31 76 17 33l18 20-2-30 12 27 5-32 5 32 12-27-2 30 18-20-14 43z", ...JEWELS, BASE],
    `M33 66q17-5 34 0${BAND}`,
  ],
  king: [
    [
      "M47 6h6v6h7v6h-7v12h-6V18h-7v-6h7z",
      "M50 28q12 2 8 14l-8 14-8-14q-4-12 8-14z",
      "M31 76 18 54q-5-16 11-18 14-1 21 16 7-17 21-16 16 2 11 18L69 76z",
      BASE,
    ],
    `M50 53v9M31 66q19-5 38 0${BAND}`,
  ],
};
const CROWN = "M30 66 25 38l14 11 11-19 11 19 14-11-5 28z";

/** A piece in its seat's colour, or in that of a `side`. A seat's shape tells it apart where
 * black and white do not. @param {Look} look */
export function Piece({ shape, seat, side, glyph }) {
  const owned = typeof seat === "number";
  const form = glyph ? (owned || shape) && "disc" : (shape ?? "disc");
  const [outlines, lines] = SHAPES[form || ""] ?? [[]];
  const bare = form === "disc" && !glyph;
  const shaped =
    owned && side !== "white" && side !== "black" && form !== "ring" && form !== "cross";
  const emblem = bare ? "translate(32 32) scale(1.8)" : "translate(42 73) scale(.8)";
  const letters = [...(glyph ?? "")].length;
  return html`<svg class="ts-piece" viewBox="0 0 100 100" aria-hidden="true" data-side=${side}
    data-shape=${form || "none"} style=${owned && !side ? { "--body": seatColour(seat) } : {}}>
    ${outlines.map((d) => html`<path class="ts-body" d=${d} />`)}
    ${lines && html`<path class="ts-lines" d=${lines} />`}
    ${(bare || form === "crowned") && html`<circle class="ts-groove" cx="50" cy="50" r="34" />`}
    ${form === "crowned" && html`<path d=${CROWN} />`}
    ${shaped && html`<path d=${seatShape(seat)} transform=${emblem} />`}
    ${
      glyph &&
      html`<text x="50" y="50" font-size=${Math.min(form ? 48 : 68, (form ? 115 : 120) / letters)}>${asText(glyph)}</text>`
    }
  </svg>`;
}

/** How a value of a grid or a track is drawn and named, or undefined if it is no piece.
 * @param {Props} game @param {Record<string, any>} part @param {any} value
 * @returns {(Look & {name: string}) | undefined} */
export function pieceOf(game, { pieces, empty, sides }, value) {
  if ([null, undefined, false, "", " ", ".", empty].includes(value)) return undefined;
  const kind = typeof value === "object" ? value.kind : value;
  const known = pieces && Object.hasOwn(pieces, kind) ? pieces[kind] : undefined;
  const seat = [value.seat, known?.seat, pieces ? null : value].find(
    (one) => Number.isInteger(one) && game.names[one],
  );
  const drawn =
    known ||
    (!pieces && value === seat) ||
    value === true ||
    (kind === undefined && seat !== undefined);
  const shape = known?.shape ?? (drawn ? "disc" : undefined);
  const word = valueInWords(kind ?? value);
  const side = sides?.[seat];
  const what = drawn ? t(`piece.${shape}`) : word;
  const whose = side ? t(`side.${side}`) : game.names[seat];
  const name = textOf(game, "piece", kind) ?? what;
  return {
    shape,
    seat,
    side,
    glyph: textOf(game, "glyph", kind) ?? (drawn ? undefined : word),
    name: whose ? t("piece.of", { name, whose }) : name,
  };
}

/** Says who plays which pieces. @param {{game: Props, part: Record<string, any>}} props */
export function Sides({ game, part: { sides, pieces } }) {
  /** @type {Look[]} */
  const all = Object.values(pieces ?? {});
  return html`<ul class="ts-sides">
    ${game.names.map((name, seat) => {
      const shapes = all.filter((one) => one.seat === seat).map((one) => one.shape);
      const shape = shapes.find((one) => one === "king" || one === "disc") ?? shapes[0];
      return html`<li data-to-move=${game.toMove.includes(seat)}>
        <${Piece} shape=${shape} seat=${seat} side=${sides?.[seat]} />
        <bdi>${name}</bdi>
        <${Team} game=${game} seat=${seat} />
        ${sides?.[seat] && html`<small>${t(`side.${sides[seat]}`)}</small>`}
      </li>`;
    })}
  </ul>`;
}
