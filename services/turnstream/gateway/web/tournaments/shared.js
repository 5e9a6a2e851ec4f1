/** What the pages of tournaments, and a tournament's tables, all need. */

/** @import { Api } from "../core/types.js" */

import { get } from "../core/api.js";
import { useLoad } from "../core/hooks.js";
import { t } from "../core/language.js";
import { tellApart } from "../core/names.js";
import { useRef } from "../core/preact.js";
import { local } from "../core/root.js";
import { isMe } from "../core/seats.js";
import { NAMES_EVERY } from "../core/session.js";
import { addStyles } from "../core/styles.js";

/** @typedef {Api["TournamentDocument"]} Tournament */

const LIVE_EVERY = 3000;
/** Each entrant makes the answer longer, and is one more who asks for it. */
const SLOWER_PER_ENTRANT = 15;

export const loadStyles = () => addStyles(local("/static/tournaments/tournaments.css"));

/** A tournament, kept up to date. With no id, nothing is asked for.
 * @param {string | null | undefined} id */
export function useTournament(id) {
  /** @returns {Promise<Tournament> | null} */
  const load = () => (id ? get(`/tournaments/${id}`) : null);
  const every = useRef(LIVE_EVERY);
  const answer = useLoad(load, [id], id ? every.current : 0);
  every.current =
    (answer.data?.ending ? NAMES_EVERY : LIVE_EVERY) +
    SLOWER_PER_ENTRANT * (answer.data?.entrants ?? 0);
  return answer;
}

/** @param {{name: string | null}} tournament */
export const titleOf = ({ name }) => name ?? t("tournament.unnamed");

/** @param {Api["TournamentSummary"]} tournament */
export const stageOf = ({ status, ending, round, planned_rounds }) =>
  t(`tournament.stage.${ending ?? status}`, { round, planned_rounds });

/** @param {Tournament} tournament */
export const myStanding = ({ standings }) => standings.find((one) => isMe(one.player_id));

/** The table at which the viewer is playing now. @param {Tournament} tournament */
export const myGame = ({ rounds }) =>
  rounds
    .at(-1)
    ?.games.find(
      ({ status, players }) => status === "playing" && players.some((one) => isMe(one.player_id)),
    );

/** Gives a function from an entrant's or the organiser's id to their name. @param {Tournament} tournament */
export const namesIn = ({ standings, organiser, organiser_name }) =>
  tellApart([...standings, { player_id: organiser, name: organiser_name }]);
