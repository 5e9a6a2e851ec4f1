/** A tournament's terms, its points and tie-breaks, and what is needed to check it. */

/** @import { Game } from "../core/games.js" */
/** @import { Tournament } from "./shared.js" */

import { API } from "../core/api.js";
import { language, t } from "../core/language.js";
import { html } from "../core/preact.js";
import { ChoiceList, clockRows, optionRows } from "../table/rules.js";
import { Icon } from "../ui/icon.js";
import { points } from "./results.js";

/** @param {{tournament: Tournament, game?: Game}} props */
export function Terms({ tournament, game }) {
  const { settings } = tournament;
  const rows = [
    [t("tournament.rounds"), tournament.planned_rounds],
    [t("tournament.seats"), tournament.seats],
    ...(game ? optionRows(game, tournament) : []),
    ...clockRows(settings),
    [t("setting.undo"), t(`option.${settings.undo}`)],
    [t("setting.rated"), t(`option.${Boolean(settings.rated) && !tournament.custom_cards}`)],
    [t("setting.public"), t(`setting.public.${settings.public}`)],
  ];
  return html`<section class="ts-card">
    <h2>${t("tournament.terms")}</h2>
    <${ChoiceList} rows=${rows} />
  </section>`;
}

/** @param {{tournament: Tournament}} props */
export function Scoring({ tournament: { scoring } }) {
  const rows = Object.entries(scoring.by_table_size)
    .toReversed()
    .map(([size, places]) => [t("tournament.table_of", { size }), places.map(points).join(" · ")]);
  return html`<section class="ts-card">
    <h2>${t("tournament.scoring")}</h2>
    <p>${t("tournament.scoring.places")}</p>
    <${ChoiceList} rows=${[...rows, [t("tournament.bye"), points(scoring.bye)]]} />
    ${["forfeits", "tie_breaks", "pairing"].map((part) => html`<p>${t(`tournament.scoring.${part}`)}</p>`)}
  </section>`;
}

/** @param {{tournament: Tournament}} props */
export function Evidence({ tournament: { tournament_id, commitment, secret, round } }) {
  // Where numbers have a decimal comma, Excel expects semicolons between cells.
  const semicolons = (0.5).toLocaleString(language.value).includes(",");
  const download = (/** @type {string} */ path, /** @type {string} */ text) =>
    html`<a class="ts-button" download href="${API}/tournaments/${tournament_id}/${path}">
      <${Icon} name="download" />${t(text)}
    </a>`;
  return html`<section class="ts-card">
    <h2>${t("tournament.evidence")}</h2>
    <div class="ts-row">
      ${download(`standings.csv?semicolons=${semicolons}`, "tournament.csv")}
      ${round > 0 && download("export", "tournament.export")}
    </div>
    <small>${t("tournament.evidence.help")}</small>
    <p>${t("tournament.commitment")} <code class="ts-digest">${commitment}</code></p>
    ${secret && html`<p>${t("tournament.secret")} <code class="ts-digest">${secret}</code></p>`}
  </section>`;
}
