/** What the others' moves have changed. */

import { happened } from "/static/kit.js";
import { sum } from "./lookup.js";

/** @import { Game } from "./types.js" */

const PURCHASES = ["CompanyFounded", "DirectorBought", "DirectorBoughtUnseen", "ShareBought"];

/** The shares that were bought, each with its buyer as `seat`.
 * @param {Game} game @returns {Record<string, any>[]} */
const sharesBought = (game) =>
  happened(game).flatMap((event) => {
    if (event.type === "SharePreempted") return [{ ...event, seat: event.director }];
    return PURCHASES.includes(event.type) ? [event] : [];
  });

/** @param {Game} game @param {string} company @param {number} seat */
export const sharesGained = (game, company, seat) =>
  sharesBought(game).filter((one) => one.company === company && one.seat === seat).length;

/** The seats that took a card from a column.
 * @param {Game} game @param {string} market @param {number} column @returns {number[]} */
export function takers(game, market, column) {
  const taken = market === "shares" ? sharesBought(game) : happened(game, { type: "CityBought" });
  return [...new Set(taken.filter((one) => one.column === column).map((one) => one.seat))];
}

/** @param {Game} game @param {number} seat */
export const cashChange = (game, seat) =>
  sum([
    ...sharesBought(game).map((one) => (one.seat === seat ? -one.price : 0)),
    ...happened(game, { type: "SharePreempted", proposer: seat }).map((one) => one.to_proposer),
    ...happened(game, { type: "AidTaken", seat }).map((one) => one.amount),
    ...happened(game, { type: "IncomePaid" }, { type: "CoastToCoastPaid" }).map(
      (one) => one.paid[seat],
    ),
  ]);

/** This is 0 if a director paid a secret price, because the change is then not known.
 * @param {Game} game @param {string} company */
export function treasuryChange(game, company) {
  if (happened(game, { type: "DirectorBoughtUnseen", company }).length) return 0;
  return sum(
    happened(game, { company }).map((event) => {
      if (event.type === "CompanyFounded") return event.price;
      return event.type === "CityBought" ? -event.cost : (event.to_treasury ?? 0);
    }),
  );
}

/** @param {Game} game @param {number} seat */
export const newsOfSeat = (game, seat) =>
  happened(
    game,
    { type: "SharePreempted", proposer: seat },
    { type: "DirectorChanged", seat },
    { type: "AidTaken", seat },
    { type: "Passed", seat },
  ).map((event) => game.t(`news.${event.type}`, event));

/** The director's answer to the viewer's own offer, which the desk shows beside the next choice.
 * @param {Game} game */
export const answersToViewer = (game) =>
  happened(game, { type: "SharePreempted", proposer: game.seat })
    .slice(-1)
    .map((event) => game.t("event.SharePreempted", event));
