/** Small signs of moderation that appear on other pages. */

import { t } from "../core/language.js";
import { html } from "../core/preact.js";
import { local } from "../core/root.js";
import { useStore } from "../core/store.js";
import { Icon } from "../ui/icon.js";
import { own } from "./own.js";

export const ModeratorMark = () =>
  html`<span class="ts-tag ts-moderator"><${Icon} name="shield" />${t("moderation.moderator")}</span>`;

/** The header's link, which only a moderator sees. */
export function ModerationLink() {
  const found = useStore(own);
  if (!found?.status.moderator) return null;
  const count = found.open_reports;
  return html`<a class="ts-bare" href=${local("/moderation")} title=${t("moderation.title")}
    aria-label=${t("moderation.link", { count })}>
    <${Icon} name="shield" />${count > 0 && html`<span class="ts-count">${count}</span>`}
  </a>`;
}

/** @param {{id: string, name: string}} props */
export const PlayerLink = ({ id, name }) =>
  html`<a href=${local(`/players/${id}`)}><bdi>${name}</bdi></a>`;
