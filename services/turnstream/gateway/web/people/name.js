import { t } from "../core/language.js";
import { html, useMemo } from "../core/preact.js";
import { host, me } from "../core/session.js";
import { recall } from "../core/store.js";
import { Field } from "../ui/controls.js";

export const NAME_LENGTH = 40;

/** @param {string} key */
function anyOf(key) {
  const words = t(key).split(", ");
  return words[Math.floor(Math.random() * words.length)];
}

/** The form fields that `signUp` reads. Someone who is already a player is asked nothing. */
export function NameFields() {
  const suggested = useMemo(
    () => t("name.suggested", { animal: anyOf("name.animals"), trait: anyOf("name.traits") }),
    [],
  );
  if (me.value) return null;
  return html`
    <${Field} name="name" label=${t("name.label")} help=${t("name.help")} initial=${suggested}
      required maxlength=${NAME_LENGTH} autocomplete="nickname" />
    ${
      host.value?.invite_only &&
      html`<${Field} name="invite" label=${t("invite.label")} help=${t("invite.help")}
        initial=${recall("invite", "")} required autocomplete="off" />`
    }`;
}
