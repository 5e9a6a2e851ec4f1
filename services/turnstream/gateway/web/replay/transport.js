/** The slider, buttons and keys that move through a replay. */

import { useListener } from "../core/hooks.js";
import { t } from "../core/language.js";
import { html, useEffect, useState } from "../core/preact.js";
import { Icon } from "../ui/icon.js";

const MILLISECONDS_A_MOVE = 900;
const KEEPS_ITS_KEYS = "input:not([type=range]), dialog, [role=tab], .ts-scroll";

/** @param {{place: number, last: number, onGo: (place: number) => void}} props */
export function Transport({ place, last, onGo }) {
  const [running, setRunning] = useState(false);

  useEffect(() => {
    if (!running) return;
    if (place === last) return setRunning(false);
    const timer = setTimeout(() => onGo(place + 1), MILLISECONDS_A_MOVE);
    return () => clearTimeout(timer);
  }, [running, place]);

  /** @param {number} to */
  function go(to) {
    setRunning(false);
    onGo(Math.max(0, Math.min(last, to)));
  }

  function toggle() {
    if (!running && place === last) onGo(0);
    setRunning(!running);
  }

  /** @type {Record<string, () => void>} */
  const keys = {
    Home: () => go(0),
    ArrowLeft: () => go(place - 1),
    " ": toggle,
    ArrowRight: () => go(place + 1),
    End: () => go(last),
  };

  useListener(window, "keydown", (/** @type {KeyboardEvent} */ event) => {
    const target = /** @type {Element} */ (event.target);
    const taken =
      target.closest(KEEPS_ITS_KEYS) ||
      (event.key === " " && target.closest("button, summary, select"));
    if (taken || event.altKey || event.ctrlKey || event.metaKey || !(event.key in keys)) return;
    event.preventDefault();
    keys[event.key]();
  });

  const button = (/** @type {string} */ name, /** @type {string} */ key) =>
    html`<button class=${key === " " ? "primary" : "ts-bare"} aria-label=${t(`replay.${name}`)}
      title=${t(`replay.${name}`)} onClick=${keys[key]}><${Icon} name=${name} /></button>`;

  return html`<div class="ts-transport">
    <div class="ts-row">
      ${button("first", "Home")}${button("back", "ArrowLeft")}${button(running ? "pause" : "play", " ")}
      ${button("next", "ArrowRight")}${button("last", "End")}
    </div>
    <input type="range" aria-label=${t("replay.moment")} min="0" max=${last} value=${place}
      onInput=${(/** @type {any} */ event) => go(Number(event.target.value))} />
    <small>${place} / ${last}</small>
  </div>`;
}
