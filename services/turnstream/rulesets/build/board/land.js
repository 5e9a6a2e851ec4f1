/** A land with its buildings, each of which can be the target of the chosen card. */

import { classes, findMove, html, MoveButton, StepButton, Tip } from "/static/kit.js";
import { Building, explain, nameOf, Scenery } from "./card.js";
import { offers } from "./choice.js";
import { changesTo } from "./recent.js";

/** @import { Game, Move } from "./types.js" */
/** @typedef {{game: Game, owner: number, place: number}} Where */

/** @param {{points: number}} props */
const Cost = ({ points }) => (points > 0 ? html`<b class="change">−${points}</b>` : null);

/** A button that shows only a picture, and so has its move's text as a label.
 * @param {{game: Game, move: Move}} props */
function Target(props) {
  const label = props.game.t(`move.${props.move.type}`, props.move);
  return html`<${MoveButton} ...${props} aria-label=${label} title=${label} />`;
}

/** @param {Where} props */
export function LandTile({ game, owner, place }) {
  const { t } = game;
  const land = game.state.players[owner].lands[place];
  const card = game.card(land.card);
  const [destroy] = offers(game, { type: "DestroyLand", target: owner, land: place });
  const loss = game.losses.find((each) => each.seat === owner && each.land === place);
  const { laid, hit, added } = changesTo(game, owner, place);
  // Copies of a building look alike, so the last ones of each name are taken as the new ones.
  /** @param {string[]} names @param {string} name */
  const copies = (names, name) => names.filter((each) => each === name).length;
  const fresh = land.buildings.map(
    (name, slot) => copies(land.buildings.slice(slot), name) <= copies(added, name),
  );
  const slots = Array.from({ length: land.room }, (_, slot) =>
    slot < land.buildings.length
      ? html`<${Built} ...${{ game, owner, place, slot }} doomed=${loss?.slot === slot} fresh=${fresh[slot]} />`
      : html`<${Vacant} ...${{ game, owner, place }} next=${slot === land.buildings.length} />`,
  );
  return html`<li class="land">
    <div class=${classes("tile", loss?.slot === null && "doomed")} data-recent=${laid || hit || undefined}>
      <${Scenery} terrain=${card.terrain} />
      <span class="terrain">${t("show.terrain", card)}</span>
      <div class="slots" inert=${Boolean(destroy)}>${slots}</div>
      ${loss?.slot === null && html`<${Cost} points=${loss.points} />`}
      ${
        destroy &&
        html`<${Target} game=${game} move=${destroy} class="cover legal target">
          <${Cost} points=${land.points} />
        <//>`
      }
    </div>
    <${Tip} text=${explain(t, card)}><span class="caption">${nameOf(t, card)}</span><//>
    ${owner === game.seat && html`<${SaleTag} ...${{ game, owner, place }} />`}
  </li>`;
}

/** @param {Where & {slot: number, doomed: boolean, fresh: boolean}} props */
function Built({ game, owner, place, slot, doomed, fresh }) {
  const { t, choice } = game;
  const building = game.state.players[owner].lands[place].buildings[slot];
  const card = game.card(building);
  const aim = { target: owner, land: place, building };
  const moves = offers(game, aim);
  const picture = html`<${Building} card=${card} />`;
  const justMoved = owner === game.seat && moves[0]?.type === "StealBuilding";
  const marked = justMoved ? picture : html`${picture}<${Cost} points=${card.points} />`;
  if (choice && moves.length > 1) {
    return html`<${StepButton}
      game=${game}
      towards=${aim}
      class=${classes("slot legal", !choice.move.building && "target")}
      aria-label=${t("board.steal", aim)}
      onClick=${() => game.choose({ ...choice, move: { ...choice.move, ...aim } })}
    >${marked}<//>`;
  }
  if (moves.length === 1) {
    return html`<${Target} game=${game} move=${moves[0]} class="slot legal target">
      ${marked}
    <//>`;
  }
  const worth = html`<b class=${classes("worth", card.points > 1 && "golden")}>${card.points}</b>`;
  return html`<span class=${classes("slot", doomed && "doomed")} data-recent=${fresh || undefined}>
    <${Tip} text=${explain(t, card)}>
      <span class="standing" role="img" aria-label=${explain(t, card)}>
        ${doomed ? marked : html`${picture}${worth}`}
      </span>
    <//>
  </span>`;
}

/** @param {Where & {next: boolean}} props */
function Vacant({ game, owner, place, next }) {
  const stolen = game.choice?.move.building;
  const [move] = offers(game, stolen ? { onto: place } : { type: "Build", land: place });
  if (!move || !next || owner !== game.seat) {
    return html`<span class="slot vacant" role="img" aria-label=${game.t("board.free")}></span>`;
  }
  const card = game.card(stolen ?? move.card ?? "");
  return html`<${Target} game=${game} move=${move} class="slot ghost legal target">
    <${Building} card=${card} /><b class="change gain">+${card.points}</b>
  <//>`;
}

/** @param {Where} props */
function SaleTag({ game, owner, place }) {
  const move = { type: "Sell", land: place };
  if (!findMove(game.legal, move)) return null;
  const points = game.state.players[owner].lands[place].sells_for;
  return html`<${StepButton}
    game=${game}
    towards=${move}
    class=${classes("sale", game.choice?.move.land === undefined && offers(game, move).length && "legal target")}
    aria-pressed=${game.choice?.move.type === "Sell" && game.choice.move.land === place}
    onClick=${() => game.choose({ move })}
  >${game.t("board.sell", { points })}<//>`;
}

/** @param {Where} props */
export function NoLand({ game, owner, place }) {
  const [lay] = offers(game, { type: "LayLand" });
  if (!lay || owner !== game.seat || place !== game.state.players[owner].lands.length) {
    return html`<li class="land"><div class="tile bare">${game.t("board.no_land")}</div></li>`;
  }
  return html`<li class="land">
    <${MoveButton} game=${game} move=${lay} class="tile ghost legal target">
      <${Scenery} terrain=${game.card(lay.card ?? "").terrain} />
      <span class="invitation">${game.t("board.lay")}</span>
    <//>
  </li>`;
}
