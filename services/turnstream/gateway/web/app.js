/** Which page goes with which address. `gateway/pages.py` lists the same addresses. */

import { language, t } from "./core/language.js";
import { html, useEffect, useRef } from "./core/preact.js";
import { local } from "./core/root.js";
import { path } from "./core/router.js";
import { host, me, turnedAway } from "./core/session.js";
import { useStore } from "./core/store.js";
import { Lobby } from "./lobby/page.js";
import { ModerationPage } from "./moderation/page.js";
import { AccountPage } from "./people/account.js";
import { LeaderboardPage } from "./people/leaderboard.js";
import { MailPage } from "./people/mail.js";
import { PlayerPage } from "./people/player.js";
import { FromProviderPage, SignInPage } from "./people/sign-in.js";
import { LogPage, ReplayPage } from "./replay/page.js";
import { TablePage } from "./table/page.js";
import { TournamentsPage } from "./tournaments/list.js";
import { TournamentPage } from "./tournaments/page.js";
import { AboutPage } from "./ui/about.js";
import { Confirmation } from "./ui/dialog.js";
import { Footer, Header } from "./ui/frame.js";
import { useTitle } from "./ui/title.js";
import { Toast } from "./ui/toast.js";

/** @type {[RegExp, Function][]} */
const PAGES = [
  [/^\/$/, Lobby],
  [/^\/tables\/(?<id>[^/]+)\/?$/, TablePage],
  [/^\/tables\/(?<id>[^/]+)\/replay\/?$/, ReplayPage],
  [/^\/logs\/?$/, LogPage],
  [/^\/me\/?$/, AccountPage],
  [/^\/players\/(?<id>[^/]+)\/?$/, PlayerPage],
  [/^\/leaderboards(\/(?<ruleset>[^/]+))?\/?$/, LeaderboardPage],
  [/^\/mail\/(?<purpose>confirm|unsubscribe|sign-in)\/?$/, MailPage],
  [/^\/moderation\/?$/, ModerationPage],
  [/^\/tournaments\/?$/, TournamentsPage],
  [/^\/tournaments\/(?<id>[^/]+)\/?$/, TournamentPage],
  [/^\/sign-in\/?$/, SignInPage],
  [/^\/sign-in\/provider\/?$/, FromProviderPage],
  [/^\/about\/?$/, AboutPage],
];

/** The pages that a members-only host shows to strangers too. */
const FOR_STRANGERS = /^\/(mail\/|sign-in|about)/;

function NotFound() {
  useTitle(t("missing.title"));
  return html`<section class="ts-page ts-narrow ts-card">
    <h1>${t("missing.title")}</h1>
    <p>${t("error.not_found")}</p>
    <a href=${local("/")}>${t("nav.lobby")}</a>
  </section>`;
}

/** @param {string} address */
function pageAt(address) {
  if (host.value?.members_only && !me.value && !FOR_STRANGERS.test(address)) {
    return html`<${SignInPage} next=${address + location.search} />`;
  }
  for (const [pattern, Page] of PAGES) {
    const match = pattern.exec(address);
    if (match) return html`<${Page} key=${address} ...${match.groups} />`;
  }
  return html`<${NotFound} />`;
}

export function App() {
  const address = useStore(path);
  const main = useRef(/** @type {HTMLElement | null} */ (null));
  const arrivedAt = useRef(address);
  useStore(language);
  useStore(me);
  const why = useStore(turnedAway);
  useEffect(() => {
    // Move the focus to the new page, so that a screen reader starts reading at its top.
    if (address !== arrivedAt.current) main.current?.focus({ preventScroll: true });
    arrivedAt.current = address;
  }, [address]);
  return html`<${Header} />
    ${why && html`<p class="ts-page ts-banner" role="alert"><span>${t(`banner.${why}`)} ${why === "signed_out" && html`<a href=${local(`/sign-in?next=${encodeURIComponent(address)}`)}>${t("sign_in.title")}</a>`}</span></p>`}
    <main ref=${main} tabindex="-1">${pageAt(address)}</main>
    <${Footer} />
    <${Confirmation} />
    <${Toast} />`;
}
