/** Makes a move out of clicks on the places of a board: a cell, or a piece and then its target. */

/** @import { Move } from "../core/types.js" */
/** @import { Item, Props } from "./places.js" */

import { useState } from "../core/preact.js";
import { matches } from "./moves.js";

/**
 * Something to click. `answers` holds, by a part's argument, the values that a move may name it by.
 * @typedef {{id: string, item: Item, answers: Record<string, unknown[]>}} Place
 */

/**
 * One click of a move, on any of `places`. The steps that share a `set` are taken in any order.
 * @typedef {{places: Place[], argument: string, set?: string, crossed?: boolean}} Step
 * @typedef {{move: Move, steps: Step[]}} Route
 */

/** @param {string | string[] | undefined} picks */
const listed = (picks) => [picks ?? []].flat();

/** @param {string} pick @param {unknown} value */
const keyOf = (pick, value) => (pick.includes(".") ? `${pick}=${JSON.stringify(value)}` : pick);

/** The steps by what they stand for: `Move.field=value`, or `Move`. @param {Place[]} places */
function indexed(places) {
  /** @type {Map<string, Step>} */
  const steps = new Map();
  for (const place of places) {
    for (const [argument, values] of Object.entries(place.answers)) {
      const picks = listed(place.item.part[argument]);
      for (const key of picks.flatMap((pick) => values.map((value) => keyOf(pick, value)))) {
        if (!steps.has(key)) steps.set(key, { argument, places: [] });
        steps.get(key)?.places.push(place);
      }
    }
  }
  return steps;
}

/** A place in a player's area serves that player, or the move that names their seat.
 * @param {Place} place @param {Move} move @param {number | null} viewer */
function serves({ item: { area, owner } }, move, viewer) {
  if (!area) return true;
  const pick = listed(area.seat).find((one) => one.startsWith(`${move.type}.`));
  return owner === (pick ? move[pick.slice(move.type.length + 1)] : viewer);
}

/** Makes one click of a column and its row, and of a seat and a place in its area.
 * @param {Step[]} steps */
function joined(steps) {
  const inArea = steps.some(({ places }) => places[0]?.item.area);
  /** @type {Step[]} */
  const clicks = [];
  for (const step of steps) {
    const across = { column: "row", row: "column" }[step.argument];
    const line = across && clicks.find((one) => one.argument === across && !one.crossed);
    if (line) {
      line.places = line.places.filter((place) => step.places.includes(place));
      line.crossed = true;
    } else if (!(inArea && step.argument === "seat")) clicks.push(step);
  }
  return clicks;
}

/** The clicks that make each move. A move that cannot be clicked through has none.
 * @param {Move[]} legal @param {Place[]} places @param {number | null} viewer @returns {Route[]} */
export function routesOf(legal, places, viewer) {
  const index = indexed(places);
  const picked = new Set([...index.keys()].map((key) => key.split("=")[0]));
  return legal.map((move) => {
    /** @param {string} key @returns {Step} */
    const stepAt = (key) => ({
      argument: index.get(key)?.argument ?? "",
      places: index.get(key)?.places.filter((place) => serves(place, move, viewer)) ?? [],
    });
    const fields = Object.entries(move).flatMap(([field, value]) => {
      const pick = `${move.type}.${field}`;
      if (!picked.has(pick) || value === null) return [];
      if (!Array.isArray(value) || index.has(keyOf(pick, value))) return stepAt(keyOf(pick, value));
      return value
        .map((one) => stepAt(keyOf(pick, one)))
        .map((step) =>
          /^(cell|space|column|row)$/.test(step.argument) ? step : { ...step, set: field },
        );
    });
    const steps = joined([...fields, ...(picked.has(move.type) ? [stepAt(move.type)] : [])]);
    return { move, steps: steps.every((step) => step.places.length) ? steps : [] };
  });
}

/** For each place that can be clicked next, what is then left of the routes through it.
 * @param {Route[]} routes @param {string[]} chosen */
function onward(routes, chosen) {
  /** @type {Map<string, Route[]>} */
  const offers = new Map();
  for (const { move, steps } of routes) {
    for (const step of steps.filter((one, n) => !n || (one.set && one.set === steps[0].set))) {
      for (const { id } of step.places) {
        const known = offers.get(id) ?? [];
        if ((step.set && chosen.includes(id)) || known.at(-1)?.move === move) continue;
        known.push({ move, steps: steps.filter((one) => one !== step) });
        offers.set(id, known);
      }
    }
  }
  return offers;
}

/** Follows those of the clicks that lead somewhere. @param {Route[]} all @param {string[]} clicks */
function follow(all, clicks) {
  /** @type {string[]} */
  const chosen = [];
  let [routes, offers] = [all, onward(all, chosen)];
  const first = offers;
  for (const id of clicks) {
    if (!offers.has(id)) continue;
    chosen.push(id);
    routes = offers.get(id) ?? [];
    offers = onward(routes, chosen);
  }
  return { chosen, routes, offers, first };
}

/** @param {Props} game @param {Route[]} all */
export function usePicking(game, all) {
  const question = JSON.stringify([game.seat, game.legal]);
  const fresh = {
    question,
    clicks: /** @type {string[]} */ ([]),
    sentAt: game.version,
    sent: false,
  };
  const [kept, keep] = useState(fresh);
  // The clicks stay on show while their move waits to be confirmed.
  const stale = kept.question !== question || (kept.sent && kept.sentAt !== game.version);
  if (stale && kept.clicks.length) keep(fresh);
  const { chosen, routes, offers, first } = follow(all, stale ? [] : kept.clicks);
  const choose = (/** @type {string[]} */ clicks) => keep({ ...fresh, clicks });
  const hinted = all.find(({ move }) => matches(game.hint, move))?.steps ?? [];
  const hints = new Set(hinted.flatMap((step) => step.places.map((place) => place.id)));

  /** @param {Move} move @param {string[]} clicks */
  function send(move, clicks = chosen) {
    keep({ ...fresh, clicks, sent: true });
    game.act(move);
  }

  /** What a click on a place does, if anything. @param {string} id */
  function offer(id) {
    const next = offers.get(id);
    if (!next && chosen.includes(id)) {
      return { step: "", press: () => choose(chosen.filter((one) => one !== id)) };
    }
    // A click on another piece begins again with that one.
    const [left, before] = next ? [next, chosen] : [first.get(id), []];
    if (!left) return undefined;
    const [{ move, steps }] = left;
    const ends = left.length === 1 && !steps.length;
    if (!next && ends) return undefined;
    if (ends) return { next, move, press: () => send(move, before) };
    return { next, step: move.type, press: () => choose([...before, id]) };
  }

  return {
    chosen,
    offer,
    send,
    cancel: () => choose([]),
    hinted: (/** @type {string} */ id) => hints.has(id) && !chosen.includes(id),
    /** The places that can be clicked next. */
    next: [...offers.keys()],
    /** The moves for which the clicks so far are enough. */
    ready: chosen.length ? routes.filter(({ steps }) => !steps.length).map(({ move }) => move) : [],
  };
}
