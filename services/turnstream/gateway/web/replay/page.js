/** The replay of one of this host's tables, and of a log file from anywhere. */

/** @import { Api, Table } from "../core/types.js" */
/** @import { Audit } from "./audit.js" */

import { get } from "../core/api.js";
import { readFile } from "../core/errors.js";
import { useLoad } from "../core/hooks.js";
import { t } from "../core/language.js";
import { html, useState } from "../core/preact.js";
import { me, NAMES_EVERY } from "../core/session.js";
import { Field, Form, Loading } from "../ui/controls.js";
import { useTitle } from "../ui/title.js";
import { audit, findingsOf, inspect } from "./audit.js";
import { Verdict } from "./verdict.js";
import { Viewer } from "./viewer.js";

/** @param {{id: string}} props */
export function ReplayPage({ id }) {
  const path = `/tables/${id}`;
  const { data, error } = useLoad(
    () => /** @type {Promise<Table>} */ (get(path)),
    [id],
    NAMES_EVERY,
  );
  const hotSeat = Boolean(me.value && data?.settings.hot_seat);
  const notes = useLoad(() => hotSeat && get(`${path}/notes`), [id, hotSeat]);
  const audited = useLoad(
    async () => data?.ended_at && audit(await get(`${path}/log`, { file: true }), { tableId: id }),
    [id, data?.ended_at],
  );
  if (!data) return html`<${Loading} error=${error} />`;
  const load = async (/** @type {URLSearchParams} */ query) =>
    /** @type {Api["Replay"]} */ (await get(`${path}/replay?${query}`)).moments;
  // A game that ends while its replay is open is loaded anew, to be compared whole with its log.
  return html`<${Viewer} hosted key=${data.ended_at} table=${{ ...data, seat_names: notes.data?.seat_names }}
    load=${load} audited=${audited} />`;
}

/** @param {{onOpen: (fields: FormData) => unknown, refused?: Audit}} props */
function ChooseFile({ onOpen, refused }) {
  useTitle(t("nav.logs"));
  return html`<div class="ts-page ts-narrow ts-stack">
    <h1>${t("nav.logs")}</h1>
    <section class="ts-card">
      <p>${t("logs.help")}</p>
      <${Form} submit=${t("logs.open")} onSubmit=${onOpen}>
        <${Field} name="file" type="file" label=${t("logs.file")} required />
        <${Field} name="key" label=${t("logs.key")} help=${t("logs.key.help")} pattern="[0-9a-fA-F]{64}"
          autocomplete="off" />
      <//>
    </section>
    ${refused && html`<section class="ts-card" role="status"><${Verdict} found=${refused} findings=${findingsOf(refused)} /></section>`}
  </div>`;
}

export function LogPage() {
  const [opened, setOpened] = useState(/** @type {{file: Blob, found: Audit} | null} */ (null));

  /** @param {FormData} fields */
  async function open(fields) {
    const file = await readFile(/** @type {File} */ (fields.get("file")));
    setOpened(null);
    setOpened({ file, found: await audit(file, { key: String(fields.get("key")).toLowerCase() }) });
  }

  // A table that was cancelled has a sound log, but no game to show.
  const hosts = opened?.found.hosts;
  if (!opened || opened.found.own.ok === false || !hosts?.moments?.length)
    return html`<${ChooseFile} onOpen=${open} refused=${opened?.found} />`;
  const { file, found } = opened;
  const load = async (/** @type {URLSearchParams} */ query) =>
    (query.has("face_up") ? hosts : await inspect(file, query)).moments;
  return html`<${Viewer} table=${{ ...hosts.table, cards: hosts.cards }} load=${load} audited=${{ data: found }} />`;
}
