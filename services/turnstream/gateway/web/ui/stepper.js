import { t } from "../core/language.js";
import { html } from "../core/preact.js";

/**
 * @param {{values: number[], value: number, onChange: (value: number) => void, label?: string,
 *   format?: (value: number) => unknown}} props
 */
export function Stepper({ values, value, onChange, label, format = String }) {
  const place = values.indexOf(value);
  const last = values.length - 1;
  const go = (/** @type {number} */ to) => onChange(values[Math.max(0, Math.min(last, to))]);

  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    /** @type {Record<string, number>} */
    const places = {
      ArrowUp: place + 1,
      ArrowRight: place + 1,
      ArrowDown: place - 1,
      ArrowLeft: place - 1,
      PageUp: place + 5,
      PageDown: place - 5,
      Home: 0,
      End: last,
    };
    if (!(event.key in places)) return;
    event.preventDefault();
    go(places[event.key]);
  }

  // Not `disabled`: a button that has the focus would lose it at the end of the range.
  return html`<span class="ts-stepper" role="group" aria-label=${label} onKeyDown=${onKeyDown}>
    <button type="button" aria-label=${t("stepper.less")} aria-disabled=${place <= 0}
      onClick=${() => go(place - 1)}>−</button>
    <output>${format(value)}</output>
    <button type="button" aria-label=${t("stepper.more")} aria-disabled=${place >= last}
      onClick=${() => go(place + 1)}>+</button>
  </span>`;
}
