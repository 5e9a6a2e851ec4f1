/** What holds a table up, or needs an answer, shown above the board. */

/** @import { Scene } from "./board.js" */
/** @import { LiveTable } from "./live.js" */

import { ApiError } from "../core/api.js";
import { explain, t, together } from "../core/language.js";
import { html, useEffect, useState } from "../core/preact.js";
import { emptySeats, madeByMe, mySeats } from "../core/seats.js";
import { Action } from "../ui/controls.js";
import { Icon } from "../ui/icon.js";
import { AddBot, Join } from "./seating.js";

const SLOW_MOVE = 2500;

/** @typedef {{live: LiveTable, scene: Scene}} Props */

/** @param {{icon: string, text: string, children?: unknown}} props */
export const Banner = ({ icon, text, children }) =>
  html`<div class="ts-banner"><${Icon} name=${icon} /><p role="status">${text}</p>${children}</div>`;

/** @param {{live: LiveTable}} props */
export function Trouble({ live }) {
  const { trouble, table, moving } = live.value;
  const [slow, setSlow] = useState(false);
  useEffect(() => {
    if (!moving) return setSlow(false);
    const timer = setTimeout(() => setSlow(true), SLOW_MOVE);
    return () => clearTimeout(timer);
  }, [moving]);

  const code = trouble ?? (table?.stopped && "table_stopped");
  if (!code) return moving && slow && html`<${Banner} icon="clock" text=${t("banner.sending")} />`;
  const lasting = code === "table_stopped" || code === "ruleset_unavailable";
  const text = lasting ? explain(new ApiError({ status: 503, code })) : t("banner.reconnecting");
  return html`<${Banner} icon="warning" text=${text} />`;
}

/** @param {Props} props */
function UndoRequest({ live, scene: { view, table, names } }) {
  const asked = view.undo_request;
  if (!asked) return null;
  const own = mySeats(table);
  const answer = (/** @type {boolean} */ agree) => () => live.ask("undo/answer", { agree });
  const data = {
    name: names[asked.seat],
    others: together(asked.waiting_for.map((seat) => names[seat])),
  };
  if (asked.waiting_for.some((seat) => own.includes(seat))) {
    return html`<${Banner} icon="undo" text=${t("undo.asks_you", data)}>
      <${Action} class="primary" does=${answer(true)}>${t("undo.agree")}<//>
      <${Action} does=${answer(false)}>${t("undo.decline")}<//>
    <//>`;
  }
  const mine = own.includes(asked.seat);
  return html`<${Banner} icon="undo" text=${t(mine ? "undo.you_asked" : "undo.asks", data)}>
    ${mine && html`<${Action} does=${answer(false)}>${t("undo.withdraw")}<//>`}
  <//>`;
}

/** @param {Props} props */
export function Banners({ live, scene }) {
  const { table, view } = scene;
  if (view.status !== "playing") return null;
  const away = mySeats(table)
    .map((seat) => table.players[seat])
    .filter((who) => who.bot);
  const timedOut = away.some((who) => !who.resigned);
  return html`
    ${
      away.length > 0 &&
      html`<${Banner} icon="bot" text=${t(timedOut ? "banner.timed_out" : "banner.resigned")}>
        ${timedOut && html`<${Action} class="primary" does=${() => live.ask("resume")}>${t("seat.resume")}<//>`}
      <//>`
    }
    ${
      table.paused &&
      html`<${Banner} icon="pause" text=${t("entry.ClocksPaused")}>
        ${madeByMe(table) && html`<${Action} does=${() => live.ask("pause", { paused: false })}>${t("clock.resume")}<//>`}
      <//>`
    }
    ${
      emptySeats(table).length > 0 &&
      html`<${Banner} icon="person" text=${t("banner.vacant")}>
        <${Join} live=${live} table=${table} /><${AddBot} live=${live} table=${table} />
      <//>`
    }
    <${UndoRequest} live=${live} scene=${scene} />`;
}
