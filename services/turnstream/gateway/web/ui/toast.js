/** A short message at the foot of the screen. */

import { explain } from "../core/errors.js";

import { html, useLayoutEffect, useRef } from "../core/preact.js";
import { Store, useStore } from "../core/store.js";
import { Icon } from "./icon.js";

const SHOWN_FOR = 6000;

const shown = new Store(/** @type {{text: string, bad: boolean} | null} */ (null));
let timer = 0;

/** @param {string} text */
export function toast(text, bad = false) {
  clearTimeout(timer);
  shown.set({ text, bad });
  timer = setTimeout(() => shown.set(null), SHOWN_FOR);
}

/** @param {unknown} error */
export const complain = (error) => toast(explain(error), true);

export function Toast() {
  const message = useStore(shown);
  const box = useRef(/** @type {HTMLElement | null} */ (null));
  // Only a popover that was shown later lies above an open dialog.
  useLayoutEffect(() => {
    box.current?.togglePopover?.(false);
    box.current?.togglePopover?.(Boolean(message));
  }, [message]);
  return html`<div class="ts-toast" role="status" popover="manual" ref=${box}>
    ${message && html`<p><${Icon} name=${message.bad ? "warning" : "check"} />${message.text}</p>`}
  </div>`;
}
