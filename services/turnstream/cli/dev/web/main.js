/** Signs the author in, and keeps the page at the table of the latest reload. */

/** @import { Status } from "./panel.js" */

import { token } from "/static/core/api.js";
import { html, render } from "/static/core/preact.js";
import { path, takeFragment } from "/static/core/router.js";
import { KeptStore, remember, Store } from "/static/core/store.js";
import { Panel } from "./panel.js";
import { noteTab, reopenTab } from "./side-tab.js";

const RETRY_AFTER = 1000;

const servedAt = document.querySelector('meta[name="dev-table"]')?.getAttribute("content");
const author = new KeptStore("dev", "");
const status = new Store(/** @type {Status} */ ({ table_id: servedAt, loading: true }));

/** Returns whether the address was the link that `turnstream dev` printed. */
function takeLink() {
  const isLink = location.hash.startsWith("#dev=");
  if (isLink) author.set(takeFragment().slice("dev=".length));
  return isLink;
}

/** One person has every seat, so no cards are covered between turns. */
function uncover() {
  const id = /^\/tables\/([^/]+)/.exec(path.value)?.[1];
  if (id) remember(`uncovered ${id}`, true);
}

/** @param {string} method @param {string} address */
const ask = (method, address) =>
  fetch(address, { method, headers: { authorization: `Bearer ${author.value}` } });

/** Only a new page gets a board's new modules. @param {string} table */
function moveOn(table, toTable = location.pathname.startsWith("/tables/")) {
  noteTab();
  if (toTable) location.replace(`/tables/${table}${location.search}`);
  else location.reload();
}

/** Shows each new status, until there is a new table to go to.
 * @param {boolean} arriving whether to go to the table even if the page was served for it */
async function follow(arriving) {
  for (let seen = -1; ; ) {
    const response = await ask("GET", `/dev/status?seen=${seen}`).catch(() => null);
    const news = response?.ok && (await response.json().catch(() => null));
    if (!news) {
      status.set({ table_id: null, lost: response?.status === 401 ? "link" : "ended" });
      if (response?.status === 401) return;
      await new Promise((again) => setTimeout(again, RETRY_AFTER));
      continue;
    }
    seen = news.number;
    const { table_id, loading } = news.status;
    if (table_id && !loading && arriving) return moveOn(table_id, true);
    if (table_id && !loading && table_id !== servedAt) return moveOn(table_id);
    status.set(news.status);
  }
}

// The client reads both as it starts, which is just after this module has run.
const arriving = takeLink() || (!servedAt && location.pathname === "/");
if (author.value) token.setHere(author.value);
uncover();
path.subscribe(uncover);
addEventListener("hashchange", () => location.hash.startsWith("#dev=") && location.reload());

const place = document.createElement("div");
place.id = "dev";
document.body.prepend(place);
render(html`<${Panel} status=${status} onDeal=${() => ask("POST", "/dev/deal")} />`, place);
reopenTab();
follow(arriving);
