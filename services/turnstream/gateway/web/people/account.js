/** The player's own page: name, devices, notifications, erasure. */

/** @import { Me } from "../core/types.js" */

import { ApiError, get, write } from "../core/api.js";
import { t } from "../core/language.js";
import { html } from "../core/preact.js";
import { local } from "../core/root.js";
import { navigate } from "../core/router.js";
import { me, rename, signOut } from "../core/session.js";
import { Blocks } from "../moderation/complaints.js";
import { Action, Field, Form } from "../ui/controls.js";
import { confirmed } from "../ui/dialog.js";
import { PlayPreferences } from "../ui/preferences.js";
import { useTitle } from "../ui/title.js";
import { toast } from "../ui/toast.js";
import { Channels } from "./channels.js";
import { NAME_LENGTH } from "./name.js";
import { WaysIn } from "./sign-in.js";
import { WaysBack } from "./ways-back.js";

/** @param {FormData} fields */
async function saveName(fields) {
  await rename(fields);
  toast(t("account.saved"));
}

async function leave() {
  if (!(await confirmed("sign_out"))) return;
  await signOut();
  navigate("/");
}

async function erase() {
  if (!(await confirmed("erase"))) return;
  try {
    await write("DELETE", "/me");
  } catch (error) {
    // If the first answer was lost, the repeat finds that the player is gone.
    if (!(error instanceof ApiError && error.status === 401)) throw error;
  }
  await signOut();
  navigate("/");
  toast(t("account.erased"));
}

async function download() {
  const href = URL.createObjectURL(await get("/me/data", { file: true }));
  Object.assign(document.createElement("a"), { href, download: "my-data.json" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {Me} props */
const Player = ({ player_id, name }) =>
  html`<section class="ts-card">
      <${Form} quiet submit=${t("account.rename")} onSubmit=${saveName}
        beside=${html`<a class="ts-button" href=${local(`/players/${player_id}`)}>${t("account.page")}</a>`}>
        <${Field} key=${name} name="name" label=${t("name.label")} initial=${name} required maxlength=${NAME_LENGTH} />
      <//>
    </section>
    <${WaysBack} />
    <section class="ts-card"><h2>${t("prefer.title")}</h2><${PlayPreferences} /></section>
    <${Channels} />
    <${Blocks} />
    <section class="ts-card">
      <h2>${t("account.leaving")}</h2>
      <div class="ts-row">
        <${Action} icon="download" does=${download}>${t("account.download")}<//>
        <${Action} does=${leave}>${t("account.sign_out")}<//>
        <${Action} does=${erase}>${t("account.erase")}<//>
      </div>
    </section>`;

export function AccountPage() {
  useTitle(t("nav.me"));
  return html`<div class="ts-page ts-narrow ts-stack">
    <h1>${t("nav.me")}</h1>
    ${
      me.value
        ? html`<${Player} key=${me.value.player_id} ...${me.value} />`
        : html`<${WaysIn} next="/" />`
    }
  </div>`;
}
