import { App, loadPage } from "./app.js";
import { watchInbox } from "./core/inbox.js";
import { loadLanguage } from "./core/language.js";
import { html, render } from "./core/preact.js";
import { path } from "./core/router.js";
import { openSession } from "./core/session.js";
import { becomeLinkedPlayer, followMailLink, readLink } from "./people/arrival.js";

const carried = readLink();
await Promise.all([loadLanguage(), openSession(), loadPage(path.value).catch(console.error)]);
followMailLink();
render(html`<${App} />`, /** @type {HTMLElement} */ (document.getElementById("app")));
watchInbox();
addEventListener("hashchange", () => becomeLinkedPlayer(readLink()));
await becomeLinkedPlayer(carried);
