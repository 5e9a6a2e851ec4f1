/** Buttons and forms that wait for the server, and say so when it refuses. */

import { explain } from "../core/errors.js";
import { useWork } from "../core/hooks.js";
import { t } from "../core/language.js";
import { html, useId, useState } from "../core/preact.js";
import { Icon } from "./icon.js";
import { complain, toast } from "./toast.js";

/** @param {{does: () => unknown, icon?: string, children?: unknown} & Record<string, unknown>} props */
export function Action({ does, icon, children, ...rest }) {
  const { busy, run } = useWork(complain);
  // Ignore the second click of a double click: the first one's work may already have finished.
  const onClick = (/** @type {MouseEvent} */ event) => event.detail < 2 && run(does);
  return html`<button type="button" aria-busy=${busy} onClick=${onClick} ...${rest}>
    ${icon && html`<${Icon} name=${icon} />`}${children}
  </button>`;
}

/** @param {{error: unknown}} props */
export const Problem = ({ error }) =>
  html`<p class="ts-banner ts-bad" role="alert"><${Icon} name="warning" />${explain(error)}</p>`;

/** @param {{error?: unknown, text?: string}} props */
export const Loading = ({ error, text = t("loading") }) =>
  error
    ? html`<${Problem} error=${error} />`
    : html`<p class="ts-loading" role="status">${text}</p>`;

/**
 * @param {{submit: string, onSubmit: (fields: FormData) => unknown, quiet?: boolean,
 *   beside?: unknown, children?: unknown}} props
 */
export function Form({ submit, onSubmit, quiet, beside, children }) {
  const [error, setError] = useState(/** @type {unknown} */ (null));
  const { busy, run } = useWork(setError);

  /** @param {SubmitEvent} event */
  function send(event) {
    event.preventDefault();
    const fields = new FormData(/** @type {HTMLFormElement} */ (event.currentTarget));
    setError(null);
    run(() => onSubmit(fields));
  }

  /** A refusal of a file says nothing about the next one. @param {any} event */
  const changed = (event) => event.target.type === "file" && setError(null);

  return html`<form class="ts-form" onSubmit=${send} onChange=${changed}>
    ${children}
    <div class="ts-form-end">
      ${error && html`<${Problem} error=${error} />`}
      <button class=${quiet ? "" : "primary"} aria-busy=${busy}>${submit}</button>
      ${beside}
    </div>
  </form>`;
}

/** An input, or with `choices` a list to pick from.
 * @param {{label: string, help?: string, choices?: [unknown, string][], initial?: unknown}
 *   & Record<string, unknown>} props */
export function Field({ label, help, choices, initial, ...rest }) {
  const id = useId();
  const shared = { id, "aria-describedby": help && `${id}-help`, ...rest };
  const control = choices
    ? html`<select ...${shared}>
        ${choices.map(
          ([value, text]) =>
            html`<option value=${value} defaultSelected=${value === initial}>${text}</option>`,
        )}
      </select>`
    : html`<input defaultValue=${initial} ...${shared} />`;
  return html`<div class="ts-field">
    <label for=${id}>${label}</label>
    ${control} ${help && html`<small id="${id}-help">${help}</small>`}
  </div>`;
}

/** @param {{label: string, help?: string, initial?: boolean} & Record<string, unknown>} props */
export function Check({ label, help, initial, ...rest }) {
  const id = useId();
  return html`<div class="ts-check">
    <input id=${id} type="checkbox" defaultChecked=${initial}
      aria-describedby=${help && `${id}-help`} ...${rest} />
    <label for=${id}>${label}</label>
    ${help && html`<small id="${id}-help">${help}</small>`}
  </div>`;
}

/** A few choices side by side.
 * @param {{label: string, name: string, choices: [unknown, string][], initial: unknown,
 *   onChange?: (event: any) => void}} props */
export const Choice = ({ label, name, choices, initial, onChange }) =>
  html`<fieldset class="ts-choice" onChange=${onChange}>
    <legend>${label}</legend>
    ${choices.map(
      ([value, text]) => html`<label>
        <input type="radio" name=${name} value=${value} defaultChecked=${value === initial} />
        <span>${text}</span>
      </label>`,
    )}
  </fieldset>`;

/** @param {string} text */
export async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // The clipboard is missing without HTTPS, and a browser may also refuse it.
    if (!copyBySelecting(text)) return toast(t("error.not_copied"), true);
  }
  toast(t("copied"));
}

/** @param {string} text */
function copyBySelecting(text) {
  const focused = document.activeElement;
  const box = Object.assign(document.createElement("input"), {
    value: text,
    className: "ts-unseen",
  });
  (focused?.parentElement ?? document.body).append(box);
  box.select();
  const copied = document.execCommand("copy");
  box.remove();
  if (focused instanceof HTMLElement) focused.focus();
  return copied;
}

/** @param {{label: string, text: string}} props */
export const CopyBox = ({ label, text }) =>
  html`<div class="ts-copy">
    <input readonly aria-label=${label} value=${text}
      onFocus=${(/** @type {any} */ event) => event.target.select()} />
    <${Action} icon="link" does=${() => copy(text)}>${t("copy")}<//>
  </div>`;
