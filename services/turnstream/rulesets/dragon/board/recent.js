/** What the others' moves have changed. */

import { happened } from "/static/kit.js";

/** @import { Game } from "./types.js" */

/** The events that are told in a household, because they take something away from it. */
const TOLD = [
  "ToppedUp",
  "CardSpent",
  "NewcomerTurnedAway",
  "PersonReleased",
  "PalacesDecayed",
  "FloorLost",
  "CardDiscarded",
  "CharterUsed",
];

/** For each event that pays all seats at once, the fields that hold their points.
 * @type {Record<string, string[]>} */
const SCORINGS = {
  MongolsFought: ["points"],
  FestivalHeld: ["points"],
  WallScored: ["points"],
  SuperEventScored: ["points"],
  MonthScored: ["palaces", "court_ladies", "privileges"],
  FinalScored: ["persons", "monks", "money"],
};

/** @type {Record<string, string>} */
const LEVIES = { TributePaid: "yuan", PalacesSupplied: "rice", FestivalHeld: "fireworks" };

/** @param {number[]} amounts */
const sum = (amounts) => amounts.reduce((total, amount) => total + amount, 0);

/** @param {Game} game @param {number} seat */
export const newsOfSeat = (game, seat) =>
  happened(game, { seat }).map((event) => {
    if (event.replacing) return game.t("news.PersonReleased", { tile: event.replacing });
    return TOLD.includes(event.type) && game.t(`news.${event.type}`, event);
  });

/** @param {Game} game @param {number} seat */
export const scoreChange = (game, seat) =>
  sum([
    ...happened(game, { type: "PointsGained", seat }).map((event) => event.points),
    ...happened(game).flatMap((event) =>
      (SCORINGS[event.type] ?? []).map((field) => event[field][seat]),
    ),
  ]);

/** @param {Game} game @param {number} seat @param {string} good */
export const goodsChange = (game, seat, good) =>
  sum(
    happened(game).map((event) => {
      if (LEVIES[event.type] === good) return -event[good][seat];
      if (event.seat !== seat) return 0;
      if (event.good === good) return event.type === "GoodsGained" ? event.amount : -event.amount;
      return good === "yuan" ? (event.yuan ?? 0) - (event.fee ?? 0) - (event.cost ?? 0) : 0;
    }),
  );

/** @param {Game} game @param {number} seat */
export const stepsTaken = (game, seat) =>
  sum(happened(since(game, "TrackReset"), { seat }).map((event) => event.steps ?? 0));

/** The game with only the recent events that follow the last one of a type.
 * @param {Game} game @param {string} type */
export function since({ recent = [] }, type) {
  return { recent: recent.slice(recent.findLastIndex((event) => event.type === type) + 1) };
}

/** The places in a seat's palaces that were just built on or moved into. Palaces are named by
 * their place in the row, which may shift when one loses a floor, so earlier events are left out.
 * @param {Game} game @param {number} seat */
export function changesAtHome(game, seat) {
  const events = happened(game, { seat });
  const shifted = events.findLastIndex(
    ({ type }) => type === "PalacesDecayed" || type === "FloorLost",
  );
  const later = events.slice(shifted + 1);
  const floors = later.filter(({ type }) => type === "FloorPlaced").map(({ palace }) => palace);
  const firstNew =
    game.state.players[seat].palaces.length - floors.filter((one) => one === null).length;
  return {
    /** @param {number} palace */
    built: (palace) => palace >= firstNew || floors.includes(palace),
    /** @param {number} palace @param {string} tile */
    housed: (palace, tile) =>
      later.some(
        (one) => one.type === "PersonHoused" && one.palace === palace && one.tile === tile,
      ),
  };
}
