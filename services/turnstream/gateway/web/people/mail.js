/** Where the links in a mail lead. They wait for a click, since mail scanners open links too. */

import { write } from "../core/api.js";
import { t } from "../core/language.js";
import { html, useState } from "../core/preact.js";
import { local } from "../core/root.js";
import { Form } from "../ui/controls.js";
import { useTitle } from "../ui/title.js";

/** @param {{purpose: "confirm" | "unsubscribe"}} props */
export function MailPage({ purpose }) {
  const [done, setDone] = useState(false);
  const say = (/** @type {string} */ part) => t(`mail.${purpose}.${part}`);
  useTitle(say("title"));

  async function follow() {
    await write("POST", `/mail/${purpose}?token=${encodeURIComponent(location.hash.slice(1))}`);
    setDone(true);
  }

  return html`<section class="ts-page ts-narrow ts-card">
    <h1>${say("title")}</h1>
    <p role="status">${say(done ? "done" : "body")}</p>
    ${done ? html`<a href=${local("/")}>${t("nav.lobby")}</a>` : html`<${Form} submit=${say("yes")} onSubmit=${follow} />`}
  </section>`;
}
