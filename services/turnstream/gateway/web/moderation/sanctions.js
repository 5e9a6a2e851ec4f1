/** What a moderator can do about one player. */

/** @import { Api } from "../core/types.js" */

import { get, write } from "../core/api.js";
import { useLoad } from "../core/hooks.js";
import { duration, language, t } from "../core/language.js";
import { html } from "../core/preact.js";
import { NAME_LENGTH } from "../people/name.js";
import { Action, Field, Form, Loading } from "../ui/controls.js";
import { confirmed } from "../ui/dialog.js";
import { toast } from "../ui/toast.js";
import { ModeratorMark } from "./marks.js";

const MUTE_SECONDS = [600, 3600, 86_400, 7 * 86_400, 30 * 86_400];

/** @param {number} at */
export const dateAndTime = (at) =>
  new Date(at).toLocaleString(language.value, { dateStyle: "medium", timeStyle: "short" });

/** @param {{status: Api["PlayerStatus"]}} props */
export function StatusTags({ status: { moderator, muted, muted_until, banned, name_locked } }) {
  const time = muted_until && dateAndTime(muted_until);
  const tags = [
    muted && t(time ? "moderation.is.muted_until" : "moderation.is.muted", { time }),
    banned && t("moderation.is.banned"),
    name_locked && t("moderation.is.name_locked"),
  ];
  return html`${moderator && html`<${ModeratorMark} />`}
    ${tags.map((text) => text && html`<span class="ts-tag ts-lit">${text}</span>`)}`;
}

/** @param {{onSubmit: (seconds: number | null) => unknown}} props */
function Mute({ onSubmit }) {
  const choices = [
    ...MUTE_SECONDS.map((seconds) => [seconds, duration(seconds)]),
    [0, t("moderation.mute.open_ended")],
  ];
  return html`<${Form} quiet submit=${t("moderation.mute")}
    onSubmit=${(/** @type {FormData} */ fields) => onSubmit(Number(fields.get("seconds")) || null)}>
    <${Field} name="seconds" label=${t("moderation.mute.for")} choices=${choices} initial=${3600} />
  <//>`;
}

/** @param {{id: string, name: string, onChange?: () => void}} props */
export function Sanctions({ id, name, onChange }) {
  const path = `/moderation/players/${id}`;
  const { data, error, reload } = useLoad(
    /** @returns {Promise<Api["PlayerStatus"]>} */ () => get(path),
    [id],
  );
  if (!data) return html`<${Loading} error=${error} />`;
  if (data.moderator) return html`<p>${t("error.is_moderator")}</p>`;

  /** @param {string} method @param {string} sanction @param {object} [body] */
  async function change(method, sanction, body) {
    await write(method, `${path}/${sanction}`, { body });
    toast(t(`moderation.${method === "PUT" ? "imposed" : "lifted"}.${sanction}`, { name }));
    reload();
    onChange?.();
  }
  /** @param {string} sanction */
  const lift = (sanction) =>
    html`<${Action} does=${() => change("DELETE", sanction)}>${t(`moderation.lift.${sanction}`)}<//>`;
  const ban = async () => (await confirmed("ban", { name })) && change("PUT", "ban");
  const mute = (/** @type {number | null} */ seconds) => change("PUT", "mute", { seconds });
  const rename = (/** @type {FormData} */ fields) =>
    change("PUT", "name", { name: fields.get("name") });

  return html`<div class="ts-sanctions">
    <p class="ts-row" role="status"><${StatusTags} status=${data} /></p>
    ${!data.muted && html`<${Mute} onSubmit=${mute} />`}
    <div class="ts-row">
      ${data.muted && lift("mute")}
      ${data.banned ? lift("ban") : html`<${Action} does=${ban}>${t("moderation.ban")}<//>`}
      ${data.name_locked && lift("name")}
    </div>
    <${Form} quiet submit=${t("moderation.rename")} onSubmit=${rename}>
      <${Field} key=${data.name} name="name" label=${t("moderation.rename.to")} required
        maxlength=${NAME_LENGTH} autocomplete="off" />
    <//>
  </div>`;
}
