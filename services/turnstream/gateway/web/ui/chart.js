/** A line per seat over the course of a game. */

import { t } from "../core/language.js";
import { html, useLayoutEffect, useRef, useState } from "../core/preact.js";
import { SeatChip, seatColour, seatShape } from "./seat.js";

const HEIGHT = 220;
const PAD = { left: 46, right: 14, top: 14, bottom: 12 };
const SHAPES_PER_LINE = 5;
const MARK_WIDTH = 18;

/** Round values that span the range. @param {number} least @param {number} most */
function ticksFor(least, most) {
  const rough = (most - least || 4) / 4;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = Math.max(
    1,
    power * ([1, 2, power >= 10 ? 2.5 : 2, 5].find((factor) => factor * power >= rough) ?? 10),
  );
  const first = Math.floor(least / step);
  const count = Math.max(2, Math.ceil(most / step) - first + 1);
  return Array.from({ length: count }, (_, place) => (first + place) * step);
}

function useWidth() {
  const box = useRef(/** @type {HTMLElement | null} */ (null));
  const [width, setWidth] = useState(300);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) => setWidth(contentRect.width));
    if (box.current) observer.observe(box.current);
    return () => observer.disconnect();
  }, []);
  return { box, width };
}

/**
 * @param {object} props
 * @param {string} props.label
 * @param {{x: number, values: (number | null)[]}[]} props.points in order of `x`; values are by
 *   seat, and null where hidden
 * @param {(string | undefined)[]} props.names a seat with no name gets no line
 * @param {(value: number) => string} props.format
 * @param {number[]} [props.ticks]
 * @param {number} [props.cursor] the `x` whose values the legend gives; else the last
 * @param {number[]} [props.marks] each `x` that is to be numbered
 * @param {(x: number) => void} [props.onPick]
 */
export function Chart({ label, points, names, format, ticks, cursor, marks = [], onPick }) {
  const { box, width } = useWidth();
  const all = points.flatMap((point) => point.values.filter((value) => value !== null));
  const levels = ticks ?? ticksFor(Math.min(0, ...all), Math.max(...all));
  const [start, end] = [points[0].x, points[points.length - 1].x];
  const [low, high] = [levels[0], levels[levels.length - 1]];
  const across = width - PAD.left - PAD.right;
  const x = (/** @type {number} */ at) => PAD.left + ((at - start) / (end - start || 1)) * across;
  const y = (/** @type {number} */ value) =>
    PAD.top + ((high - value) / (high - low)) * (HEIGHT - PAD.top - PAD.bottom);
  const shown = points.findLast((point) => point.x <= (cursor ?? end)) ?? points[0];
  const told = (/** @type {number | null} */ value) =>
    value === null ? t("chart.hidden") : format(value);

  /** Draws a seat's line with the seat's shape along it, so that colour is not the only clue.
   * @param {number} seat */
  function line(seat) {
    // A hidden value leaves a gap in the line.
    /** @type {{x: number, value: number}[][]} */
    const runs = [[]];
    for (const point of points) {
      const value = point.values[seat];
      if (value === null) runs.push([]);
      else runs[runs.length - 1].push({ x: point.x, value });
    }
    const known = runs.flat();
    if (!known.length) return null;
    const riders = Array.from({ length: SHAPES_PER_LINE }, (_, place) => {
      const share = place ? (place - seat / names.length / 2) / SHAPES_PER_LINE : 1;
      return known[Math.round(share * (known.length - 1))];
    });
    return html`<g style=${{ color: seatColour(seat) }}>
      ${runs.map(
        (run) =>
          run.length > 0 &&
          html`<polyline points=${run.map((point) => `${x(point.x)},${y(point.value)}`).join(" ")} />`,
      )}
      ${riders.map(
        (point) => html`<path d=${seatShape(seat)}
          transform="translate(${x(point.x) - 6} ${y(point.value) - 6}) scale(.6)" />`,
      )}
    </g>`;
  }

  /** Draws a numbered marker. The number shifts left if it would overlap those of later markers.
   * @param {number} at @param {number} place */
  function mark(at, place) {
    const middle = Math.min(...marks.slice(place).map((next, gap) => x(next) - gap * MARK_WIDTH));
    return html`<g class="ts-chart-mark">
      <line x1=${x(at)} x2=${x(at)} y1=${PAD.top} y2=${y(low)} />
      <circle cx=${middle} cy=${PAD.top - 4} r=${MARK_WIDTH / 2} />
      <text x=${middle} y=${PAD.top} text-anchor="middle">${place + 1}</text>
    </g>`;
  }

  /** @param {MouseEvent} event */
  function pick(event) {
    const left = box.current?.getBoundingClientRect().left ?? 0;
    onPick?.(start + ((event.clientX - left - PAD.left) / across) * (end - start));
  }

  return html`<figure class="ts-chart" ref=${box} data-pickable=${Boolean(onPick)}>
    <svg role="img" aria-label=${label} viewBox="0 0 ${width} ${HEIGHT}" height=${HEIGHT}
      onClick=${pick}>
      ${levels.map(
        (level) => html`<line x1=${PAD.left} x2=${x(end)} y1=${y(level)} y2=${y(level)} />
          <text x=${PAD.left - 6} y=${y(level) + 4} text-anchor="end">${format(level)}</text>`,
      )}
      ${names.map((name, seat) => name && line(seat))}
      ${marks.map(mark)}
      ${
        cursor !== undefined &&
        html`<line class="ts-chart-cursor" x1=${x(cursor)} x2=${x(cursor)} y1=${PAD.top} y2=${y(low)} />`
      }
    </svg>
    <figcaption>
      ${names.map(
        (name, seat) =>
          name &&
          html`<span><${SeatChip} seat=${seat} name=${name} /> <b>${told(shown.values[seat])}</b></span>`,
      )}
    </figcaption>
  </figure>`;
}
