/** A table from its deal on. */

/** @import { Move, Suggestion, View } from "../core/types.js" */
/** @import { Scene } from "./board.js" */
/** @import { LiveTable } from "./live.js" */

import { ApiError, get } from "../core/api.js";
import { explain, t } from "../core/language.js";
import { html, useEffect, useRef, useState } from "../core/preact.js";
import { Action } from "../ui/controls.js";
import { Icon } from "../ui/icon.js";
import { Tabs } from "../ui/tabs.js";
import { toast } from "../ui/toast.js";
import { Banner, Banners, Trouble } from "./banners.js";
import { Board, focusMoves } from "./board.js";
import { Chat } from "./chat.js";
import { useHandOver } from "./hot-seat.js";
import { Manage } from "./manage.js";
import { useLastLook, useUnread } from "./reading.js";
import { Rules } from "./rules.js";
import { Outcome } from "./standings.js";
import { Clock, StatusLine } from "./status.js";
import { Story, useStory } from "./story.js";

/** @param {{live: LiveTable, view: View}} props */
function UndoButtons({ live, view }) {
  if (!view.undo || view.undo_request) return null;
  return Object.entries(view.undo).map(
    ([
      scope,
      when,
    ]) => html`<${Action} key=${scope} class="ts-small" icon=${scope === "step" ? "undo" : "first"}
      title=${t(`undo.${scope}.${when}`)}
      does=${() => live.ask("undo", { scope, expected_version: view.version })}>
      <span class="ts-wordy">${t(`undo.${scope}.${when}`)}</span>
    <//>`,
  );
}

/** @param {LiveTable} live @param {View} view */
function useHint(live, view) {
  const [given, setGiven] = useState(/** @type {Suggestion | null} */ (null));
  const ask = async () => setGiven(await get(`/tables/${live.id}/hint`));
  return { hint: given?.version === view.version ? given.move : null, ask };
}

/** @param {{live: LiveTable, scene: Scene}} props */
export function Playing({ live, scene }) {
  const { game, table, view, names } = scene;
  const { events, chat, moving } = live.value;
  const [shown, show] = useState("story");
  const side = useRef(/** @type {HTMLElement | null} */ (null));
  const handOver = useHandOver(scene);
  const { hint, ask } = useHint(live, view);
  const lines = useStory(events, game, names);
  const since = useLastLook(live.id, events, view.seat);
  const unread = useUnread(live.id, chat, shown === "chat");
  const myTurn = view.legal.length > 0 && !handOver;
  const over = view.status !== "playing";

  useEffect(() => {
    if (over || handOver) scrollTo(0, 0);
  }, [over, Boolean(handOver)]);

  /** @param {Move} move */
  async function act(move) {
    try {
      await live.move(move, view);
    } catch (error) {
      const rule = error instanceof ApiError && game.texts[`rule.${error.rule}`];
      toast(rule || explain(error), true);
    }
  }

  /** Opens a panel and scrolls to it, because on a phone the panels lie below the board.
   * @param {string} panel */
  function goTo(panel) {
    show(panel);
    side.current?.scrollIntoView();
  }

  // These buttons are shown in the status bar where there is room, and on a phone below it.
  const aids = () => html`<div class="ts-aids">
    ${
      myTurn &&
      !table.rated &&
      html`<${Action} class="ts-small" icon="hint" title=${t("hint.ask")} does=${ask}>
        <span class="ts-wordy">${t("hint.ask")}</span>
      <//>`
    }
    <${UndoButtons} live=${live} view=${view} />
  </div>`;
  const story = html`<${Story} lines=${handOver ? [] : lines} since=${since} mark=${t("story.new")} />`;
  const tabs = [
    { id: "story", label: t("tab.story"), panel: story },
    { id: "chat", label: t("tab.chat"), count: unread, panel: html`<${Chat} live=${live} />` },
    { id: "rules", label: t("tab.rules"), panel: html`<${Rules} game=${game} />` },
    { id: "table", label: t("tab.table"), panel: html`<${Manage} live=${live} scene=${scene} />` },
  ];

  return html`<div class="ts-game" data-status=${view.status} data-version=${view.version}
    data-turn=${myTurn ? "mine" : "theirs"}>
    <h1 class="ts-unseen">${game.name}</h1>
    <div class="ts-stage">
      <div class="ts-top">
        <div class="ts-status">
          <${StatusLine} scene=${scene} discreet=${Boolean(handOver)} />
          ${myTurn && html`<button class="ts-skip" onClick=${focusMoves}>${t("status.skip")}</button>`}
          <${Clock} ...${live.value} />
          ${aids()}
        </div>
        <${Trouble} live=${live} />
      </div>
      <div class="ts-latest">
        <button class="ts-bare" onClick=${() => goTo("story")}>
          <b>${t("tab.story")}</b><span>${!handOver && lines.at(-1)?.text}</span>
        </button>
        <button class="ts-bare" aria-label=${t("tab.chat")} onClick=${() => goTo("chat")}>
          <${Icon} name="chat" />${unread > 0 && html`<span class="ts-count">${unread}</span>`}
        </button>
        ${aids()}
      </div>
      <${Banners} live=${live} scene=${scene} />
      ${
        hint &&
        html`<${Banner} icon="hint" text=${t("hint.says", { move: game.describe(hint, names) })}>
          <${Action} class="ts-small" does=${() => act(hint)}>${t("hint.play")}<//>
        <//>`
      }
      ${over && html`<${Outcome} scene=${scene} />`}
      ${handOver ?? html`<${Board} scene=${scene} act=${act} hint=${hint} busy=${moving} />`}
    </div>
    <aside class="ts-side" ref=${side}><${Tabs} tabs=${tabs} shown=${shown} onShow=${show} /></aside>
  </div>`;
}
