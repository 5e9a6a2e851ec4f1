/** The way from a table back to its tournament, and on to the player's next table. */

/** @import { Table } from "../core/types.js" */

import { t } from "../core/language.js";
import { html } from "../core/preact.js";
import { local } from "../core/root.js";
import { myGame, useTournament } from "../tournaments/shared.js";

/** @param {{table: Table}} props */
export const TournamentLink = ({ table: { tournament } }) =>
  tournament &&
  html`<a class="ts-button" href=${local(`/tournaments/${tournament.tournament_id}`)}>
    ${t("tournament.back", tournament)}
  </a>`;

/** The next round begins with no click, so a player who stays at an ended table must see it.
 * @param {{table: Table}} props */
export function WayOn({ table }) {
  const { data: tournament } = useTournament(table.tournament?.tournament_id);
  const next = tournament && myGame(tournament)?.table_id;
  if (!next || next === table.table_id) return html`<${TournamentLink} table=${table} />`;
  return html`<span role="alert">${t("tournament.table_ready", tournament)}</span>
    <a class="ts-button primary" href=${local(`/tables/${next}`)}>${t("tournament.go_to_table")}</a>`;
}
