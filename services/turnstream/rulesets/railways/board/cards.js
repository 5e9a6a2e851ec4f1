/** The faces of shares and cities, and the sentences that explain them. */

import { html } from "/static/kit.js";
import { Emblem, Icon, Locomotive, Skyline, Symbols } from "./art.js";
import { companyNamed, livery, money } from "./lookup.js";

/** @import { Card, Game, Share } from "./types.js" */

/** @param {{game: Game, name: string}} props */
export function Nameplate({ game, name }) {
  const index = livery(game.state, name);
  return html`<span class="rw-plate rw-livery-${index}">
    <${Emblem} livery=${index} /><span class="rw-name">${name}</span>
  </span>`;
}

/** @param {{game: Game, share: Share, whole: boolean}} props */
export function ShareFace({ game, share, whole }) {
  const { state, t } = game;
  const { director } = companyNamed(state, share.company);
  const terms =
    director === null
      ? t(share.minimum ? "share.from" : "share.free", share)
      : t(director === game.seat ? "share.mine" : "share.theirs", { director });
  return html`<span class="rw-share rw-livery-${livery(state, share.company)}">
    <${Nameplate} game=${game} name=${share.company} />
    ${whole && html`<${Locomotive} /><span class="rw-terms rw-name">${director !== null && html`<${Icon} name="director" />`} ${terms}</span>`}
  </span>`;
}

/** @param {Game} game @param {Share} share */
export function explainShare({ state, seat, t }, share) {
  const company = companyNamed(state, share.company);
  if (company.director === null) return t("tip.share.free", { minimum: 100, ...share });
  return t(company.director === seat ? "tip.share.mine" : "tip.share.theirs", company);
}

/** @param {{card: Card, whole: boolean}} props */
export const CityFace = ({ card, whole }) =>
  html`<span class="rw-city">
    <span class="rw-name">${card.name}</span>
    <${Symbols} count=${card.symbols} />
    ${whole && html`<${Skyline} name=${card.name} income=${card.income} />`}
    <span class="rw-values">
      ${card.kind === "city" && html`<span class="rw-cost">${money(card.cost)}</span>`}
      <span class="rw-income">+${card.income}</span>
    </span>
  </span>`;

/** @param {Game} game @param {Card} card */
export const explainCity = ({ t }, card) => t(`tip.${card.kind}`, card);
