/** The moderators' own page. */

import { t } from "../core/language.js";
import { html, useEffect, useState } from "../core/preact.js";
import { me } from "../core/session.js";
import { useStore } from "../core/store.js";
import { Loading } from "../ui/controls.js";
import { useTitle } from "../ui/title.js";
import { Invitations } from "./invitations.js";
import { own, refreshOwn } from "./own.js";
import { Players } from "./players.js";
import { Record } from "./record.js";
import { Reports } from "./reports.js";

const PARTS = { reports: Reports, players: Players, invitations: Invitations, record: Record };

function Desk() {
  const [shown, show] = useState(/** @type {keyof typeof PARTS} */ ("reports"));
  return html`<div class="ts-row ts-desk-parts" role="group" aria-label=${t("moderation.title")}>
      ${Object.keys(PARTS).map(
        (
          part,
        ) => html`<button aria-pressed=${part === shown} class=${part === shown ? "primary" : ""}
          onClick=${() => show(/** @type {keyof typeof PARTS} */ (part))}>${t(`moderation.part.${part}`)}</button>`,
      )}
    </div>
    <${PARTS[shown]} />`;
}

export function ModerationPage() {
  const found = useStore(own);
  useTitle(t("moderation.title"));
  // The operator may have named the viewer a moderator since the page was opened.
  useEffect(() => void refreshOwn(), []);
  if (me.value && !found) return html`<${Loading} />`;
  return html`<div class="ts-page ts-narrow ts-stack ts-moderation">
    <h1>${t("moderation.title")}</h1>
    ${found?.status.moderator ? html`<${Desk} />` : html`<p class="ts-empty">${t("moderation.not_yours")}</p>`}
  </div>`;
}
