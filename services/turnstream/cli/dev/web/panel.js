/** The strip above every page: how the last reload went, and what has failed. */

/** @import { Store } from "/static/core/store.js" */

import { language } from "/static/core/language.js";
import { html } from "/static/core/preact.js";
import { path } from "/static/core/router.js";
import { useStore } from "/static/core/store.js";
import { errors } from "./errors.js";
import { say } from "./texts.js";

/**
 * `LoadStatus` of status.py, and whether the server has been lost.
 * @typedef {{seat: number, move: object, cause: string, detail: string, rule?: string}} Stop
 * @typedef {{table_id?: string | null, replayed?: number, kept?: number, stop?: Stop | null,
 *   fault?: string | null, loading?: boolean, lost?: "link" | "ended"}} Status
 */

/** @param {Status} status */
function headline({ table_id, replayed, kept, stop, fault, loading, lost }) {
  if (lost) return say(`lost.${lost}`);
  if (loading) return say("loading");
  if (!table_id) return kept ? say("broken.kept", { kept }) : say("broken");
  if (fault) return say("broken");
  if (stop) return say("stopped", { replayed, kept });
  return replayed ? say("replayed", { replayed }) : say("ready");
}

/** Python names the error last, where a long traceback would push it out of view.
 * @param {string} text */
const causeOf = (text) => text.startsWith("Traceback") && text.split("\n").at(-1);

/** @param {{title: string, text?: string, children?: unknown}} props */
const Report = ({ title, text, children }) => html`<div role="alert">
  <h2>${title}</h2>
  ${children}
  ${text && causeOf(text) && html`<p><strong>${causeOf(text)}</strong></p>`}
  ${text && html`<pre>${text}</pre>`}
</div>`;

/** @param {{stop: Stop, number: number}} props */
const Stopped = ({ stop: { seat, move, cause, detail, rule }, number }) =>
  html`<${Report} title=${say("stop", { number, seat: seat + 1 })} text=${detail}>
    <p><code>${JSON.stringify(move)}</code> ${say(`cause.${cause}`, { rule })} ${say("stop.kept")}</p>
  <//>`;

/** @param {{status: Store<Status>, onDeal: () => void}} props */
export function Panel({ status, onDeal }) {
  useStore(language);
  const [now, here, thrown] = [useStore(status), useStore(path), useStore(errors)];
  const { table_id, replayed = 0, stop, fault, loading, lost } = now;
  const reports = [
    fault && html`<${Report} title=${say(table_id ? "fault.play" : "fault.load")} text=${fault} />`,
    stop && html`<${Stopped} stop=${stop} number=${replayed + 1} />`,
    table_id &&
      thrown.length > 0 &&
      html`<${Report} title=${say("fault.board")} text=${thrown.join("\n\n")} />`,
  ].filter(Boolean);
  const isAway = table_id && !here.startsWith("/tables/");

  return html`<section class="ts-dev" aria-label="turnstream dev" data-alone=${!table_id}
    data-fault=${Boolean(fault)}>
    <header>
      <strong>dev</strong>
      <p role="status">${headline(now)}</p>
      ${isAway && html`<a href="/tables/${table_id}">${say("table")}</a>`}
      ${!lost && html`<button onClick=${() => loading || onDeal()}>${say("deal")}</button>`}
    </header>
    ${
      reports.length > 0 &&
      html`<section class="ts-dev-reports" tabindex="0" aria-label=${say("reports")}>${reports}</section>`
    }
  </section>`;
}
