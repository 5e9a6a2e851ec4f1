/** Which page goes with which address. `gateway/pages.py` lists the same addresses. */

import { useLoad } from "./core/hooks.js";
import { language, t } from "./core/language.js";
import { html, useEffect, useRef } from "./core/preact.js";
import { local } from "./core/root.js";
import { path } from "./core/router.js";
import { host, me, turnedAway } from "./core/session.js";
import { useStore } from "./core/store.js";
import { Loading } from "./ui/controls.js";
import { Confirmation } from "./ui/dialog.js";
import { Footer, Header } from "./ui/frame.js";
import { useTitle } from "./ui/title.js";
import { Toast } from "./ui/toast.js";

/** Each page's module is loaded when the page is first opened.
 * @type {[RegExp, string, string][]} */
const PAGES = [
  [/^\/$/, "./lobby/page.js", "Lobby"],
  [/^\/tables\/(?<id>[^/]+)\/?$/, "./table/page.js", "TablePage"],
  [/^\/tables\/(?<id>[^/]+)\/replay\/?$/, "./replay/page.js", "ReplayPage"],
  [/^\/logs\/?$/, "./replay/page.js", "LogPage"],
  [/^\/me\/?$/, "./people/account.js", "AccountPage"],
  [/^\/players\/(?<id>[^/]+)\/?$/, "./people/player.js", "PlayerPage"],
  [/^\/leaderboards(\/(?<ruleset>[^/]+))?\/?$/, "./people/leaderboard.js", "LeaderboardPage"],
  [/^\/mail\/(?<purpose>confirm|unsubscribe|sign-in)\/?$/, "./people/mail.js", "MailPage"],
  [/^\/moderation\/?$/, "./moderation/page.js", "ModerationPage"],
  [/^\/tournaments\/?$/, "./tournaments/list.js", "TournamentsPage"],
  [/^\/tournaments\/(?<id>[^/]+)\/?$/, "./tournaments/page.js", "TournamentPage"],
  [/^\/sign-in\/?$/, "./people/sign-in.js", "SignInPage"],
  [/^\/sign-in\/provider\/?$/, "./people/sign-in.js", "FromProviderPage"],
  [/^\/about\/?$/, "./ui/about.js", "AboutPage"],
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

/** @type {Map<string, Record<string, Function>>} */
const modules = new Map();

/** @param {string} address */
const entryFor = (address) => PAGES.find(([pattern]) => pattern.test(address));

/** @param {string} address */
export async function loadPage(address) {
  const [, file] = entryFor(address) ?? [];
  if (file) modules.set(file, await import(file));
}

/** @param {{address: string, next?: string}} props `next` is for the page that signs in */
function Page({ address, next }) {
  const { error } = useLoad(() => loadPage(address), []);
  const entry = entryFor(address);
  if (!entry) return html`<${NotFound} />`;
  const [pattern, file, name] = entry;
  const Loaded = modules.get(file)?.[name];
  if (Loaded) return html`<${Loaded} next=${next} ...${pattern.exec(address)?.groups} />`;
  if (!error) return html`<${Loading} />`;
  // A browser never asks again for a module that has failed, and the server may have been upgraded.
  return html`<section class="ts-page ts-narrow ts-card">
    <p role="alert">${t("error.page")}</p>
    <button type="button" onClick=${() => location.reload()}>${t("error.reload")}</button>
  </section>`;
}

/** @param {string} address */
function pageAt(address) {
  if (host.value?.members_only && !me.value && !FOR_STRANGERS.test(address)) {
    return html`<${Page} key="stranger" address="/sign-in" next=${address + location.search} />`;
  }
  return html`<${Page} key=${address} address=${address} />`;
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
