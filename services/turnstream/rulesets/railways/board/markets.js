/** The columns of shares and of cities. */

import { classes, findMove, html, SeatChip, StepButton, Tip } from "/static/kit.js";
import { CityFace, explainCity, explainShare, ShareFace } from "./cards.js";
import { Desk } from "./desk.js";
import { bottom, cardNamed } from "./lookup.js";
import { takers } from "./recent.js";

/** @import { Game, Share } from "./types.js" */
/** @typedef {{game: Game, chosen: number | null, choose: (column: number) => void}} Props */

/** @param {Props} props */
export function ShareMarket(props) {
  const { game } = props;
  return html`<${Market}
    ...${props}
    phase="shares"
    columns=${game.state.share_columns}
    show=${(/** @type {Share} */ share, /** @type {boolean} */ whole) => ({
      face: html`<${ShareFace} game=${game} share=${share} whole=${whole} />`,
      tip: explainShare(game, share),
    })}
  />`;
}

/** @param {Props} props */
export function CityMarket(props) {
  const { game } = props;
  return html`<${Market}
    ...${props}
    phase="cities"
    columns=${game.state.city_columns}
    show=${(/** @type {string} */ name, /** @type {boolean} */ whole) => {
      const card = cardNamed(game, "city", name);
      return {
        face: html`<${CityFace} card=${card} whole=${whole} />`,
        tip: explainCity(game, card),
      };
    }}
  />`;
}

/**
 * @template T
 * @param {Props & {phase: string, columns: T[][],
 *   show: (card: T, whole: boolean) => {face: unknown, tip: string}}} props
 */
function Market({ game, chosen, choose, phase, columns, show }) {
  const { state, legal, t } = game;
  const open = state.phase === phase;
  const left = columns.flat().length;
  const hasDesk = (state.phase === "cities") === (phase === "cities");
  const choosing = hasDesk && legal.length > 0;
  const atDesk = chosen !== null || Boolean(state.offer || state.founding);

  /** @param {T} card */
  function covered(card) {
    const { face, tip } = show(card, false);
    // The Tab key skips covered cards, because there may be sixty on the way to a move.
    return html`<div class="rw-covered">
      <${Tip} text=${tip}><span class="rw-card" tabindex="-1">${face}</span><//>
    </div>`;
  }

  /** @param {T} card @param {number} column */
  function available(card, column) {
    const { face, tip } = show(card, true);
    const offered = open && state.offer?.column === column;
    // The chosen card has no tip, because the tip would cover the desk that explains it.
    return html`<div class="rw-bottom">
      <${Tip} text=${open && chosen === column ? "" : tip}>
        ${
          open && findMove(legal, { column })
            ? html`<${StepButton}
                game=${game}
                towards=${{ column }}
                class=${classes("rw-card legal", chosen === column && "rw-chosen")}
                aria-pressed=${chosen === column}
                onClick=${() => choose(column)}
              >${face}<//>`
            : html`<span class=${classes("rw-card", offered && "rw-chosen")} tabindex="0">${face}</span>`
        }
      <//>
    </div>`;
  }

  // The available cards lie in one row above the desk, so that a phone shows the whole choice
  // however long the columns are.
  return html`<section class=${classes(`rw-market rw-market-${phase}`, open && "rw-open")}>
    <h3>
      ${t(`phase.${phase}`)}
      ${
        open && state.last_round
          ? html`<small class="rw-last">${t("left.last", { left })}</small>`
          : html`<small>${t(`left.${phase}`, { left, seats: state.cash.length })}</small>`
      }
    </h3>
    <div class="rw-columns">${columns.map((cards) => html`<div>${cards.slice(0, -1).map(covered)}</div>`)}</div>
    <div class="rw-counter" data-choice=${(choosing && !atDesk) || undefined}>
      <div class="rw-columns">
        ${columns.map(
          (cards, column) => html`<div class="rw-column">
            ${cards.length ? available(bottom(cards), column) : html`<div class="rw-empty">${t("market.empty")}</div>`}
            <${Letter} game=${game} market=${phase} column=${column} />
          </div>`,
        )}
      </div>
      ${hasDesk && html`<${Desk} game=${game} chosen=${chosen} isChoice=${choosing && atDesk} />`}
    </div>
  </section>`;
}

/** A column's letter, with whoever has just taken a card from it.
 * @param {{game: Game, market: string, column: number}} props */
function Letter({ game, market, column }) {
  const seats = takers(game, market, column);
  const says = game.t("news.taken", { seats });
  return html`<div class="rw-letter">
    ${game.t(`column.${column}`)}
    ${
      seats.length > 0 &&
      html`<${Tip} text=${says}>
        <span class="rw-takers" role="img" aria-label=${says} data-recent>
          ${seats.map((seat) => html`<${SeatChip} seat=${seat} />`)}
        </span>
      <//>`
    }
  </div>`;
}
