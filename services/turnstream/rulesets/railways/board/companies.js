/** The five companies: treasury, income, shareholders and the line of cities. */

import { Change, html, mark, SeatChip, Tip } from "/static/kit.js";
import { Icon, Locomotive, Symbols } from "./art.js";
import { explainCity, Nameplate } from "./cards.js";
import { cardNamed, money } from "./lookup.js";
import { sharesGained, treasuryChange } from "./recent.js";

/** @import { Company, Game } from "./types.js" */

/** @param {{game: Game}} props */
export const Companies = ({ game }) =>
  html`<div class="rw-companies">
    ${game.state.companies.map(
      (company, index) => html`<section class="rw-company rw-livery-${index}"
        data-recent=${mark(game, { type: "CompanyFounded", company: company.name })}>
        <h3><${Nameplate} game=${game} name=${company.name} /></h3>
        ${
          company.director === null
            ? html`<p class="rw-unfounded"><${Locomotive} />${game.t("company.unfounded")}</p>`
            : html`<${Accounts} game=${game} company=${company} />
                <${Shareholders} game=${game} company=${company} />
                <${Line} game=${game} company=${company} />`
        }
      </section>`,
    )}
  </div>`;

/** @param {{game: Game, company: Company}} props */
function Accounts({ game, company }) {
  const { t } = game;
  /** @param {string} name @param {unknown} value */
  const figure = (name, value) =>
    html`<${Tip} text=${t(`tip.${name}`, company)}>
      <span class="rw-figure rw-figure-${name}"><small>${t(`company.${name}`)}</small><b>${value}</b></span>
    <//>`;
  return html`<div class="rw-accounts">
    ${figure(
      "treasury",
      html`<${Icon} name="treasury" />${money(company.treasury)}
      <${Change} by=${treasuryChange(game, company.name)} format=${money} />`,
    )}
    ${figure("income", `+${money(company.income)}`)}
    ${figure("per_share", money(company.per_share))}
    ${figure("symbols", html`<${Icon} name="coast" />${company.symbols}`)}
  </div>`;
}

/** @param {{game: Game, company: Company}} props */
function Shareholders({ game, company }) {
  const { names, t } = game;
  return html`<ul class="rw-holders">
    ${company.holdings.map((held, seat) => {
      if (!held) return null;
      const directs = seat === company.director;
      const tip = t("tip.holder", {
        seat,
        held,
        directs,
        pays: company.pays[seat],
        bought: company.buyers.includes(seat),
      });
      return html`<li>
        <${Tip} text=${tip}>
          <span class="rw-holder" data-recent=${mark(game, { type: "DirectorChanged", company: company.name, seat })}>
            <${SeatChip} seat=${seat} name=${names[seat]} />
            ${directs && html`<span role="img" aria-label=${t("director")}><${Icon} name="director" /></span>`}
            <b class="rw-held">×${held}</b>
            <${Change} by=${sharesGained(game, company.name, seat)} />
          </span>
        <//>
      </li>`;
    })}
  </ul>`;
}

/** @param {{game: Game, company: Company}} props */
const Line = ({ game, company }) =>
  html`<ol class="rw-line">
    ${company.cities.map((name, stop) => {
      const card = cardNamed(game, stop ? "city" : "start", name);
      return html`<li>
        <${Tip} text=${explainCity(game, card)}>
          <span class="rw-stop" tabindex="-1" data-recent=${mark(game, { company: company.name, city: name })}>
            <span class="rw-name">${name}</span>
            <${Symbols} count=${card.symbols} />
            <span class="rw-gain">+${card.income}</span>
          </span>
        <//>
      </li>`;
    })}
  </ol>`;
