/** A game, moment by moment, on its real board. */

/** @import { Moment } from "../core/types.js" */
/** @import { Scene } from "../table/board.js" */
/** @import { Audit } from "./audit.js" */
/** @import { Source } from "./position.js" */

import { useGame } from "../core/games.js";
import { t } from "../core/language.js";
import { html, useMemo, useRef, useState } from "../core/preact.js";
import { seatNames } from "../core/seats.js";
import { Board } from "../table/board.js";
import { Choices, Rules } from "../table/rules.js";
import { Course, Standings } from "../table/standings.js";
import { StatusLine } from "../table/status.js";
import { Story, useStory } from "../table/story.js";
import { Loading, Problem } from "../ui/controls.js";
import { Icon } from "../ui/icon.js";
import { Tabs } from "../ui/tabs.js";
import { useTitle } from "../ui/title.js";
import { passes, Verdict } from "./audit.js";
import { Chances } from "./chances.js";
import { usePosition } from "./position.js";
import { Tools } from "./tools.js";
import { Transport } from "./transport.js";

/** @param {Source & {audited: {data?: Audit, error?: unknown}}} props */
export function Viewer(props) {
  const { table, hosted, audited } = props;
  const position = usePosition(props);
  const { moments, error, place, setAt } = position;
  const found = useGame(table);
  const [shown, show] = useState("story");
  const side = useRef(/** @type {HTMLElement | null} */ (null));
  useTitle(found.data && t("replay.title", { game: found.data.game.name }));
  if (!moments?.length || !found.data) return html`<${Loading} error=${error ?? found.error} />`;

  const { game } = found.data;
  const { view } = moments[place];
  const names = seatNames(table);
  const scene = { ...found.data, table, view, names };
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
      <${Tools} scene=${scene} hosted=${hosted} position=${position}>
        ${
          audited.data &&
          html`<button class="ts-small" data-passed=${passed} onClick=${showAudit}>
            <${Icon} name=${passed ? "shield" : "warning"} />${t(`audit.passed.${passed}`)}
          </button>`
        }
      <//>
      ${error && html`<${Problem} error=${error} />`}
      <${Board} scene=${scene} />
    </div>
    <aside class="ts-side" ref=${side}><${Tabs} tabs=${tabs} shown=${shown} onShow=${show} /></aside>
  </div>`;
}

/** @param {{scene: Scene, moments: Moment[], place: number}} props */
function StorySoFar({ scene: { game, names }, moments, place }) {
  const events = useMemo(
    () => moments.slice(0, place + 1).flatMap((one) => one.events),
    [moments, place],
  );
  return html`<${Story} lines=${useStory(events, game, names)} since=${moments[place - 1]?.version ?? Infinity}
    mark=${t("replay.this_move")} />`;
}
