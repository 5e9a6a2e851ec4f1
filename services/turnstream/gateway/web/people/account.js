/** The player's own page: name, private link, notifications, erasure. */

/** @import { Me } from "../core/types.js" */

import { ApiError, token, write } from "../core/api.js";
import { t } from "../core/language.js";
import { html, useState } from "../core/preact.js";
import { local } from "../core/root.js";
import { navigate } from "../core/router.js";
import { me, publicLink, rename, revokeToken, signUp } from "../core/session.js";
import { useStore } from "../core/store.js";
import { Action, CopyBox, Field, Form } from "../ui/controls.js";
import { confirmed } from "../ui/dialog.js";
import { PlayPreferences } from "../ui/preferences.js";
import { useTitle } from "../ui/title.js";
import { toast } from "../ui/toast.js";
import { Channels } from "./channels.js";
import { NAME_LENGTH, NameFields } from "./name.js";

/** @param {FormData} fields */
async function saveName(fields) {
  await rename(fields);
  toast(t("account.saved"));
}

async function revoke() {
  if (!(await confirmed("revoke"))) return;
  await revokeToken();
  toast(t("account.revoked"));
}

async function signOut() {
  if (!(await confirmed("sign_out"))) return;
  token.set(null);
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
  token.set(null);
  navigate("/");
  toast(t("account.erased"));
}

function PrivateLink() {
  const [shown, setShown] = useState(false);
  const link = publicLink(`/#token=${useStore(token)}`);
  return html`<section class="ts-card">
    <h2>${t("account.link")}</h2>
    <p>${t("account.link.help")}</p>
    ${shown && html`<${CopyBox} label=${t("account.link")} text=${link} />`}
    <div class="ts-row">
      <button onClick=${() => setShown(!shown)}>${t(shown ? "account.link.hide" : "account.link.show")}</button>
      <${Action} does=${revoke}>${t("account.revoke")}<//>
    </div>
  </section>`;
}

/** @param {Me} props */
const Player = ({ player_id, name }) =>
  html`<section class="ts-card">
      <${Form} quiet submit=${t("account.rename")} onSubmit=${saveName}
        beside=${html`<a class="ts-button" href=${local(`/players/${player_id}`)}>${t("account.page")}</a>`}>
        <${Field} key=${name} name="name" label=${t("name.label")} initial=${name} required maxlength=${NAME_LENGTH} />
      <//>
    </section>
    <${PrivateLink} />
    <section class="ts-card"><h2>${t("prefer.title")}</h2><${PlayPreferences} /></section>
    <${Channels} />
    <section class="ts-card">
      <h2>${t("account.leaving")}</h2>
      <div class="ts-row">
        <${Action} does=${signOut}>${t("account.sign_out")}<//>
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
        : html`<section class="ts-card">
          <${Form} submit=${t("account.sign_up")} onSubmit=${signUp}><${NameFields} /><//>
          <small>${t("account.elsewhere")}</small>
        </section>`
    }
  </div>`;
}
