/** A game, moment by moment, on its real board. */

/** @import { Moment, Table } from "../core/types.js" */
/** @import { Audit } from "./audit.js" */

import { API } from "../core/api.js";
import { useGame } from "../core/games.js";
import { useLoad } from "../core/hooks.js";
import { t } from "../core/language.js";
import { html, useEffect, useMemo, useRef, useState } from "../core/preact.js";
import { mySeats, seatNames } from "../core/seats.js";
import { publicLink } from "../core/session.js";
import { Board } from "../table/board.js";
import { Choices, Rules } from "../table/rules.js";
import { Course, Standings } from "../table/standings.js";
import { StatusLine } from "../table/status.js";
import { Story, useStory } from "../table/story.js";
import { Action, copy, Loading, Problem } from "../ui/controls.js";
import { Icon } from "../ui/icon.js";
import { Tabs } from "../ui/tabs.js";
import { useTitle } from "../ui/title.js";
import { passes, Verdict } from "./audit.js";
import { Chances } from "./chances.js";
import { PlayOn } from "./play-on.js";
import { Transport } from "./transport.js";

const ALL_CARDS = "all";

/**
 * @typedef {object} Props
 * @property {Table} table
 * @property {boolean} hosted the table is of this host, and not from a file
 * @property {(query: URLSearchParams) => Promise<Moment[]>} load
 * @property {{data?: Audit, error?: unknown}} audited
 */

/** Whose eyes and which moment, as the address gives them. @param {Props} props */
function usePosition({ table, hosted, load }) {
  const [asked] = useState(() => new URLSearchParams(hosted ? location.search : ""));
  const choices = table.ended_at ? [ALL_CARDS, ...table.players.keys()].map(String) : [];
  const [eyes, setEyes] = useState(choices.find((one) => one === asked.get("eyes")) ?? choices[0]);
  const [at, setAt] = useState(Number(asked.get("at") ?? (table.ended_at ? 0 : Infinity)));
  // While a game runs, the server picks the only eyes that the reader may have.
  const query = eyes === ALL_CARDS ? "face_up=true" : eyes && `seat=${eyes}`;
  const { data, error } = useLoad(() => load(new URLSearchParams(query)), [eyes]);
  const latest = useRef(data);
  latest.current = data ?? latest.current;
  const moments = latest.current;
  const place = Math.max(0, moments?.findLastIndex(({ version }) => version <= at) ?? 0);

  const wanted = new URLSearchParams(asked);
  if (moments?.length) wanted.set("at", String(moments[place].version));
  if (eyes) wanted.set("eyes", eyes);
  const address = `${location.pathname}?${wanted}`;
  useEffect(() => {
    if (!hosted) return;
    // Browsers refuse a flood of changes to the address.
    const timer = setTimeout(() => history.replaceState(null, "", address), 200);
    return () => clearTimeout(timer);
  }, [address]);

  return { moments, error, place, setAt, eyes, setEyes, choices, address };
}

/** @param {Props} props */
export function Viewer(props) {
  const { table, hosted, audited } = props;
  const { moments, error, place, setAt, eyes, setEyes, choices, address } = usePosition(props);
  const found = useGame(table);
  const [shown, show] = useState("story");
  const [playingOn, setPlayingOn] = useState(false);
  const side = useRef(/** @type {HTMLElement | null} */ (null));
  useTitle(found.data && t("replay.title", { game: found.data.game.name }));
  if (!moments?.length || !found.data) return html`<${Loading} error=${error ?? found.error} />`;

  const { game } = found.data;
  const { view } = moments[place];
  const names = seatNames(table);
  const scene = { ...found.data, table, view, names };
  const path = `/tables/${table.table_id}`;
  const cursor = { cursor: view.version, onPick: setAt };
  const passed = audited.data && passes(audited.data);

  function showAudit() {
    show("audit");
    side.current?.scrollIntoView({ block: "nearest" });
  }

  const tabs = [
    {
      id: "story",
      panel: html`<${StorySoFar} scene=${scene} moments=${moments} place=${place} />`,
    },
    table.result && {
      id: "review",
      panel: html`<div class="ts-manage ts-scroll" tabindex="0">
        ${hosted && html`<${Chances} tableId=${table.table_id} names=${names} ...${cursor} />`}
        <${Course} scene=${scene} moments=${moments} ...${cursor} />
        <${Standings} scene=${scene} result=${table.result} />
      </div>`,
    },
    table.ended_at && {
      id: "audit",
      panel: html`<div class="ts-manage ts-scroll" tabindex="0">
        ${audited.data ? html`<${Verdict} found=${audited.data} />` : html`<${Loading} error=${audited.error} />`}
        <section><h3>${t("choices.title")}</h3><${Choices} game=${game} table=${table} /></section>
      </div>`,
    },
    { id: "rules", panel: html`<${Rules} game=${game} />` },
  ].flatMap((tab) => (tab ? [{ ...tab, label: t(`tab.${tab.id}`) }] : []));

  const tools = html`<div class="ts-row ts-replay-tools">
    ${
      hosted &&
      html`<a class="ts-button ts-small" href=${path}>
        <${Icon} name="back" />${t(table.ended_at || !mySeats(table).length ? "tab.table" : "replay.return")}
      </a>`
    }
    ${
      eyes &&
      html`<select aria-label=${t("replay.eyes")} value=${eyes}
        onChange=${(/** @type {any} */ event) => setEyes(event.target.value)}>
        ${choices.map(
          (one) => html`<option value=${one}>
            ${one === ALL_CARDS ? t("replay.all_cards") : t("replay.eyes_of", { name: names[Number(one)] })}
          </option>`,
        )}
      </select>`
    }
    ${hosted && html`<${Action} class="ts-small" icon="link" does=${() => copy(publicLink(address))}>${t("replay.link")}<//>`}
    ${
      hosted &&
      table.ended_at &&
      html`<a class="ts-button ts-small" href="${API}${path}/log" download="${table.table_id}.jsonl">
          <${Icon} name="download" />${t("replay.download")}
        </a>
        <button class="ts-small" disabled=${!view.to_move.length} onClick=${() => setPlayingOn(true)}>
          <${Icon} name="play" />${t("play_on.title")}
        </button>`
    }
    ${
      audited.data &&
      html`<button class="ts-small" data-passed=${passed} onClick=${showAudit}>
        <${Icon} name=${passed ? "shield" : "warning"} />${t(`audit.passed.${passed}`)}
      </button>`
    }
  </div>`;

  return html`<div class="ts-game" data-version=${view.version}>
    <h1 class="ts-unseen">${t("replay.title", { game: game.name })}</h1>
    <div class="ts-stage">
      <div class="ts-top">
        <div class="ts-status ts-transport">
          <${StatusLine} scene=${scene} />
          <${Transport} place=${place} last=${moments.length - 1}
            onGo=${(/** @type {number} */ to) => setAt(moments[to].version)} />
        </div>
      </div>
      ${tools} ${error && html`<${Problem} error=${error} />`}
      <${Board} scene=${scene} />
    </div>
    <aside class="ts-side" ref=${side}><${Tabs} tabs=${tabs} shown=${shown} onShow=${show} /></aside>
    ${playingOn && html`<${PlayOn} scene=${scene} onClose=${() => setPlayingOn(false)} />`}
  </div>`;
}

/** @param {{scene: import("../table/board.js").Scene, moments: Moment[], place: number}} props */
function StorySoFar({ scene: { game, names }, moments, place }) {
  const events = useMemo(
    () => moments.slice(0, place + 1).flatMap((one) => one.events),
    [moments, place],
  );
  return html`<${Story} lines=${useStory(events, game, names)} since=${moments[place - 1]?.version ?? Infinity}
    mark=${t("replay.this_move")} />`;
}
