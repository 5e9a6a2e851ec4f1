/** The best scores of a game that is played solo. */

/** @import { Game } from "../core/games.js" */
/** @import { Api } from "../core/types.js" */

import { get } from "../core/api.js";
import { useLoad } from "../core/hooks.js";
import { ago, number, t } from "../core/language.js";
import { tellApart } from "../core/names.js";
import { html } from "../core/preact.js";
import { local } from "../core/root.js";
import { isMe } from "../core/seats.js";
import { NAMES_EVERY } from "../core/session.js";
import { optionValue } from "../table/rules.js";
import { Loading } from "../ui/controls.js";

/** @param {string} ruleset @returns {Promise<Api["BestScores"]>} */
const loadLists = (ruleset) => get(`/best-scores/${ruleset}`);

/** @param {{game: Game, list: Api["ScoreList"]}} props */
function ScoreList({ game, list: { ruleset_version: version, options, items } }) {
  const called = tellApart(items);
  const terms = [
    ...Object.entries(options).map(
      ([name, value]) => `${game.label("option", name)}: ${optionValue(game, name, value)}`,
    ),
    version !== game.info.version && t("best.version", { version }),
  ].filter(Boolean);
  return html`${terms.length > 0 && html`<h3>${terms.join(" · ")}</h3>`}
    <table class="ts-table ts-leaders">
      <thead>
        <tr>
          <th scope="col">#</th>
          <th scope="col" class="ts-words">${t("leaders.player")}</th>
          <th scope="col">${t("best.score")}</th>
          <th scope="col">${t("best.when")}</th>
        </tr>
      </thead>
      <tbody>
        ${items.map(
          ({ player_id, score, at, table_id }) => html`<tr data-mine=${isMe(player_id)}>
            <td>${items.findIndex((other) => other.score === score) + 1}</td>
            <th scope="row"><a href=${local(`/players/${player_id}`)}><bdi>${called(player_id)}</bdi></a></th>
            <td><b>${number(score)}</b></td>
            <td>${table_id ? html`<a href=${local(`/tables/${table_id}/replay`)}>${ago(at)}</a>` : ago(at)}</td>
          </tr>`,
        )}
      </tbody>
    </table>`;
}

/** @param {{game: Game}} props */
export function BestScores({ game }) {
  const { id } = game.info;
  const { data, error } = useLoad(() => loadLists(id), [id], NAMES_EVERY);
  if (!data) return html`<${Loading} error=${error} />`;
  return html`<section class="ts-card">
    <h2>${t("best.title")}</h2>
    ${data.lists.map((list) => html`<${ScoreList} game=${game} list=${list} />`)}
    ${!data.lists.length && html`<p class="ts-empty">${t("best.empty")}</p>`}
    <small>${t("best.help")}</small>
  </section>`;
}
