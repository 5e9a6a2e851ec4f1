/** What any player can do about another: block them, or report them. */

/** @import { Api } from "../core/types.js" */

import { write } from "../core/api.js";
import { t } from "../core/language.js";
import { tellApart } from "../core/names.js";
import { html, useEffect, useState } from "../core/preact.js";
import { useStore } from "../core/store.js";
import { Action, Field, Form } from "../ui/controls.js";
import { toast } from "../ui/toast.js";
import { PlayerLink } from "./marks.js";
import { own, refreshOwn } from "./own.js";

const NOTE_LENGTH = 500;

/** @param {{id: string, name: string, onDone?: () => void}} props */
function BlockSwitch({ id, name, onDone }) {
  const blocked = useStore(own)?.blocked.some((one) => one.player_id === id);
  async function change() {
    await write(blocked ? "DELETE" : "PUT", `/me/blocks/${id}`);
    await refreshOwn();
    toast(t(blocked ? "block.lifted" : "block.done", { name }));
    onDone?.();
  }
  return html`<${Action} does=${change}>${t(blocked ? "block.lift" : "block.add")}<//>`;
}

/** @param {{about: Api["NewReport"], name: string, onDone?: () => void}} props */
export function Complaints({ about, name, onDone }) {
  const [reporting, setReporting] = useState(false);

  /** @param {FormData} fields */
  async function report(fields) {
    await write("POST", "/reports", { body: { ...about, note: fields.get("note") } });
    setReporting(false);
    toast(t("report.sent"));
    onDone?.();
  }

  return html`<div class="ts-row">
      <${BlockSwitch} id=${about.player_id} name=${name} onDone=${onDone} />
      <button aria-expanded=${reporting} onClick=${() => setReporting(!reporting)}>${t("report.begin")}</button>
    </div>
    ${
      reporting
        ? html`<${Form} submit=${t("report.send")} onSubmit=${report}>
          <${Field} name="note" label=${t("report.note")} maxlength=${NOTE_LENGTH} autocomplete="off"
            help=${t(about.table_id ? "report.help.table" : "report.help")} />
        <//>`
        : html`<small>${t("block.help")}</small>`
    }`;
}

/** The account page's list of blocks. It is left out while there are none. */
export function Blocks() {
  const blocked = useStore(own)?.blocked ?? [];
  useEffect(() => void refreshOwn(), []);
  if (!blocked.length) return null;
  const called = tellApart(blocked);
  return html`<section class="ts-card">
    <h2>${t("block.title")}</h2>
    <ul class="ts-items">
      ${blocked.map(
        ({ player_id: id }) => html`<li key=${id} class="ts-row">
          <${PlayerLink} id=${id} name=${called(id)} /><${BlockSwitch} id=${id} name=${called(id)} />
        </li>`,
      )}
    </ul>
    <small>${t("block.help")}</small>
  </section>`;
}
