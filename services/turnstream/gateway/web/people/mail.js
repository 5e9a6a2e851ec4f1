/** Asking for a link that signs in, and the pages to which the links in a mail lead. Those pages
 * wait for a click, since mail scanners open links too. */

/** @import { Api } from "../core/types.js" */

import { ApiError, randomHex, write } from "../core/api.js";
import { useListener, useLoad } from "../core/hooks.js";
import { language, t } from "../core/language.js";
import { html, useState } from "../core/preact.js";
import { local } from "../core/root.js";
import { host, me } from "../core/session.js";
import { recall, remember } from "../core/store.js";
import { Action, Field, Form, Loading } from "../ui/controls.js";
import { confirmed } from "../ui/dialog.js";
import { useTitle } from "../ui/title.js";

const RETRY_KEY = "mail-sign-in";

/** @param {string} address @param {string} next @returns {Promise<unknown>} */
async function askForLink(address, next) {
  try {
    const body = { address, language: language.value, next };
    return await write("POST", "/mail/sign-in-link", { body });
  } catch (error) {
    // The page to return to came from the address bar, and a bad one must not keep anyone out.
    if (error instanceof ApiError && error.code === "bad_next") return askForLink(address, "/");
    throw error;
  }
}

/** An iPhone opens a mail's link in Safari, whose cookies an app on the home screen does not share. */
function PasteLink() {
  /** @param {FormData} fields */
  function open(fields) {
    location.assign(local("/mail/sign-in") + new URL(String(fields.get("link"))).hash);
  }
  return html`<${Form} quiet submit=${t("mail.link.open")} onSubmit=${open}>
    <${Field} name="link" type="url" autocomplete="off" required
      label=${t("mail.link.pasted")} help=${t("mail.link.paste")} />
  <//>`;
}

/** The form that asks for a link. It shows nothing on a host that sends no mail.
 * @param {{next?: string | null}} props the path to open after signing in */
export function MailSignIn({ next }) {
  const [askedFor, setAskedFor] = useState("");
  if (!host.value?.mail) return null;

  /** @param {FormData} fields */
  async function ask(fields) {
    const address = String(fields.get("address"));
    setAskedFor("");
    await askForLink(address, next || "/");
    setAskedFor(address);
  }

  return html`<${Form} submit=${t("mail.link.ask")} onSubmit=${ask}>
    <${Field} name="address" type="email" autocomplete="email" required maxlength="254"
      label=${t("channels.mail.address")} help=${t("mail.link.help")} />
    ${askedFor && html`<p class="ts-banner" role="status">${t("mail.link.asked", { address: askedFor })}</p>`}
  <//>
  ${"standalone" in navigator && navigator.standalone && html`<${PasteLink} />`}`;
}

/** The key is kept until an answer arrives, so that the link still works after a reload. */
function retryKey() {
  const key = recall(RETRY_KEY) ?? randomHex();
  remember(RETRY_KEY, key);
  return key;
}

/** @param {string} secret @param {Api["LinkedPlayer"]} player */
async function signIn(secret, { player_id, name }) {
  const current = me.value;
  const replaces = current && current.player_id !== player_id;
  if (replaces && !(await confirmed("switch", { from: current.name, to: name }))) return;
  const body = { secret, player_id, retry_key: retryKey() };
  /** @type {Api["SignedInByLink"]} */
  const { next } = await write("POST", "/mail/sign-in", { body });
  remember(RETRY_KEY, null);
  location.replace(local(next));
}

/** @param {string} secret @returns {Promise<Api["LinkedPlayers"]>} */
const playersOf = (secret) =>
  write("POST", "/mail/sign-in/players", { body: { secret, retry_key: recall(RETRY_KEY) } });

/** @param {{secret: string, players: Api["LinkedPlayer"][]}} props */
function ChoosePlayer({ secret, players }) {
  const shared = players.length > 1;
  /** @param {number} at */
  const day = (at) => new Date(at).toLocaleDateString(language.value, { dateStyle: "long" });
  return html`<p>${t(shared ? "mail.link.several" : "mail.link.one")}</p>
    ${players.map(
      (player) => html`<div class="ts-field">
        <${Action} class=${shared ? "" : "primary"} does=${() => signIn(secret, player)}>
          ${t("mail.link.as", player)}
        <//>
        <small>${t("mail.link.since", { day: day(player.confirmed_at) })}</small>
      </div>`,
    )}`;
}

/** @param {{secret: string}} props */
function SignIn({ secret }) {
  const { data, error } = useLoad(() => playersOf(secret), [secret]);
  const isDead = error instanceof ApiError && !error.passing;
  useTitle(t("mail.link.title"));
  return html`<h1>${t("mail.link.title")}</h1>
    ${data ? html`<${ChoosePlayer} secret=${secret} players=${data.items} />` : html`<${Loading} error=${error} />`}
    ${isDead && html`<${MailSignIn} />`}`;
}

/** @param {{text: string}} props */
const Done = ({ text }) =>
  html`<p role="status">${text}</p>
    <a href=${local("/")}>${t("nav.lobby")}</a>`;

/** @param {{secret: string}} props */
function Confirm({ secret }) {
  const [done, setDone] = useState(false);
  useTitle(t("mail.confirm.title"));
  // Anyone can have this link sent to any address, in the hope that its reader will confirm it.
  const isMine = me.value && secret.startsWith(`${me.value.player_id}.`);

  async function confirm() {
    await write("POST", `/mail/confirm?token=${encodeURIComponent(secret)}`);
    setDone(true);
  }

  return html`<h1>${t("mail.confirm.title")}</h1>
    ${
      done
        ? html`<${Done} text=${t("mail.confirm.done")} />`
        : html`<${Form} submit=${t("mail.confirm.yes")} onSubmit=${confirm}>
            <p>${t("mail.confirm.purpose")}</p>
            ${!isMine && html`<p class="ts-banner">${t("mail.confirm.foreign")}</p>`}
          <//>`
    }`;
}

/** @param {{secret: string}} props */
function Unsubscribe({ secret }) {
  const [outcome, setOutcome] = useState("");
  useTitle(t("mail.stop.title"));

  /** @param {boolean} keep */
  async function stop(keep) {
    const query = new URLSearchParams({ token: secret, keep_address: String(keep) });
    await write("POST", `/mail/unsubscribe?${query}`);
    setOutcome(t(keep ? "mail.stop.kept" : "mail.stop.removed"));
  }

  const remove = html`<${Action} does=${() => stop(false)}>${t("mail.stop.remove")}<//>`;
  return html`<h1>${t("mail.stop.title")}</h1>
    ${
      outcome
        ? html`<${Done} text=${outcome} />`
        : html`<${Form} submit=${t("mail.unsubscribe.yes")} onSubmit=${() => stop(true)} beside=${remove}>
            <p>${t("mail.stop.body")}</p>
          <//>`
    }`;
}

const PAGES = { confirm: Confirm, unsubscribe: Unsubscribe, "sign-in": SignIn };

/** @param {{purpose: keyof PAGES}} props */
export function MailPage({ purpose }) {
  // A newer link that is opened in the same tab changes only the fragment.
  const [, rerender] = useState({});
  useListener(window, "hashchange", () => rerender({}));
  const secret = location.hash.slice(1);
  return html`<section class="ts-page ts-narrow ts-card">
    <${PAGES[purpose]} key=${secret} secret=${secret} />
  </section>`;
}
