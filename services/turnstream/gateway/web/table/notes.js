/** A player's private notes on one table, and the names they gave to its hot-seat seats. */

/** @import { Api } from "../core/types.js" */
/** @import { LiveTable } from "./live.js" */

import { ApiError, get, request } from "../core/api.js";
import { useListener } from "../core/hooks.js";
import { t } from "../core/language.js";
import { html, useEffect } from "../core/preact.js";
import { mySeats } from "../core/seats.js";
import { me } from "../core/session.js";
import { Store, useStore } from "../core/store.js";
import { Loading, Problem } from "../ui/controls.js";

const NOTES_LENGTH = 4000;
const TYPING_PAUSE = 600;

/** @typedef {Api["Notes"]} Written */

/** @extends {Store<{written?: Written, saved: boolean, error?: unknown}>} */
export class Notes extends Store {
  #path;
  /** @type {Partial<Written>} */
  #unsaved = {};
  #saving = false;
  #timer = 0;

  /** @param {string} tableId */
  constructor(tableId) {
    super({ saved: true });
    this.#path = `/tables/${tableId}/notes`;
  }

  /** Reads what the server has, unless that would overwrite something typed here. */
  async load() {
    if (!me.value) return;
    const before = this.value.written;
    try {
      const written = await get(this.#path);
      const untouched = this.value.saved && this.value.written === before;
      if (untouched) this.set({ written, saved: true });
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      this.set({ ...this.value, error });
    }
  }

  /** @param {Partial<Written>} change */
  write(change) {
    Object.assign(this.#unsaved, change);
    const written = { text: "", seat_names: [], ...this.value.written, ...change };
    this.set({ written, saved: false });
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.save(), TYPING_PAUSE);
  }

  /** Sends one change at a time, so that an older text never overtakes a newer one. */
  async save() {
    const body = this.#unsaved;
    if (this.#saving || !Object.keys(body).length) return;
    this.#unsaved = {};
    this.#saving = true;
    try {
      await request("PUT", this.#path, { body, patience: Infinity });
    } catch (error) {
      this.#unsaved = { ...body, ...this.#unsaved };
      return this.set({ ...this.value, error });
    } finally {
      this.#saving = false;
    }
    this.set({ written: this.value.written, saved: !Object.keys(this.#unsaved).length });
    this.save();
  }
}

/** @param {{live: LiveTable, covered: boolean}} props */
export function NotesPanel({ live, covered }) {
  const { notes } = live;
  const { written, saved, error } = useStore(notes);
  useEffect(() => void notes.load(), []);
  useListener(document, "visibilitychange", () => (document.hidden ? notes.save() : notes.load()));
  if (covered) return html`<p class="ts-empty">${t("hand_over.body.notes")}</p>`;
  if (!written) return html`<${Loading} error=${error} />`;
  const shared = live.value.table && mySeats(live.value.table).length > 1;
  return html`<div class="ts-notes">
    <textarea aria-label=${t("notes.label")} placeholder=${t(shared ? "notes.shared" : "notes.help")}
      maxlength=${NOTES_LENGTH} value=${written.text} onBlur=${() => notes.save()}
      onInput=${(/** @type {any} */ event) => notes.write({ text: event.target.value })} />
    ${
      error
        ? html`<${Problem} error=${error} />`
        : html`<small role="status">${saved ? written.text && t("account.saved") : t("notes.saving")}</small>`
    }
  </div>`;
}
