/** The host's own text, such as its rules and its privacy notice. */

/** @import { Api } from "../core/types.js" */

import { get } from "../core/api.js";
import { useLoad } from "../core/hooks.js";
import { t } from "../core/language.js";
import { html } from "../core/preact.js";
import { host } from "../core/session.js";
import { Loading } from "./controls.js";
import { useTitle } from "./title.js";

export function AboutPage() {
  /** @type {{data?: Api["About"], error?: unknown}} */
  const { data, error } = useLoad(() => get("/host/about"), []);
  useTitle(t("about.title"));
  if (!data) return html`<${Loading} error=${error} />`;
  // The server has made this markup from Markdown, and has escaped any HTML in it.
  return html`<article class="ts-page ts-narrow ts-card ts-about">
    ${!data.html.startsWith("<h1") && html`<h1>${host.value?.name}</h1>`}
    <div dangerouslySetInnerHTML=${{ __html: data.html }} />
  </article>`;
}
