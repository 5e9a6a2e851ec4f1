/** A table from its deal on. */

/** @import { Scene } from "./board.js" */
/** @import { LiveTable } from "./live.js" */

import { myTables, tablesAwaitingMe } from "../core/inbox.js";
import { hasMove } from "../core/kinds.js";
import { t } from "../core/language.js";
import { html, useEffect, useState } from "../core/preact.js";
import { local } from "../core/root.js";
import { me } from "../core/session.js";
import { useStore } from "../core/store.js";
import { Banners } from "./banners.js";
import { useBefore } from "./before.js";
import { Board, focusMoves } from "./board.js";
import { Chat } from "./chat.js";
import { showChoice, useChoiceInView } from "./choice.js";
import { Frame, SheetTool, Tool, usePanels } from "./frame.js";
import { useHandOver } from "./hot-seat.js";
import { Manage } from "./manage.js";
import { useMoving } from "./moving.js";
import { NotesPanel } from "./notes.js";
import { useLastLook, useUnread } from "./reading.js";
import { RecentLines, useRecent } from "./recent.js";
import { Rules } from "./rules.js";
import { Outcome } from "./standings.js";
import { Banks, Clock, Onlooker, StatusLine } from "./status.js";
import { Story, useStory } from "./story.js";

/** @param {{live: LiveTable, scene: Scene, covered: boolean}} props */
function UndoTools({ live, scene: { view }, covered }) {
  return Object.entries({ step: "undo", turn: "first" }).map(([scope, icon]) => {
    const when = covered || view.undo_request ? undefined : view.undo?.[scope];
    return html`<${Tool} key=${scope} icon=${icon} off=${!when} whyOff=${!covered && t("undo.none")}
      label=${t(`undo.${scope}.${when ?? "now"}`)} short=${t(`undo.${scope}.now`)}
      does=${() => live.ask("undo", { scope, expected_version: view.version })} />`;
  });
}

/** Leads to the next table where it is the player's turn, or else to the lobby. */
function NextTableTool() {
  useStore(myTables);
  const others = tablesAwaitingMe();
  if (!others.length)
    return html`<${Tool} icon="home" label=${t("bar.lobby")} href=${local("/")} />`;
  return html`<${Tool} icon="last" label=${t("bar.next")} short=${t("bar.next.short")}
    count=${others.length} href=${local(`/tables/${others[0].table_id}`)} />`;
}

/** @param {{live: LiveTable, scene: Scene}} props */
export function Playing({ live, scene }) {
  const { game, table, view } = scene;
  const { events, chat, sent } = live.value;
  const panels = usePanels();
  const handOver = useHandOver(scene);
  const covered = Boolean(handOver);
  const moving = useMoving(live, scene);
  const story = useStory(events, game, table);
  const recent = useRecent(events, story, view.seat);
  const before = useBefore(scene, recent.since);
  const since = useLastLook(live.id, events, view.seat);
  const unread = useUnread(live.id, chat, panels.shown === "chat");
  const [choiceInView, setChoiceInView] = useState(true);
  const myTurn = hasMove(view) && !covered;
  const over = view.status !== "playing";
  const mayMove = !over && view.seat !== null;

  // The parts' marks of what has changed may arrive late, and the room they take moves the choice.
  const marked = Boolean(myTurn && game.info.layout && before);
  useChoiceInView(JSON.stringify([myTurn, view.legal, view.blanks, marked]), setChoiceInView);
  useEffect(() => {
    if (over || covered) document.querySelector(".ts-stage")?.scrollTo(0, 0);
  }, [over, covered]);

  function goToMoves() {
    focusMoves();
    showChoice();
  }

  const status = html`<${StatusLine} scene=${scene} discreet=${covered} waiting=${Boolean(moving.waiting)} />
    <${Clock} ...${live.value} />
    ${
      myTurn &&
      html`<button class=${choiceInView || (panels.shown && !panels.beside) ? "ts-skip" : "ts-return primary"}
        onClick=${goToMoves}>${t("status.skip")}</button>`
    }`;
  const tools = html`
    <${SheetTool} panels=${panels} id="story" icon="story" />
    <${SheetTool} panels=${panels} id="chat" icon="chat" count=${unread} />
    <${SheetTool} panels=${panels} id="table" icon="more" label=${t("bar.more")} />
    ${
      mayMove &&
      !table.rated &&
      !table.tournament &&
      !table.settings.best_scores &&
      html`<${Tool} icon="hint" label=${t("hint.ask")} off=${!myTurn} does=${moving.askForHint} />`
    }
    ${mayMove && table.settings.undo && html`<${UndoTools} live=${live} scene=${scene} covered=${covered} />`}
    ${!over && view.seat === null && html`<${Onlooker} table=${table} />`}
    ${!panels.beside && html`<${NextTableTool} />`}`;
  const tabs = [
    {
      id: "story",
      panel: html`<${Story} lines=${covered ? [] : story} since=${since} mark=${t("story.new")} />`,
    },
    { id: "chat", count: unread, panel: html`<${Chat} live=${live} />` },
    me.value && { id: "notes", panel: html`<${NotesPanel} live=${live} covered=${covered} />` },
    { id: "rules", panel: html`<${Rules} game=${game} />` },
    { id: "table", panel: html`<${Manage} live=${live} scene=${scene} covered=${covered} />` },
  ].flatMap((tab) => (tab ? [{ ...tab, label: t(`tab.${tab.id}`) }] : []));

  return html`<${Frame} title=${game.name} status=${status} tools=${tools} tabs=${tabs} panels=${panels}
    prompts=${html`<${Banners} ...${scene} live=${live} moving=${moving} /><${Banks} scene=${scene} skew=${live.value.skew} />`}
    strip=${!covered && !over && html`<${RecentLines} recent=${recent} last=${story.at(-1)} />`}
    data-status=${view.status} data-version=${view.version} data-turn=${myTurn ? "mine" : "theirs"}>
    ${over && html`<${Outcome} scene=${scene} />`}
    ${
      handOver ??
      html`<${Board} scene=${{ ...scene, before }} act=${moving.act} hint=${moving.hint} recent=${recent.events}
        busy=${Boolean(sent)} holding=${Boolean(moving.held || sent)} onRethink=${moving.drop} />`
    }
  <//>`;
}
