/** @import { Scene } from "../table/board.js" */
/** @import { usePosition } from "./position.js" */

import { API } from "../core/api.js";
import { t } from "../core/language.js";
import { html, useState } from "../core/preact.js";
import { local } from "../core/root.js";
import { publicLink } from "../core/session.js";
import { Tool } from "../table/frame.js";
import { copy } from "../ui/controls.js";
import { PlayOn } from "./play-on.js";
import { ALL_CARDS } from "./position.js";

/** @typedef {ReturnType<typeof usePosition>} Position */

/** Chooses whose view of the game is shown. @param {{names: string[], position: Position}} props */
export function Eyes({ names, position: { eyes, setEyes, choices } }) {
  if (!eyes) return null;
  return html`<select class="ts-eyes" aria-label=${t("replay.eyes")} value=${eyes}
    onChange=${(/** @type {any} */ event) => setEyes(event.target.value)}>
    ${choices.map(
      (one) => html`<option value=${one}>
        ${one === ALL_CARDS ? t("replay.all_cards") : t("replay.eyes_of", { name: names[Number(one)] })}
      </option>`,
    )}
  </select>`;
}

/** The tools in a replay's bar.
 * @param {{scene: Scene, hosted: boolean, position: Position, children?: unknown}} props */
export function Tools({ scene, hosted, position: { eyes, address }, children }) {
  const { table, view } = scene;
  const [playingOn, setPlayingOn] = useState(false);
  const path = `/tables/${table.table_id}`;
  if (!hosted)
    return html`<${Tool} icon="home" label=${t("bar.lobby")} href=${local("/")} />${children}`;

  const seat = eyes === ALL_CARDS ? undefined : Number(eyes);
  return html`
    <${Tool} icon="back" label=${t(table.ended_at ? "tab.table" : "replay.return")} href=${path} />
    ${children}
    <${Tool} icon="link" label=${t("replay.link")} short=${t("replay.link.short")}
      does=${() => copy(publicLink(address))} />
    ${
      table.ended_at &&
      html`<${Tool} icon="download" label=${t("replay.download")} href="${API}${path}/log"
          download="${table.table_id}.jsonl" />
        <${Tool} icon="play" label=${t("play_on.title")} short=${t("play_on.short")}
          off=${!view.to_move.length} does=${() => setPlayingOn(true)} />`
    }
    ${playingOn && html`<${PlayOn} scene=${scene} seat=${seat} onClose=${() => setPlayingOn(false)} />`}`;
}
