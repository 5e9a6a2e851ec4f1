import { t } from "../core/language.js";
import { html, useId } from "../core/preact.js";
import { Icon } from "./icon.js";

/** @typedef {{id: string, label: string, count?: number, panel: unknown}} Tab */

/** @param {{tabs: Tab[], shown: string, onShow: (id: string) => void, onClose?: () => void}} props */
export function Tabs({ tabs, shown, onShow, onClose }) {
  const prefix = useId();
  const place = Math.max(
    0,
    tabs.findIndex(({ id }) => id === shown),
  );
  const current = tabs[place];

  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const { id } = tabs[(place + step + tabs.length) % tabs.length];
    onShow(id);
    document.getElementById(prefix + id)?.focus();
  }

  return html`<div class="ts-tabs">
    <div role="tablist" onKeyDown=${onKeyDown}>
      ${tabs.map(
        ({ id, label, count }) => html`<button key=${id} role="tab" id=${prefix + id}
          aria-selected=${id === current.id} tabindex=${id === current.id ? 0 : -1}
          onClick=${() => onShow(id)}>
          ${label}${count ? html`<span class="ts-count">${count}</span>` : null}
        </button>`,
      )}
    </div>
    ${
      onClose &&
      html`<button class="ts-bare" aria-label=${t("sheet.close")} onClick=${onClose}><${Icon} name="close" /></button>`
    }
    <div role="tabpanel" key=${current.id} aria-labelledby=${prefix + current.id}>
      ${current.panel}
    </div>
  </div>`;
}
