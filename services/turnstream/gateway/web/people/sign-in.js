/** The ways into a player. On a members-only host, this is all that a stranger sees. */

/** @import { Api } from "../core/types.js" */

import { request, write } from "../core/api.js";
import { badEntry } from "../core/errors.js";
import { useLoad } from "../core/hooks.js";
import { t } from "../core/language.js";
import { html, useEffect } from "../core/preact.js";
import { local } from "../core/root.js";
import { navigate } from "../core/router.js";
import { host, me, signUp } from "../core/session.js";
import { recall, remember } from "../core/store.js";
import { Action, Form, Loading } from "../ui/controls.js";
import { useTitle } from "../ui/title.js";
import { MailSignIn } from "./mail.js";
import { NameFields } from "./name.js";

/** Goes to the host's provider, and afterwards to the page `next`. @param {string} next */
export async function visitProvider(next) {
  /** @type {Api["ProviderPage"]} */
  const page = await request("POST", "/provider/begin", {
    body: { next, invite: recall("invite") },
  });
  location.assign(page.url);
}

/** @param {{next: string}} props */
function ComingBack({ next }) {
  const name = host.value?.provider;
  return html`<section class="ts-card" key="back">
    <h2>${t("sign_in.back")}</h2>
    ${name && html`<div><${Action} class="primary" does=${() => visitProvider(next)}>${t("sign_in.provider", { name })}<//></div>`}
    ${host.value?.mail && html`<${MailSignIn} next=${next} />`}
    <small>${t("sign_in.by_link")}</small>
  </section>`;
}

const Newcomer = () =>
  html`<section class="ts-card" key="new">
    <h2>${t("sign_in.new")}</h2>
    <${Form} submit=${t("account.sign_up")} onSubmit=${signUp}><${NameFields} /><//>
  </section>`;

/** Whichever way is the likelier comes first. @param {{next: string, returning?: boolean}} props */
export function WaysIn({ next, returning }) {
  const ways = [html`<${Newcomer} />`, html`<${ComingBack} next=${next} />`];
  return returning && !recall("invite") ? ways.toReversed() : ways;
}

/** @param {{next?: string}} props `next` is given where this stands in for a closed page */
export function SignInPage({ next }) {
  const asked = new URLSearchParams(location.search).get("next") ?? "";
  const goal = next ?? (/^\/(?![/\\])/.test(asked) ? asked : "/");
  useTitle(t("sign_in.title"));
  useEffect(() => void (me.value && navigate(goal, { replace: true })), [me.value]);
  return html`<div class="ts-page ts-narrow ts-stack">
    <h1>${t("sign_in.title")}</h1>
    ${host.value?.members_only && html`<p>${t("sign_in.members_only", { name: host.value.name })}</p>`}
    <${WaysIn} next=${goal} returning />
  </div>`;
}

async function finishAtProvider() {
  const answer = new URLSearchParams(location.search);
  history.replaceState(null, "", location.pathname);
  const body = { code: answer.get("code"), state: answer.get("state") };
  if (!body.code || !body.state) throw badEntry("provider_refused");
  /** @type {Api["Arrival"]} */
  const { next } = await write("POST", "/provider/finish", { body });
  remember("invite", null);
  location.replace(local(next));
}

/** Where the provider sends the browser back to. */
export function FromProviderPage() {
  const { error } = useLoad(finishAtProvider, []);
  useTitle(t("sign_in.title"));
  return html`<section class="ts-page ts-narrow ts-card">
    <h1>${t("sign_in.title")}</h1>
    <${Loading} error=${error} />
    ${error && html`<a href=${local(me.value ? "/me" : "/sign-in")}>${t("sign_in.again")}</a>`}
  </section>`;
}
