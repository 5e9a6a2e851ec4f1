/** One table, kept in step with the server. */

/** @import { Api, GameEvent, Message, Move, ServerFrame, Table, Update, View } from "../core/types.js" */

import { ApiError, command, get } from "../core/api.js";
import { keepCommitment, keepReceipt } from "../core/evidence.js";
import { mySeats } from "../core/seats.js";
import { host, me } from "../core/session.js";
import { Socket } from "../core/socket.js";
import { Store } from "../core/store.js";
import { Notes } from "./notes.js";

/** Log entries of these types change the table's document, which must then be read again. */
const CHANGES_TABLE = /^(Table|Seat|Clocks|Ruleset|Pause|Rematch|Organiser|Abandonment)/;

/** Whether a table's document says something that any entry may change, a move too.
 * @param {Table} table */
const changesWithMoves = ({ settings, stopped, abandon_at, deadlines }) =>
  Boolean(settings.clock_seconds || stopped || abandon_at || deadlines?.some(Boolean));

/**
 * @typedef {object} Live
 * @property {Table} [table]
 * @property {View} [view]
 * @property {GameEvent[]} events
 * @property {Message[]} chat
 * @property {number} skew the server's clock less this browser's
 * @property {Move | null} sent the move that has been sent, until the view shows it
 * @property {string} [trouble] "offline", or the code of the error that holds the table up
 * @property {Table} [rematch] the table that follows this one
 * @property {boolean} [chatClosed] the chat is only for those who took part, and the viewer did not
 * @property {boolean} [chatSpectators] false while the table shuts spectators out of its chat
 * @property {ApiError} [missing]
 */

/**
 * How far the player's move has come. The server's answer to a move and the view that shows its
 * outcome travel separately, and either may arrive first.
 * @typedef {{stage: "idle"}
 *   | {stage: "awaiting_answer"}
 *   | {stage: "awaiting_view", version: number}} MoveProgress
 */

/** @extends {Store<Live>} */
export class LiveTable extends Store {
  #socket;
  #path;
  #closed = false;
  #progress = /** @type {MoveProgress} */ ({ stage: "idle" });
  #reading = false;
  #outOfDate = false;
  /** The seat for which the server chose what the events so far may reveal. */
  #eyes = /** @type {number | null} */ (null);

  /** @param {string} id */
  constructor(id) {
    super({ events: [], chat: [], skew: 0, sent: null });
    this.id = id;
    this.notes = new Notes(id);
    /** What has been typed into the chat, and the idempotency key with which it was last sent. */
    this.draft = new Store({ text: "", tried: "", key: "" });
    this.#path = `/tables/${id}`;
    this.#socket = new Socket({
      onOpen: () => this.#catchUp(),
      onFrame: (frame) => this.#take(frame),
      onLost: () => this.#change({ trouble: "offline" }),
    });
    // The table names its game, whose board can then load while the socket opens.
    this.#readTable();
  }

  /** True while a fault in the game's rules keeps everyone from moving. */
  get stopped() {
    return Boolean(this.value.table?.stopped) || this.value.trouble === "table_stopped";
  }

  close() {
    this.#closed = true;
    this.#socket.close();
    this.notes.save();
  }

  /** Sends a move, however long the server takes to come back. @param {Move} move @param {View} view */
  async move(move, { version, seat }) {
    this.#progress = { stage: "awaiting_answer" };
    this.#change({ sent: move });
    try {
      /** @type {Api["MoveBody"]} */
      const body = { move, expected_version: version, seat };
      /** @type {Api["VersionAnswer"]} */
      const answer = await command(`${this.#path}/moves`, body, Infinity);
      this.#advance({ stage: "awaiting_view", version: answer.version });
    } catch (error) {
      this.#readTable();
      this.#advance({ stage: "idle" });
      throw error;
    }
  }

  /** Sends any command other than a move. @param {string} verb @param {object} [body] */
  ask(verb, body) {
    return command(`${this.#path}/${verb}`, body);
  }

  /** Reads the table again, after a change of which its socket says nothing. */
  refresh() {
    return this.#readTable();
  }

  closeChat() {
    this.#change({ chatClosed: true, chat: [] });
  }

  /** @param {Message[]} messages */
  hear(messages) {
    const byId = new Map([...this.value.chat, ...messages].map((one) => [one.id, one]));
    this.#change({ chat: [...byId.values()].sort((one, other) => one.at - other.at) });
  }

  /** @param {MoveProgress} progress */
  #advance(progress) {
    this.#progress = progress;
    this.#change({});
  }

  /** @param {Partial<Live>} news */
  #change(news) {
    const next = { ...this.value, ...news };
    const shown = next.view?.version ?? 0;
    if (this.#progress.stage === "awaiting_view" && shown >= this.#progress.version) {
      this.#progress = { stage: "idle" };
    }
    this.set({ ...next, sent: this.#progress.stage === "idle" ? null : next.sent });
  }

  #watch(after = this.value.events.at(-1)?.version ?? 0) {
    this.#socket.send({ type: "watch", table_id: this.id, after });
  }

  async #catchUp() {
    const wasAway = this.value.trouble === "offline";
    this.#watch();
    // On a first connection, the update that answers the watch makes the table be read again.
    if (wasAway || this.value.view) await this.#readTable();
    if (this.value.missing) return;
    await this.readChat();
    /** @type {Api["HostDocument"] | false | undefined} */
    const upgraded = wasAway && (await this.#read("/host"));
    if (upgraded && upgraded.version !== host.value?.version) this.#reloadWhenIdle();
  }

  /** Replaces the messages known so far, since their authors may have been renamed or erased. */
  async readChat() {
    const before = new Set(this.value.chat);
    /** @type {Api["Chat"] | undefined} */
    const found = await this.#read(`${this.#path}/chat`);
    if (!found) return;
    const chat = this.value.chat.filter((message) => !before.has(message));
    this.#change({ chat, chatClosed: false, chatSpectators: found.spectators });
    this.hear(found.items);
  }

  /** @param {{player_id: string, name: string | null}} news `name` is null after an erasure */
  #rename({ player_id, name }) {
    if (name !== null && player_id === me.value?.player_id) me.set({ player_id, name });
    const chat = this.value.chat.flatMap((message) => {
      if (message.player_id !== player_id) return [message];
      return name === null ? [] : [{ ...message, name }];
    });
    this.#change({ chat });
    this.#readTable();
  }

  /** Reloads the page to get an upgraded server's client, once that would interrupt nothing. */
  #reloadWhenIdle() {
    const busy =
      this.value.sent ||
      this.draft.value.text ||
      !this.notes.value.saved ||
      document.querySelector("input:focus, textarea:focus, dialog[open]");
    if (this.#closed) return;
    if (busy) setTimeout(() => this.#reloadWhenIdle(), 1000);
    else location.reload();
  }

  /** Returns undefined if the request fails. After an outage, the socket's reconnection causes
   * another read.
   * @param {string} path */
  async #read(path) {
    try {
      return await get(path);
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      if (error.code === "chat_closed") this.closeChat();
      if (error.status === 404) this.#change({ missing: error });
    }
  }

  /** Reads the table's document. Calls made during a read lead to just one more read after it. */
  async #readTable() {
    this.#outOfDate = true;
    if (this.#reading) return;
    this.#reading = true;
    this.#outOfDate = false;
    /** @type {Api["TableDocument"] | undefined} */
    const table = await this.#read(this.#path);
    this.#reading = false;
    if (!table) {
      this.#outOfDate = true;
      return;
    }
    keepCommitment(table);
    this.#change({ table, skew: table.now ? table.now - Date.now() : this.value.skew });
    const overtaken = changesWithMoves(table) && table.version < (this.value.view?.version ?? 0);
    if ((this.#outOfDate || overtaken) && !this.#closed) this.#readTable();
    else if (table.rematch && mySeats(table).length) await this.#readRematch(table.rematch);
  }

  /** @param {string} id */
  async #readRematch(id) {
    try {
      this.#change({ rematch: await get(`/tables/${id}`) });
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      // The next heartbeat repeats the read.
      this.#outOfDate ||= error.passing;
    }
  }

  /** @param {ServerFrame} frame */
  #take(frame) {
    if (frame.type === "update") this.#update(frame);
    if (frame.type === "chat") this.hear([frame.message]);
    if (frame.type === "chat_deleted") {
      this.#change({ chat: this.value.chat.filter(({ id }) => !frame.message_ids.includes(id)) });
    }
    if (frame.type === "chat_access") this.readChat();
    if (frame.type === "rematch" || frame.type === "voided") this.#readTable();
    if (frame.type === "renamed") this.#rename(frame);
    if (frame.type === "error") this.#change({ trouble: frame.code });
    if (frame.type === "heartbeat" && !this.value.missing) {
      // Repeat a watch or a read that the server turned away, for instance under its rate limit.
      if (!(this.id in frame.versions)) this.#watch();
      if (this.#outOfDate) this.#readTable();
    }
  }

  /** @param {Update} update */
  #update({ version, hash, events, view }) {
    const { table, trouble, events: known } = this.value;
    const from = events[0]?.version ?? version + 1;
    // When a shared screen passes to another seat, fetch all events again, because those already
    // here may hold the previous seat's secrets.
    if (view.seat !== this.#eyes && from > 1) return this.#watch(0);
    this.#eyes = view.seat;
    // A hash is a receipt only if it was given during play, or as the game ended.
    const duringPlay = [view, this.value.view].some((one) => one?.status === "playing");
    if (view.seat !== null && duringPlay) keepReceipt(this.id, hash);
    const story = [...known.filter((event) => event.version < from), ...events];
    this.#change({ view, events: story, trouble: undefined });
    const changed = events.some((event) => CHANGES_TABLE.test(event.type));
    if (changed || trouble || (table && changesWithMoves(table))) this.#readTable();
  }
}
