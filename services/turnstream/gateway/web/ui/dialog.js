import { t } from "../core/language.js";
import { html, useId, useLayoutEffect, useRef } from "../core/preact.js";
import { Store, useStore } from "../core/store.js";
import { Icon } from "./icon.js";

/** Open for as long as it is rendered.
 * @param {{title: string, onClose: () => void, children?: unknown}} props */
export function Dialog({ title, onClose, children }) {
  const dialog = useRef(/** @type {HTMLDialogElement | null} */ (null));
  const id = useId();
  useLayoutEffect(() => {
    const opener = document.activeElement;
    dialog.current?.showModal();
    return () => setTimeout(() => opener instanceof HTMLElement && opener.focus());
  }, []);
  return html`<dialog class="ts-dialog" ref=${dialog} aria-labelledby=${id} onClose=${onClose}>
    <header>
      <h2 id=${id}>${title}</h2>
      <button class="ts-bare" aria-label=${t("close")} onClick=${onClose}>
        <${Icon} name="close" />
      </button>
    </header>
    ${children}
  </dialog>`;
}

/** @typedef {{topic: string, data: object, answer: (agreed: boolean) => void}} Question */
const question = new Store(/** @type {Question | null} */ (null));

/** Asks before a step that cannot be taken back, with the texts `confirm.TOPIC.*`.
 * @param {string} topic @returns {Promise<boolean>} */
export const confirmed = (topic, data = {}) =>
  new Promise((answer) => question.set({ topic, data, answer }));

export function Confirmation() {
  const asked = useStore(question);
  if (!asked) return null;
  const say = (/** @type {string} */ part) => t(`confirm.${asked.topic}.${part}`, asked.data);
  const close = (/** @type {boolean} */ agreed) => {
    question.set(null);
    asked.answer(agreed);
  };
  return html`<${Dialog} title=${say("title")} onClose=${() => close(false)}>
    <p>${say("body")}</p>
    <div class="ts-row">
      <button class="primary" onClick=${() => close(true)}>${say("yes")}</button>
      <button onClick=${() => close(false)}>${t("confirm.no")}</button>
    </div>
  <//>`;
}
