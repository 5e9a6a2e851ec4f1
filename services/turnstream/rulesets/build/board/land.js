// A land with its buildings, each of which can be the target of the chosen card.
import { html, Tip } from "/static/kit.js";
import { Building, explain, nameOf, Scenery } from "./card.js";
import { classes, fits, MoveButton, offers } from "./moves.js";

/** @import { Table } from "./types.js" */
/** @typedef {{table: Table, owner: number, place: number}} Where */

/** @param {{points: number}} props */
const Cost = ({ points }) => (points > 0 ? html`<b class="change">−${points}</b>` : null);

/** @param {Where} props */
export function LandTile({ table, owner, place }) {
  const { t } = table;
  const land = table.state.players[owner].lands[place];
  const card = table.card(land.card);
  const [destroy] = offers(table, { type: "DestroyLand", target: owner, land: place });
  const loss = table.losses.find((each) => each.seat === owner && each.land === place);
  const slots = Array.from({ length: land.room }, (_, slot) =>
    slot < land.buildings.length
      ? html`<${Built} ...${{ table, owner, place, slot }} doomed=${loss?.slot === slot} />`
      : html`<${Vacant} ...${{ table, owner, place }} next=${slot === land.buildings.length} />`,
  );
  return html`<li class="land">
    <div class=${classes("tile", loss?.slot === null && "doomed")}>
      <${Scenery} terrain=${card.terrain} />
      <span class="terrain">${t("show.terrain", card)}</span>
      <div class="slots" inert=${Boolean(destroy)}>${slots}</div>
      ${loss?.slot === null && html`<${Cost} points=${loss.points} />`}
      ${
        destroy &&
        html`<${MoveButton} table=${table} move=${destroy} class="cover legal target" unlabelled>
          <${Cost} points=${land.points} />
        <//>`
      }
    </div>
    <${Tip} text=${explain(t, card)}><span class="caption">${nameOf(t, card)}</span><//>
    ${owner === table.seat && html`<${SaleTag} ...${{ table, owner, place }} />`}
  </li>`;
}

/** @param {Where & {slot: number, doomed: boolean}} props */
function Built({ table, owner, place, slot, doomed }) {
  const { t, choice } = table;
  const building = table.state.players[owner].lands[place].buildings[slot];
  const card = table.card(building);
  const aim = { target: owner, land: place, building };
  const moves = offers(table, aim);
  const picture = html`<${Building} card=${card} />`;
  const justMoved = owner === table.seat && moves[0]?.type === "StealBuilding";
  const marked = justMoved ? picture : html`${picture}<${Cost} points=${card.points} />`;
  if (choice && moves.length > 1) {
    return html`<button
      type="button"
      data-step
      class=${classes("slot legal", !choice.move.building && "target", fits(table.hint, aim) && "hinted")}
      aria-label=${t("board.steal", aim)}
      onClick=${() => table.choose({ ...choice, move: { ...choice.move, ...aim } })}
    >${marked}</button>`;
  }
  if (moves.length === 1) {
    return html`<${MoveButton} table=${table} move=${moves[0]} class="slot legal target" unlabelled>
      ${marked}
    <//>`;
  }
  const worth = html`<b class=${classes("worth", card.points > 1 && "golden")}>${card.points}</b>`;
  return html`<span class=${classes("slot", doomed && "doomed")}>
    <${Tip} text=${explain(t, card)}>
      <span class="standing" role="img" aria-label=${explain(t, card)}>
        ${doomed ? marked : html`${picture}${worth}`}
      </span>
    <//>
  </span>`;
}

/** @param {Where & {next: boolean}} props */
function Vacant({ table, owner, place, next }) {
  const stolen = table.choice?.move.building;
  const [move] = offers(table, stolen ? { onto: place } : { type: "Build", land: place });
  if (!move || !next || owner !== table.seat) {
    return html`<span class="slot vacant" role="img" aria-label=${table.t("board.free")}></span>`;
  }
  const card = table.card(stolen ?? move.card ?? "");
  return html`<${MoveButton} table=${table} move=${move} class="slot ghost legal target" unlabelled>
    <${Building} card=${card} /><b class="change gain">+${card.points}</b>
  <//>`;
}

/** @param {Where} props */
function SaleTag({ table, owner, place }) {
  const move = { type: "Sell", land: place };
  if (!table.legal.some((each) => fits(each, move))) return null;
  const points = table.state.players[owner].lands[place].sells_for;
  return html`<button
    type="button"
    data-step="Sell"
    class=${classes("sale", fits(table.hint, move) && "hinted")}
    aria-pressed=${table.offered.some((each) => fits(each, move))}
    onClick=${() => table.choose({ move })}
  >${table.t("board.sell", { points })}</button>`;
}

/** @param {Where} props */
export function NoLand({ table, owner, place }) {
  const [lay] = offers(table, { type: "LayLand" });
  if (!lay || owner !== table.seat || place !== table.state.players[owner].lands.length) {
    return html`<li class="land"><div class="tile bare">${table.t("board.no_land")}</div></li>`;
  }
  return html`<li class="land">
    <${MoveButton} table=${table} move=${lay} class="tile ghost legal target">
      <${Scenery} terrain=${table.card(lay.card ?? "").terrain} />
      <span class="invitation">${table.t("board.lay")}</span>
    <//>
  </li>`;
}
