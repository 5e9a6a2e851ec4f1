/** The viewer's way to a move: a card, then perhaps a player, then a place. */

import { movesLike, useMemo, useState } from "/static/kit.js";
import { lossesAhead } from "./consequences.js";

/** @import { Card, Choice, Game, Move, Props } from "./types.js" */

export const MAX_LANDS = 3;
export const MAX_INVESTED = 3;

/** The page's properties, with the viewer's choice so far. @param {Props} props @returns {Game} */
export function useChoice(props) {
  const { state, seat, cards, legal } = props;
  const byName = useMemo(() => new Map(cards.map((each) => [each.name, each])), [cards]);
  const card = (/** @type {string} */ name) => /** @type {Card} */ (byName.get(name));
  // A choice lasts only as long as the position in which it was made.
  const position = `${props.version}/${seat}`;
  const [made, setMade] = useState({ position, choice: /** @type {Choice | null} */ (null) });
  const choice = made.position === position ? made.choice : null;
  const offered = choice ? movesLike(legal, choice.move) : [];
  // The rules let players attack themselves, but they seldom mean to, so the viewer comes last.
  const victims = [...new Set(offered.flatMap((move) => move.target ?? []))].sort(
    (a, b) => Number(a === seat) - Number(b === seat),
  );
  return {
    ...props,
    card,
    choice,
    choose: (next) => setMade({ position, choice: next }),
    offered,
    victims: choice?.move.building ? [] : victims,
    aim: choice && aimOf(choice, offered, victims, seat),
    losses: lossesAhead(state, card, offered),
  };
}

/** The seat on whose lands the next click falls, or null if it falls on none.
 * @param {Choice} choice @param {Move[]} offered @param {number[]} victims
 * @param {number | null} seat */
function aimOf(choice, offered, victims, seat) {
  if (choice.move.type === "Sell") return choice.move.land === undefined ? seat : null;
  const atHome = movesLike(offered, { type: "LayLand" }, { type: "Build" });
  if (atHome.length || choice.move.building) return seat;
  if (!offered.some((move) => move.land !== undefined)) return null;
  return choice.victim ?? (victims.length === 1 ? victims[0] : null);
}

/** The moves that fit the choice and have these fields too.
 * @param {Game} game @param {Partial<Move>} part */
export const offers = (game, part) => movesLike(game.offered, part);
