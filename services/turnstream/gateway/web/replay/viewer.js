/** A game, moment by moment, on its real board. */

/** @import { Moment } from "../core/types.js" */
/** @import { Scene } from "../table/board.js" */
/** @import { Audit } from "./audit.js" */
/** @import { Source } from "./position.js" */

import { useGame } from "../core/games.js";
import { t } from "../core/language.js";
import { html, useEffect, useMemo } from "../core/preact.js";
import { seatNames, seatNamesAt } from "../core/seats.js";
import { Board } from "../table/board.js";
import { showMarks } from "../table/choice.js";
import { Frame, SheetTool, Tool, usePanels } from "../table/frame.js";
import { useHandOver } from "../table/hot-seat.js";
import { Choices, Rules } from "../table/rules.js";
import { Course, Standings } from "../table/standings.js";
import { StatusLine } from "../table/status.js";
import { linesFor, Story, Told, useStory } from "../table/story.js";
import { Loading, Problem } from "../ui/controls.js";
import { useTitle } from "../ui/title.js";
import { findingsOf } from "./audit.js";
import { Chances } from "./chances.js";
import { usePosition } from "./position.js";
import { Eyes, Tools } from "./tools.js";
import { Transport } from "./transport.js";
import { Verdict } from "./verdict.js";

/** @typedef {Source & {audited: {data?: Audit, error?: unknown}}} Props */

/** The replays that were asked for with all cards open. The host's answer is not trusted to say.
 * @type {WeakSet<Moment[]>} */
const faceUp = new WeakSet();

/** @param {Props} props */
export function Viewer(props) {
  /** @param {URLSearchParams} query */
  async function load(query) {
    const moments = await props.load(query);
    if (moments && query.has("face_up")) faceUp.add(moments);
    return moments;
  }
  const position = usePosition({ ...props, load });
  const { moments, error } = position;
  const found = useGame(props.table);
  useTitle(found.data && t("replay.title", { game: found.data.game.name }), { ofTable: true });
  if (!moments?.length || !found.data) return html`<${Loading} error=${error ?? found.error} />`;
  return html`<${Loaded} ...${props} ...${found.data} position=${position} moments=${moments} />`;
}

/** @param {Props & Pick<Scene, "game" | "board">
 *   & {position: ReturnType<typeof usePosition>, moments: Moment[]}} props */
function Loaded({ table, hosted, audited, game, board, position, moments }) {
  const { error, place, setAt } = position;
  const { view } = moments[place];
  const names = seatNames(table);
  const scene = { game, board, table, view, names: seatNamesAt(table, view.version) };
  const wholeGame = { ...scene, names };
  const cursor = { cursor: view.version, onPick: setAt };
  const findings = useMemo(
    () => audited.data && findingsOf(audited.data, { table, moments, faceUp: faceUp.has(moments) }),
    [audited.data, table, moments],
  );
  const passed = findings?.passed;
  const panels = usePanels();
  // A running game is replayed through the eyes of the seat that is to move now, so at a hot-seat
  // table the replay needs the same cover as the board.
  const handOver = useHandOver({ table, names, view: moments[moments.length - 1].view });
  const covered = Boolean(handOver);
  useEffect(showMarks, [place]);

  const tabs = [
    {
      id: "story",
      panel: !covered && html`<${StorySoFar} scene=${scene} moments=${moments} place=${place} />`,
    },
    table.result && {
      id: "review",
      panel: html`<div class="ts-manage ts-scroll" tabindex="0">
        ${hosted && html`<${Chances} table=${table} names=${names} ...${cursor} />`}
        <${Course} scene=${wholeGame} moments=${moments} ...${cursor} />
        <${Standings} scene=${wholeGame} result=${table.result} />
      </div>`,
    },
    table.ended_at && {
      id: "audit",
      panel: html`<div class="ts-manage ts-scroll" tabindex="0">
        ${audited.data ? html`<${Verdict} found=${audited.data} findings=${findings} />` : html`<${Loading} error=${audited.error} />`}
        <section><h3>${t("choices.title")}</h3><${Choices} game=${game} table=${table} /></section>
      </div>`,
    },
    { id: "rules", panel: html`<${Rules} game=${game} />` },
  ].flatMap((tab) => (tab ? [{ ...tab, label: t(`tab.${tab.id}`) }] : []));

  const status = html`<${StatusLine} scene=${scene} discreet=${covered} /><${Eyes} names=${scene.names} position=${position} />`;
  const strip = html`<${ThisStep} scene=${scene} moments=${moments} place=${place} />
    <${Transport} place=${place} last=${moments.length - 1}
      onGo=${(/** @type {number} */ to) => setAt(moments[to].version)} />`;
  const tools = html`<${Tools} scene=${scene} hosted=${hosted} position=${position}>
    <${SheetTool} panels=${panels} id="story" icon="story" />
    ${table.result && html`<${SheetTool} panels=${panels} id="review" icon="trend" />`}
    ${
      audited.data &&
      html`<${Tool} icon=${passed ? "shield" : "warning"} data-passed=${passed}
        label=${t(`audit.passed.${passed}`)} short=${t("tab.audit")} does=${() => panels.show("audit")} />`
    }
  <//>`;

  return html`<${Frame} title=${t("replay.title", { game: game.name })} status=${status} tools=${tools}
    strip=${!covered && strip} prompts=${error && html`<${Problem} error=${error} />`}
    tabs=${tabs} panels=${panels} data-replay data-version=${view.version}>
    ${handOver ?? html`<${Board} scene=${{ ...scene, before: moments[place - 1]?.view.state }} recent=${moments[place].events} />`}
  <//>`;
}

/** Says what the step to this moment did. @param {{scene: Scene, moments: Moment[], place: number}} props */
function ThisStep({ scene: { game, table, names }, moments, place }) {
  const lines = linesFor(moments[place].events, game, table);
  const mover = moments[place].events.find(({ type }) => type === "MoveMade")?.data.seat;
  return html`<ol class="ts-step" key=${place} tabindex="0" aria-label=${t("replay.this_move")}>
    ${lines.map((line) => html`<li><${Told} ...${line} kind="event" /></li>`)}
    ${!lines.length && mover !== undefined && html`<li>${t("replay.moved", { name: names[mover] })}</li>`}
  </ol>`;
}

/** @param {{scene: Scene, moments: Moment[], place: number}} props */
function StorySoFar({ scene: { game, table }, moments, place }) {
  const events = useMemo(
    () => moments.slice(0, place + 1).flatMap((one) => one.events),
    [moments, place],
  );
  return html`<${Story} lines=${useStory(events, game, table)} since=${moments[place - 1]?.version ?? Infinity}
    mark=${t("replay.this_move")} />`;
}
