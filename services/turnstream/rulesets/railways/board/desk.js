/** Where a move is completed: the price, the director's answer, the start city, the buying company. */

import {
  classes,
  findMove,
  html,
  MoveButton,
  movesLike,
  News,
  Stepper,
  Tip,
  useEffect,
  useRef,
  useState,
} from "/static/kit.js";
import { CityFace, explainCity, Nameplate } from "./cards.js";
import { preemption, prospects, purchase, sale } from "./consequences.js";
import {
  bottom,
  cardNamed,
  cityOnSale,
  companyNamed,
  companyOnSale,
  money,
  priceOf,
} from "./lookup.js";
import { answersToViewer } from "./recent.js";

/** @import { Company, Game, Move, Offer } from "./types.js" */
/** @typedef {{game: Game, moves: Move[]}} Choice */

const USUAL_PRICE = 600;
const PRICE_STEP = 100;

/** @param {{game: Game, chosen: number | null, isChoice: boolean}} props */
export function Desk({ game, chosen, isChoice }) {
  const desk = useRef(/** @type {HTMLElement | null} */ (null));
  useEffect(() => {
    if (chosen !== null) desk.current?.focus({ preventScroll: true });
  }, [chosen]);
  return html`<div
    ref=${desk}
    tabindex="-1"
    class=${classes("rw-desk", game.legal.length && "rw-mine")}
    data-choice=${isChoice || undefined}
  >
    ${chosen === null && game.state.preempted && !game.state.offer && html`<${News} lines=${answersToViewer(game)} />`}
    <${Business} game=${game} chosen=${chosen} />
  </div>`;
}

/** @param {{game: Game, chosen: number | null}} props */
function Business({ game, chosen }) {
  const { state, legal, t } = game;
  if (state.offer) return html`<${Answer} game=${game} offer=${state.offer} />`;
  if (state.founding) return html`<${StartCities} game=${game} />`;
  if (!legal.length) return html`<p class="rw-advice">${t(`about.${state.phase}`)}</p>`;

  const moves = movesLike(legal, { column: chosen });
  const Chosen = state.phase === "cities" ? Buyers : ShareTerms;
  const aid = findMove(legal, { type: "TakeAid" });
  return html`
    ${
      moves.length
        ? html`<${Chosen} key=${`${chosen} ${game.hint?.price}`} game=${game} moves=${moves} />`
        : html`<p class="rw-advice">
            ${state.phase === "shares" && html`<b>${t("advice.cash", { cash: state.cash[game.seat ?? 0] })} </b>`}
            ${t(aid ? "advice.aid" : `advice.${state.phase}`)}
          </p>`
    }
    <${MoveButton} game=${game} move=${aid} class="primary" />
    <${MoveButton} game=${game} move=${findMove(legal, { type: "Pass" })} class="rw-pass">
      ${t(`pass.${state.phase}`)}
    <//>
  `;
}

/** Shows one possible outcome, as a button if the viewer can choose it.
 * @param {{game: Game, title: unknown, lines: string[], move?: Move}} props */
function Outcome({ game, title, lines, move }) {
  const body = html`<b>${title}</b>${lines.map((line) => html`<span>${line}</span>`)}`;
  return move
    ? html`<${MoveButton} game=${game} move=${move} class="rw-outcome legal">${body}<//>`
    : html`<div class="rw-outcome">${body}</div>`;
}

/** @param {Choice} props */
function ShareTerms({ game, moves }) {
  const { state, hint, t } = game;
  const { type, column } = moves[0];
  const company = companyOnSale(state, moves[0]);
  const prices = moves.map((move) => priceOf(state, move));
  const usual = prices.find((price) => price >= USUAL_PRICE) ?? bottom(prices);
  const [named, setPrice] = useState((hint?.column === column && hint?.price) || usual);
  const price = prices.includes(named) ? named : usual;
  const move = moves[prices.indexOf(price)];
  return html`<div class="rw-deal">
    <div class="rw-price">
      <${Nameplate} game=${game} name=${company.name} />
      ${
        type !== "BuyAsDirector" &&
        html`<${Stepper} values=${prices} value=${price} onChange=${setPrice} label=${t("price")} format=${money} />`
      }
      <${MoveButton} game=${game} move=${move} class="primary">
        ${t(`confirm.${type}`, { price })}
      <//>
    </div>
    <div class="rw-outcomes" aria-live="polite">
      ${prospects(game, move).map(
        ([title, lines]) => html`<${Outcome} game=${game} title=${title} lines=${lines} />`,
      )}
    </div>
    ${type === "ProposePrice" && html`<${Cap} game=${game} company=${company} highest=${bottom(prices)} />`}
  </div>`;
}

/** R9b: says why the prices stop short of the viewer's cash.
 * @param {{game: Game, company: Company, highest: number}} props */
function Cap({ game: { state, seat, t }, company: { director }, highest }) {
  if (highest + PRICE_STEP > (state.cash[seat ?? 0] ?? 0)) return null;
  return html`<small>${t("price.capped", { director, cash: state.cash[director ?? 0], highest })}</small>`;
}

/** @param {{game: Game, offer: Offer}} props */
function Answer({ game, offer }) {
  const { state, legal, t } = game;
  const company = companyNamed(state, offer.company);
  const mine = legal.length > 0;
  const allow = findMove(legal, { type: "Allow" });
  const preempt = findMove(legal, { type: "Preempt" });
  return html`<div class="rw-deal">
    <div class="rw-price">
      <${Nameplate} game=${game} name=${offer.company} />
      <span>${t("offer", { proposer: state.turn })}</span>
      <b class="rw-cash">${money(offer.price)}</b>
    </div>
    <div class="rw-outcomes">
      <${Outcome}
        game=${game}
        move=${allow}
        title=${t(mine ? "move.Allow" : "if.allowed", offer)}
        lines=${sale(game, company, offer.price)}
      />
      <${Outcome}
        game=${game}
        move=${preempt}
        title=${t(mine ? "move.Preempt" : "if.preempted", offer)}
        lines=${mine && !preempt ? [t("then.too_dear")] : preemption(game, company, offer.price)}
      />
    </div>
  </div>`;
}

/** @param {{game: Game}} props */
function StartCities({ game }) {
  const { state, legal, t } = game;
  return html`<div class="rw-deal">
    <div class="rw-price">
      <${Nameplate} game=${game} name=${state.founding} />
      <span>${t("advice.start")}</span>
    </div>
    <div class="rw-starts">
      ${state.start_cities.map((name) => {
        const card = cardNamed(game, "start", name);
        const move = findMove(legal, { city: name });
        const face = html`<${CityFace} card=${card} whole />`;
        return html`<div class="rw-bottom">
          <${Tip} text=${explainCity(game, card)}>
            ${
              move
                ? html`<${MoveButton} game=${game} move=${move} class="rw-card legal">${face}<//>`
                : html`<span class="rw-card">${face}</span>`
            }
          <//>
        </div>`;
      })}
    </div>
  </div>`;
}

/** @param {Choice} props */
function Buyers({ game, moves }) {
  return html`<div class="rw-deal">
    <div class="rw-price"><b>${game.t("buy_for", cityOnSale(game, moves[0]))}</b></div>
    <div class="rw-outcomes rw-buyers">
      ${moves.map(
        (move) => html`<${Outcome}
          game=${game}
          move=${move}
          title=${html`<${Nameplate} game=${game} name=${move.company} />`}
          lines=${purchase(game, move)}
        />`,
      )}
    </div>
    ${whyNotOthers(game, moves).map((line) => html`<small>${line}</small>`)}
  </div>`;
}

/** Why the viewer's other companies cannot buy the chosen city.
 * @param {Game} game @param {Move[]} moves */
function whyNotOthers({ state, seat, t }, moves) {
  const viewer = seat ?? 0;
  const others = state.companies.filter(
    ({ name, holdings }) => holdings[viewer] && !findMove(moves, { company: name }),
  );
  return Object.entries({
    "cannot.bought": others.filter(({ buyers }) => buyers.includes(viewer)),
    "cannot.pay": others.filter(({ buyers }) => !buyers.includes(viewer)),
  })
    .filter(([, some]) => some.length)
    .map(([key, some]) => t(key, { companies: some.map(({ name }) => name) }));
}
