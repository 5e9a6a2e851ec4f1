/** How the player hears of their turns: from the browser, by mail, by webhook. */

/** @import { Api } from "../core/types.js" */

import { get, write } from "../core/api.js";
import { useLoad } from "../core/hooks.js";
import { language, t } from "../core/language.js";
import { html, useState } from "../core/preact.js";
import { host } from "../core/session.js";
import { Action, Choice, CopyBox, Field, Form, Loading } from "../ui/controls.js";
import { toast } from "../ui/toast.js";

function FromBrowser() {
  const offered = "Notification" in window && isSecureContext;
  const [permission, setPermission] = useState(offered ? Notification.permission : "unavailable");
  const ask = async () => setPermission(await Notification.requestPermission());
  return html`<p>${t(`channels.browser.${permission}`)}</p>
    ${permission === "default" && html`<div><${Action} icon="bell" does=${ask}>${t("channels.browser.ask")}<//></div>`}`;
}

/** @param {{path: string, onChange: () => void}} props */
const Remove = ({ path, onChange }) =>
  html`<${Action} does=${() => write("DELETE", path).then(onChange)}>${t("seat.remove")}<//>`;

/** @param {{email: Api["EmailDocument"] | null, onChange: () => void}} props */
function ByMail({ email, onChange }) {
  /** @param {FormData} fields */
  async function save(fields) {
    const body = { address: fields.get("address"), language: language.value };
    /** @type {Api["EmailDocument"]} */
    const saved = await write("PUT", "/me/email", { body });
    toast(t(saved.confirmed ? "account.saved" : "channels.mail.sent"));
    onChange();
  }
  return html`<${Form} quiet submit=${t("channels.mail.save")} onSubmit=${save}
    beside=${email && html`<${Remove} path="/me/email" onChange=${onChange} />`}>
    <h3>${t("channels.mail")}</h3>
    <${Field} key=${email?.address} name="address" type="email" autocomplete="email" required
      label=${t("channels.mail.address")} initial=${email?.address}
      help=${t(email ? `channels.mail.confirmed.${email.confirmed}` : "channels.mail.help")} />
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
  return html`<section class="ts-card">
    <h2>${t("inbox.title")}</h2>
    <${FromBrowser} />
    ${!data && html`<${Loading} error=${error} />`}
    ${data && (host.value?.mail || data.email) && html`<${ByMail} email=${data.email} onChange=${reload} />`}
    ${data && (host.value?.webhooks || data.webhook) && html`<${ByWebhook} webhook=${data.webhook} onChange=${reload} />`}
  </section>`;
}
