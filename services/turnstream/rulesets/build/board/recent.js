/** What the others' moves have changed. */

import { happened } from "/static/kit.js";

/** @import { Game } from "./types.js" */

/** The events that are told on the panel of their `seat`, because they leave no piece to mark. */
const TOLD = [
  "CatastrophePlayed",
  "DefencePlayed",
  "HitBlocked",
  "BuildingsDestroyed",
  "LandDestroyed",
  "PlayerDelayed",
  "TurnMissed",
  "CardInvested",
  "CardInvestedUnseen",
  "LandSold",
  "LandSoldUnseen",
  "CardDiscarded",
];

/** @param {Game} game @param {number} seat */
export const newsOfSeat = (game, seat) =>
  happened(
    game,
    { type: "AttackPlayed", target: seat },
    { victim: seat },
    ...TOLD.map((type) => ({ type, seat })),
  ).map((event) => game.t(`news.${event.type}`, event));

/**
 * The recent changes to one of a player's lands. An event names a land by its place at the time,
 * and a land moves up when one before it goes, so this follows it back through the events.
 * @param {Game} game @param {number} seat @param {number} place
 */
export function changesTo(game, seat, place) {
  const changes = { laid: false, hit: false, added: /** @type {string[]} */ ([]) };
  const { lands } = game.state.players[seat];
  const name = lands[place].card;
  // When a single step is shown, the events after it are missing and the places may be out of
  // date, so a land is known by its name wherever that is enough.
  const onlyOne = lands.filter((land) => land.card === name).length === 1;
  /** @param {number} land @param {string} card */
  const isThis = (land, card) => card === name && (onlyOne || land === place);
  let count = lands.length;
  for (const event of happened(game).reverse()) {
    const { type, land } = event;
    if (type === "BuildingStolen" && event.victim === seat && land === place) changes.hit = true;
    if (event.seat !== seat) continue;
    if (type === "LandLaid" && isThis(--count, event.card)) return { ...changes, laid: true };
    if (type === "BuildingBuilt" && isThis(land, event.land_card)) changes.added.push(event.card);
    if (type === "BuildingStolen" && event.onto === place) changes.added.push(event.building);
    if (type === "BuildingsDestroyed" && isThis(land, event.land_card)) changes.hit = true;
    if (type === "LandDestroyed" || type.startsWith("LandSold")) {
      count += 1;
      if (land <= place) place += 1;
    }
  }
  return changes;
}

/** @param {Game} game @param {number} seat */
export function scoreChange(game, seat) {
  /** @param {string[]} names */
  const worth = (...names) => names.reduce((sum, name) => sum + game.card(name).points, 0);
  let change = 0;
  for (const event of happened(game)) {
    if (event.type === "BuildingStolen" && event.victim === seat) change -= worth(event.building);
    if (event.seat !== seat) continue;
    if (event.type === "BuildingStolen") change += worth(event.building);
    if (event.type === "BuildingBuilt") change += worth(event.card);
    if (event.type.endsWith("Destroyed")) change -= worth(...event.buildings);
    if (event.type.startsWith("LandSold"))
      change += event.points - (event.worth ?? worth(...event.markers, ...event.discarded));
  }
  return change;
}
