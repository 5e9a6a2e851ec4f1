/** The panel with a running table's seats, standing orders, clocks and resignation. */

/** @import { Scene } from "./board.js" */
/** @import { LiveTable } from "./live.js" */

import { t } from "../core/language.js";
import { html } from "../core/preact.js";
import { local } from "../core/root.js";
import { mySeats } from "../core/seats.js";
import { host, publicLink } from "../core/session.js";
import { EndOrVoid } from "../moderation/tables.js";
import { Action, CopyBox } from "../ui/controls.js";
import { confirmed } from "../ui/dialog.js";
import { LanguageAndTheme, PlayPreferences } from "../ui/preferences.js";
import { Pause } from "./pausing.js";
import { Choices } from "./rules.js";
import { Seats, StepDown } from "./seating.js";
import { TournamentLink } from "./tournament.js";

/** @typedef {{live: LiveTable, scene: Scene}} Props */

/** @param {Props} props */
function StandingOrders({ live, scene: { game, view } }) {
  if (!game.info.standing_orders.length) return null;
  return html`<section class="ts-orders">
    <h3>${t("orders.title")}</h3>
    <small>${t("orders.help")}</small>
    ${game.info.standing_orders.map((order) => {
      const active = view.orders?.includes(order) ?? false;
      return html`<${Action} role="switch" aria-checked=${active}
        does=${() => live.ask("orders", { order, active: !active })}>${game.label("order", order)}<//>`;
    })}
  </section>`;
}

/** One button for each of the viewer's seats that is still in the game. @param {Props} props */
function Resign({ live, scene: { table, names } }) {
  const own = mySeats(table);
  return own
    .filter((seat) => !table.players[seat].resigned)
    .map((seat) => {
      const name = names[seat];
      const resign = async () =>
        (await confirmed("resign", { name })) && live.ask("resign", { seat });
      return html`<${Action} key=${seat} does=${resign}>${t(own.length > 1 ? "seat.resign_as" : "seat.resign", { name })}<//>`;
    });
}

/** @param {Props & {covered: boolean}} props while the board is `covered`, nothing here shows a
 *   seat's secrets or acts for it */
export function Manage({ live, scene, covered }) {
  const { game, table, view } = scene;
  const playing = view.status === "playing";
  const holder = playing && !covered && view.seat !== null ? table.players[view.seat] : null;

  return html`<div class="ts-manage ts-scroll" tabindex="0">
    <${Seats} live=${live} table=${table} />
    ${playing && html`<${Pause} live=${live} table=${table} />`}
    ${holder && !holder.bot && html`<${StandingOrders} live=${live} scene=${scene} />`}
    <div class="ts-row">
      <${TournamentLink} table=${table} />
      ${
        playing &&
        !covered &&
        html`<a class="ts-button" href=${local(`/tables/${live.id}/replay`)}>${t("replay.look_back")}</a>`
      }
      ${holder && html`<${Resign} live=${live} scene=${scene} />`}
      <${StepDown} live=${live} table=${table} />
      <${EndOrVoid} table=${table} onDone=${() => live.refresh()} />
    </div>
    <section>
      <h3>${t("prefer.title")}</h3>
      <${PlayPreferences} />
      <div class="ts-row"><${LanguageAndTheme} /></div>
      ${holder && html`<a href=${local("/me")}>${t("inbox.settings")}</a>`}
      <a href=${local("/")}>${t("nav.lobby")}</a>
    </section>
    <section>
      <h3>${t("table.link")}</h3>
      <${CopyBox} label=${t("table.link")} text=${publicLink(`/tables/${live.id}`)} />
    </section>
    <section>
      <h3>${t("choices.title")}</h3>
      <${Choices} game=${game} table=${table} />
    </section>
    ${playing && html`<small>${t("table.forgotten", { days: Math.ceil(host.value?.abandon_after_days ?? 0) })}</small>`}
  </div>`;
}
