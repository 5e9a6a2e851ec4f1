/** A table before its game starts. */

/** @import { Game } from "../core/games.js" */
/** @import { Table } from "../core/types.js" */
/** @import { LiveTable } from "./live.js" */

import { commandWithNonce } from "../core/evidence.js";
import { t, together } from "../core/language.js";
import { html, useState } from "../core/preact.js";
import { navigate } from "../core/router.js";
import { emptySeats, inCharge, mySeats, nameOf } from "../core/seats.js";
import { publicLink } from "../core/session.js";
import { EndOrVoid } from "../moderation/tables.js";
import { Action, CopyBox } from "../ui/controls.js";
import { Cover } from "../ui/cover.js";
import { confirmed } from "../ui/dialog.js";
import { Tabs } from "../ui/tabs.js";
import { RoomBanners } from "./banners.js";
import { Chat } from "./chat.js";
import { Choices, Rules } from "./rules.js";
import { AddBot, Join, Seats, StepDown } from "./seating.js";

/** @param {Table} table */
function whatIsAwaited(table) {
  const free = emptySeats(table).length;
  const then = table.settings.auto_start ? ` ${t("waiting.auto_start")}` : "";
  const invited = table.offered_to.map((id) => nameOf(table, id));
  if (free && invited.length) return t("waiting.kept", { names: together(invited) }) + then;
  if (free) return t(table.kept_for.length ? "waiting.declined" : "waiting.seats", { free }) + then;
  if (inCharge(table)) return t("waiting.ready");
  return t("waiting.creator", { name: nameOf(table, table.in_charge) });
}

/** @param {{live: LiveTable, table: Table, game: Game}} props */
export function WaitingRoom({ live, table, game }) {
  const [shown, show] = useState("chat");
  const full = !emptySeats(table).length;
  const start = () => commandWithNonce(`/tables/${live.id}/start`, {}, live.id);

  async function cancel() {
    if (!(await confirmed("cancel"))) return;
    await live.ask("cancel");
    navigate("/");
  }

  const tabs = [
    { id: "chat", label: t("tab.chat"), panel: html`<${Chat} live=${live} />` },
    { id: "rules", label: t("tab.rules"), panel: html`<${Rules} game=${game} />` },
  ];
  return html`<div class="ts-waiting ts-page">
    <div class="ts-stack">
      <${RoomBanners} live=${live} table=${table} />
      <section class="ts-card ts-room">
        <${Cover} game=${game} />
        <header>
          <h1>${game.name}</h1>
          <p role="status">${whatIsAwaited(table)}</p>
        </header>
        <${Join} live=${live} table=${table} />
        <${Seats} live=${live} table=${table} />
        <${AddBot} live=${live} table=${table} />
        ${
          !full &&
          !table.kept_for.length &&
          html`<div class="ts-field">
            <b>${t("waiting.invite")}</b>
            <${CopyBox} label=${t("table.link")} text=${publicLink(`/tables/${live.id}`)} />
          </div>`
        }
        ${
          inCharge(table) &&
          !table.settings.auto_start &&
          html`<div class="ts-room-start">
            <${Action} class="primary" icon="play" disabled=${!full} does=${start}>${t("waiting.start")}<//>
          </div>`
        }
        <div class="ts-row">
          ${
            mySeats(table).length > 0 &&
            html`<${Action} does=${() => live.ask("leave")}>${t("waiting.leave")}<//>`
          }
          <${StepDown} live=${live} table=${table} />
          <${EndOrVoid} table=${table} />
          ${inCharge(table) && html`<${Action} does=${cancel}>${t("waiting.cancel")}<//>`}
        </div>
      </section>
      <section class="ts-card">
        <h2>${t("choices.title")}</h2>
        <${Choices} game=${game} table=${table} />
      </section>
    </div>
    <aside class="ts-side"><${Tabs} tabs=${tabs} shown=${shown} onShow=${show} /></aside>
  </div>`;
}
