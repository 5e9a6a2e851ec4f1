/** How a player gets in on another device, and the devices that are signed in. */

/** @import { Api } from "../core/types.js" */

import { get, randomHex, token, write } from "../core/api.js";
import { useLoad } from "../core/hooks.js";
import { ago, t } from "../core/language.js";
import { html, useState } from "../core/preact.js";
import { host, publicLink } from "../core/session.js";
import { Action, CopyBox, Loading } from "../ui/controls.js";
import { confirmed } from "../ui/dialog.js";
import { toast } from "../ui/toast.js";
import { visitProvider } from "./sign-in.js";

/** Replaces the token of the private link, and gives the new one. @param {boolean} keep_devices */
async function replaceToken(keep_devices) {
  /** @type {Api["Credentials"]} */
  const made = await write("POST", "/me/token", { body: { retry_key: randomHex(), keep_devices } });
  if (token.value) token.set(made.token);
  return made.token;
}

function AtProvider() {
  /** @type {{data?: Api["ProviderConnection"], error?: unknown, reload: () => void}} */
  const { data, error, reload } = useLoad(() => get("/me/provider"), []);
  if (!data) return html`<${Loading} error=${error} />`;
  const name = host.value?.provider;
  const change = () =>
    data.connected ? write("DELETE", "/me/provider").then(reload) : visitProvider("/me");
  return html`<p>${t(`ways.provider.${data.connected}`, { name })}</p>
    <div><${Action} does=${change}>${t(`ways.provider.${data.connected}.change`, { name })}<//></div>`;
}

/** @param {{device: Api["Device"], isThis: boolean, onChange: () => void}} props */
function DeviceRow({ device, isThis, onChange }) {
  const label = device.label || t("devices.unknown");
  const signOut = () => write("DELETE", `/me/devices/${device.device_id}`).then(onChange);
  return html`<li>
    <div>
      <b>${label}</b>
      <small>${t("devices.times", { since: ago(device.signed_in_at), used: ago(device.used_at) })}</small>
    </div>
    ${
      isThis
        ? html`<span class="ts-tag">${t("devices.this")}</span>`
        : html`<${Action} does=${signOut} aria-label=${t("devices.sign_out.label", { label })}>${t("devices.sign_out")}<//>`
    }
  </li>`;
}

export function WaysBack() {
  const [shown, setShown] = useState("");
  /** @type {{data?: Api["DeviceList"], error?: unknown, reload: () => void}} */
  const { data, error, reload } = useLoad(() => get("/me/devices"), [], 15_000);

  async function makeLink() {
    if (await confirmed("new_link")) setShown(await replaceToken(true));
  }

  async function revoke() {
    if (!(await confirmed("revoke"))) return;
    await replaceToken(false);
    setShown("");
    reload();
    toast(t("devices.revoked"));
  }

  return html`<section class="ts-card">
      <h2>${t("ways.title")}</h2>
      ${host.value?.mail && html`<p>${t("ways.mail")}</p>`}
      ${host.value?.provider && html`<${AtProvider} />`}
      <p>${t("ways.link.help")}</p>
      ${
        shown
          ? html`<${CopyBox} label=${t("ways.link")} text=${publicLink(`/#token=${shown}`)} />`
          : html`<div><${Action} icon="link" does=${makeLink}>${t("ways.link.make")}<//></div>`
      }
    </section>
    <section class="ts-card">
      <h2>${t("devices.title")}</h2>
      ${!data && html`<${Loading} error=${error} />`}
      <ul class="ts-devices">
        ${data?.items.map(
          (device) => html`<${DeviceRow} key=${device.device_id} device=${device}
            isThis=${device.device_id === data.this_device} onChange=${reload} />`,
        )}
      </ul>
      <div><${Action} does=${revoke}>${t("devices.revoke")}<//></div>
    </section>`;
}
