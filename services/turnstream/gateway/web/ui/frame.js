/** What surrounds every page. */

import { loadGames } from "../core/games.js";
import { useLoad } from "../core/hooks.js";
import {
  markRead,
  myTables,
  notices,
  particulars,
  readUpTo,
  tableInView,
  tablesAwaitingMe,
} from "../core/inbox.js";
import { ago, t } from "../core/language.js";
import { html, useEffect, useState } from "../core/preact.js";
import { local } from "../core/root.js";
import { path } from "../core/router.js";
import { myDeadline, opponentsAt } from "../core/seats.js";
import { host, me } from "../core/session.js";
import { useStore } from "../core/store.js";
import { ModerationLink } from "../moderation/marks.js";
import { Dialog } from "./dialog.js";
import { Icon } from "./icon.js";
import { LanguageAndTheme } from "./preferences.js";
import { complain } from "./toast.js";

const NOTICES_SHOWN = 20;

/** What the bell lists: every table that waits for the player, then the latest other notices. A
 * notice of a turn that has been played is left out. */
function useBellItems() {
  const [all, shown] = [useStore(notices), useStore(tableInView)];
  const turns = useStore(myTables)
    .filter((table) => (table.table_id === shown?.id ? shown.myTurn : table.your_turn))
    .map((table) => {
      const { table_id, ruleset, updated_at } = table;
      const notice = all.find((one) => one.table_id === table_id && one.type === "your_turn");
      const at = notice?.at ?? updated_at ?? 0;
      const facts = { opponents: opponentsAt(table), deadline: myDeadline(table) };
      return {
        id: table_id,
        type: "your_turn",
        table_id,
        ruleset,
        at,
        ...facts,
        noticed: Boolean(notice),
      };
    });
  const others = all.filter((notice) => notice.type !== "your_turn").slice(0, NOTICES_SHOWN);
  return [...turns, ...others.map((notice) => ({ ...notice, noticed: true }))];
}

/** @param {{onClose: () => void}} props */
function Inbox({ onClose }) {
  const items = useBellItems();
  const [readBefore] = useState(readUpTo.value);
  const games = useLoad(loadGames, []).data;
  useEffect(() => void markRead().catch(complain), [notices.value]);
  return html`<${Dialog} title=${t("inbox.title")} onClose=${onClose}>
    ${!items.length && html`<p class="ts-empty">${t("inbox.empty")}</p>`}
    <ul class="ts-notices">
      ${items.map(
        ({ id, type, table_id, ruleset, at, noticed, ...facts }) => html`<li key=${id}>
          <a href=${local(`/tables/${table_id}`)} onClick=${onClose}>
            <b>${t(`notice.${type}`)}</b>
            ${noticed && at > readBefore && html`<span class="ts-tag ts-lit">${t("inbox.new")}</span>`}
            <small>${particulars(games?.find((game) => game.info.id === ruleset)?.name, facts)} · ${ago(at)}</small>
          </a>
        </li>`,
      )}
    </ul>
    <a href=${local("/me")} onClick=${onClose}>${t("inbox.settings")}</a>
  <//>`;
}

function Bell() {
  const [open, setOpen] = useState(false);
  const read = useStore(readUpTo);
  const unread = useBellItems().filter(
    ({ at, table_id, noticed }) => noticed && at > read && table_id !== tableInView.value?.id,
  );
  const count = new Set(unread.map((notice) => notice.table_id)).size;
  return html`<button class="ts-bare" aria-label=${t("inbox.label", { count })} onClick=${() => setOpen(true)}>
      <${Icon} name="bell" />${count > 0 && html`<span class="ts-count">${count}</span>`}
    </button>
    ${open && html`<${Inbox} onClose=${() => setOpen(false)} />`}`;
}

function NextTable() {
  useStore(myTables);
  useStore(tableInView);
  const others = tablesAwaitingMe();
  if (!others.length || path.value === "/") return null;
  return html`<a class="ts-tag ts-lit" href=${local(`/tables/${others[0].table_id}`)}>
    ${t("bar.next")}${others.length > 1 && ` (${others.length})`}
  </a>`;
}

export function Header() {
  const player = me.value;
  const isStranger = host.value?.members_only && !player;
  return html`<header class="ts-header">
    <button class="ts-skip" onClick=${() => document.querySelector("main")?.focus()}>${t("nav.skip")}</button>
    <a class="ts-brand" href=${local("/")}><img src=${local("/static/icon.svg")} alt="" /><span>${host.value?.name}</span></a>
    <nav aria-label=${t("nav.label")} hidden=${isStranger}>
      <${NextTable} />
      <a class="ts-bare ts-spare" href=${local("/tournaments")} title=${t("tournaments.title")}>
        <${Icon} name="cup" /><span class="ts-wordy">${t("tournaments.title")}</span>
      </a>
      <a class="ts-bare ts-spare" href=${local("/leaderboards")} title=${t("nav.leaderboards")}>
        <${Icon} name="crown" /><span class="ts-wordy">${t("nav.leaderboards")}</span>
      </a>
      <${ModerationLink} />
      ${player && html`<${Bell} />`}
      <a class="ts-bare" href=${local("/me")} title=${t("nav.me")}>
        <${Icon} name="person" /><bdi class="ts-wordy">${player?.name ?? t("nav.sign_up")}</bdi>
      </a>
    </nav>
  </header>`;
}

export function Footer() {
  return html`<footer class="ts-footer">
    ${host.value?.about && html`<a href=${local("/about")}>${t("about.title")}</a>`}
    <a href=${local("/logs")}>${t("nav.logs")}</a>
    <${LanguageAndTheme} />
  </footer>`;
}
