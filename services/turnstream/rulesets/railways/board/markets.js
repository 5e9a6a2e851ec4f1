// The columns of shares and of cities.

import { html, Tip } from "/static/kit.js";
import { CityFace, explainCity, explainShare, ShareFace } from "./cards.js";
import { cardNamed, classes } from "./model.js";

/** @import { Game, Share } from "./model.js" */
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
  const { state, legal, hint, t } = game;
  const open = state.phase === phase;

  /** @param {T} card @param {number} column @param {boolean} whole */
  function place(card, column, whole) {
    const { face, tip } = show(card, whole);
    if (!(whole && open && legal.some((move) => move.column === column))) {
      const offered = whole && open && state.offer?.column === column;
      // The Tab key skips covered cards, because there may be sixty on the way to a move.
      return html`<${Tip} text=${tip}>
        <span class=${classes({ "rw-card": true, "rw-chosen": offered })} tabindex=${whole ? 0 : -1}>
          ${face}
        </span>
      <//>`;
    }
    const hinted = hint?.column === column;
    return html`<${Tip} text=${tip}>
      <button
        class=${classes({ "rw-card legal": true, "rw-chosen": chosen === column, hinted })}
        data-step
        aria-pressed=${chosen === column}
        onClick=${() => choose(column)}
      >
        ${face}
      </button>
    <//>`;
  }

  return html`<section class=${classes({ [`rw-market rw-market-${phase}`]: true, "rw-open": open })}>
    <h3>
      ${t(`phase.${phase}`)}
      <small>${t(`left.${phase}`, { left: columns.flat().length, seats: state.cash.length })}</small>
    </h3>
    <div class="rw-columns">
      ${columns.map(
        (cards, column) => html`<div class="rw-column">
          ${cards.map((card, row) => {
            const whole = row === cards.length - 1;
            return html`<div key=${row} class=${whole ? "rw-bottom" : "rw-covered"}>
              ${place(card, column, whole)}
            </div>`;
          })}
          ${cards.length === 0 && html`<div class="rw-empty">${t("market.empty")}</div>`}
          <div class="rw-letter">${t(`column.${column}`)}</div>
        </div>`,
      )}
    </div>
  </section>`;
}
