/** @import { Scene } from "../table/board.js" */
/** @import { usePosition } from "./position.js" */

import { API } from "../core/api.js";
import { t } from "../core/language.js";
import { html, useState } from "../core/preact.js";
import { publicLink } from "../core/session.js";
import { Action, copy } from "../ui/controls.js";
import { Icon } from "../ui/icon.js";
import { PlayOn } from "./play-on.js";
import { ALL_CARDS } from "./position.js";

/** The row above a replay's board.
 * @param {{scene: Scene, hosted: boolean, position: ReturnType<typeof usePosition>,
 *   children?: unknown}} props */
export function Tools({ scene, hosted, position, children }) {
  const { table, view, names } = scene;
  const { eyes, setEyes, choices, address } = position;
  const [playingOn, setPlayingOn] = useState(false);
  const path = `/tables/${table.table_id}`;

  return html`<div class="ts-row ts-replay-tools">
    ${
      hosted &&
      html`<a class="ts-button ts-small" href=${path}>
        <${Icon} name="back" />
        ${table.ended_at ? html`<span class="ts-wordy">${t("tab.table")}</span>` : t("replay.return")}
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
    ${
      hosted &&
      html`<${Action} class="ts-small" icon="link" title=${t("replay.link")}
        does=${() => copy(publicLink(address))}><span class="ts-wordy">${t("replay.link")}</span><//>`
    }
    ${
      hosted &&
      table.ended_at &&
      html`<a class="ts-button ts-small" href="${API}${path}/log" download="${table.table_id}.jsonl">
          <${Icon} name="download" /><span class="ts-wordy">${t("replay.download")}</span>
        </a>
        <button class="ts-small" disabled=${!view.to_move.length} onClick=${() => setPlayingOn(true)}>
          <${Icon} name="play" />${t("play_on.title")}
        </button>`
    }
    ${children}
    ${playingOn && html`<${PlayOn} scene=${scene} onClose=${() => setPlayingOn(false)} />`}
  </div>`;
}
