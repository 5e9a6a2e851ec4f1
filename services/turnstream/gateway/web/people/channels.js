/** How the player hears of their turns: from the browser, by mail, by webhook. */

/** @import { Api } from "../core/types.js" */

import { get, write } from "../core/api.js";
import { useLoad } from "../core/hooks.js";
import { language, t } from "../core/language.js";
import { html, useEffect, useState } from "../core/preact.js";
import { canPush, pushing, startPush, stopPush } from "../core/push.js";
import { host } from "../core/session.js";
import { useStore } from "../core/store.js";
import { Action, Check, Choice, CopyBox, Field, Form, Loading } from "../ui/controls.js";
import { toast } from "../ui/toast.js";

/** How often the page looks whether a confirmation has been delivered or followed. */
const CONFIRMATION_EVERY = 3000;

/** Safari on an iPhone or iPad notifies only from an app on the home screen. No other browser that
 * has a touch screen knows `standalone`. */
const needsInstalling = () =>
  "standalone" in navigator && !navigator.standalone && navigator.maxTouchPoints > 0;

/** @returns {Promise<Api["PushDocument"]>} */
const loadPush = () => get("/me/push");

function FromBrowser() {
  const offered = "Notification" in window && isSecureContext;
  const [permission, setPermission] = useState(offered ? Notification.permission : "unavailable");
  const { data } = useLoad(loadPush, []);
  const isOn = useStore(pushing);
  if (!data) return null;
  const offersPush = data.available && canPush();

  async function allow() {
    const answer = await Notification.requestPermission();
    setPermission(answer);
    if (answer === "granted" && offersPush) await startPush();
  }

  /** @param {string} text @param {string} label @param {() => unknown} does */
  const offer = (text, label, does) =>
    html`<p role="status">${text}</p>
      <div><${Action} icon="bell" does=${does}>${label}<//></div>`;

  if (isOn) return offer(t("push.on"), t("push.stop"), stopPush);
  if (!offered && isSecureContext && needsInstalling()) return html`<p>${t("push.install")}</p>`;
  if (permission === "default") {
    const text = t(offersPush ? "push.offer" : "channels.browser.default");
    return offer(text, t("channels.browser.ask"), allow);
  }
  const state = t(`channels.browser.${permission}`);
  const couldDoMore = permission === "granted" && offersPush;
  return couldDoMore ? offer(state, t("push.start"), startPush) : html`<p>${state}</p>`;
}

/** @param {{path: string, onChange: () => void}} props */
const Remove = ({ path, onChange }) =>
  html`<${Action} does=${() => write("DELETE", path).then(onChange)}>${t("seat.remove")}<//>`;

/** @param {{email: Api["EmailDocument"] | null, onChange: () => void}} props */
function ByMail({ email, onChange }) {
  /** @param {FormData} fields */
  async function save(fields) {
    const notices = fields.has("notices");
    const body = { address: fields.get("address"), language: language.value, notices };
    /** @type {Api["EmailDocument"]} */
    const saved = await write("PUT", "/me/email", { body });
    toast(t(saved.confirmed ? "account.saved" : "channels.mail.queued"));
    onChange();
  }
  return html`<${Form} quiet submit=${t("channels.mail.save")} onSubmit=${save}
    beside=${email && html`<${Remove} path="/me/email" onChange=${onChange} />`}>
    <h3>${t("channels.mail")}</h3>
    <${Field} key=${email?.address} name="address" type="email" autocomplete="email" required
      label=${t("channels.mail.address")} initial=${email?.address}
      help=${t(email ? `channels.mail.confirmed.${email.confirmed}` : "channels.mail.why")} />
    ${email?.trouble && html`<p class="ts-banner ts-bad" role="alert">${t(`channels.mail.trouble.${email.trouble}`)}</p>`}
    <${Check} key=${email?.notices} name="notices" initial=${email?.notices ?? true}
      label=${t("channels.mail.notices")} help=${t("channels.mail.help")} />
  <//>`;
}

/** @param {{webhook: Api["WebhookDocument"] | null, onChange: () => void}} props */
function ByWebhook({ webhook, onChange }) {
  const [secret, setSecret] = useState("");
  /** @param {FormData} fields */
  async function save(fields) {
    const body = { ...Object.fromEntries(fields), language: language.value };
    /** @type {Api["WebhookWithSecret"]} */
    const saved = await write("PUT", "/me/webhook", { body });
    setSecret(saved.secret);
    onChange();
  }
  const formats = [
    ["plain", t("channels.webhook.plain")],
    ["discord", "Discord"],
    ["slack", "Slack"],
  ];
  return html`<${Form} quiet submit=${t("channels.webhook.save")} onSubmit=${save}
    beside=${webhook && html`<${Remove} path="/me/webhook" onChange=${onChange} />`}>
    <h3>${t("channels.webhook")}</h3>
    <${Field} key=${webhook?.url} name="url" type="url" required label=${t("channels.webhook.url")}
      help=${t("channels.webhook.help")} initial=${webhook?.url} />
    <${Choice} name="format" label=${t("channels.webhook.format")} choices=${formats}
      initial=${webhook?.format ?? "plain"} />
    ${
      webhook &&
      secret &&
      html`<div class="ts-field">
        <b>${t("channels.webhook.secret")}</b>
        <${CopyBox} label=${t("channels.webhook.secret")} text=${secret} />
      </div>`
    }
  <//>`;
}

/** @returns {Promise<Api["ChannelsDocument"]>} */
const loadChannels = () => get("/me/channels");

export function Channels() {
  const { data, error, reload } = useLoad(loadChannels, []);
  useEffect(() => {
    if (!data?.email || data.email.confirmed) return;
    const timer = setInterval(() => document.hidden || reload(), CONFIRMATION_EVERY);
    return () => clearInterval(timer);
  }, [data]);
  return html`<section class="ts-card">
    <h2>${t("inbox.title")}</h2>
    <${FromBrowser} />
    ${!data && html`<${Loading} error=${error} />`}
    ${data && (host.value?.mail || data.email) && html`<${ByMail} email=${data.email} onChange=${reload} />`}
    ${data && (host.value?.webhooks || data.webhook) && html`<${ByWebhook} webhook=${data.webhook} onChange=${reload} />`}
  </section>`;
}
