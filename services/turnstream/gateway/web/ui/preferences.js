/** The controls for what the player chooses on this device. */

import { chooseLanguage, LANGUAGES, language, t } from "../core/language.js";
import { html } from "../core/preact.js";
import { confirmMoves, theme, turnSound } from "../core/preferences.js";
import { chime } from "../core/sound.js";
import { useStore } from "../core/store.js";
import { Check } from "./controls.js";

export function PlayPreferences() {
  /** @param {any} event */
  function setSound(event) {
    turnSound.set(event.target.checked);
    chime();
  }
  return html`<${Check} label=${t("prefer.confirm")} help=${t("prefer.confirm.help")}
      checked=${useStore(confirmMoves)}
      onChange=${(/** @type {any} */ event) => confirmMoves.set(event.target.checked)} />
    <${Check} label=${t("prefer.sound")} checked=${useStore(turnSound)} onChange=${setSound} />`;
}

export function LanguageAndTheme() {
  return html`<select aria-label=${t("nav.language")} value=${useStore(language)}
      onChange=${(/** @type {any} */ event) => chooseLanguage(event.target.value)}>
      ${Object.entries(LANGUAGES).map(([code, name]) => html`<option value=${code} lang=${code}>${name}</option>`)}
    </select>
    <select aria-label=${t("nav.theme")} value=${useStore(theme)}
      onChange=${(/** @type {any} */ event) => theme.set(event.target.value)}>
      ${["auto", "light", "dark"].map((name) => html`<option value=${name}>${t(`theme.${name}`)}</option>`)}
    </select>`;
}
