/** @import { Message, Table } from "../core/types.js" */
/** @import { LiveTable } from "./live.js" */

import { ApiError, randomHex, write } from "../core/api.js";
import { useWork } from "../core/hooks.js";
import { ago, t } from "../core/language.js";
import { html, useState } from "../core/preact.js";
import { inCharge, isMe, mySeats, namesAt } from "../core/seats.js";
import { me, signUp } from "../core/session.js";
import { useStore } from "../core/store.js";
import { ModeratorMark } from "../moderation/marks.js";
import { MessageDialog } from "../moderation/message.js";
import { own, refreshOwn, useIsModerator } from "../moderation/own.js";
import { dateAndTime } from "../moderation/sanctions.js";
import { NameFields } from "../people/name.js";
import { Check, Form } from "../ui/controls.js";
import { Icon } from "../ui/icon.js";
import { SeatChip } from "../ui/seat.js";
import { complain } from "../ui/toast.js";
import { useFollowing } from "./story.js";

const MESSAGE_LENGTH = 500;

/** @param {{live: LiveTable}} props */
function Composer({ live }) {
  const { draft } = live;
  const { text } = useStore(draft);
  const { busy, run } = useWork((error) => {
    const code = error instanceof ApiError && error.code;
    if (code === "chat_closed") live.closeChat();
    else if (code === "muted") refreshOwn();
    else complain(error);
  });
  const setText = (/** @type {string} */ text) => draft.set({ ...draft.value, text });

  /** @param {Event} event */
  function send(event) {
    event.preventDefault();
    if (!text.trim()) return;
    run(async () => {
      // A line that is sent again after a failure keeps its key, in case it did arrive.
      if (draft.value.tried !== text) draft.set({ text, tried: text, key: randomHex() });
      const wishes = { body: { text }, key: draft.value.key };
      live.hear([await write("POST", `/tables/${live.id}/chat`, wishes)]);
      const typed = draft.value.text;
      draft.set({
        text: typed.startsWith(text) ? typed.slice(text.length) : typed,
        tried: "",
        key: "",
      });
    });
  }

  return html`<form class="ts-composer" onSubmit=${send}>
    <input aria-label=${t("chat.message")} placeholder=${t("chat.message")} value=${text}
      maxlength=${MESSAGE_LENGTH} autocomplete="off"
      onInput=${(/** @type {any} */ event) => setText(event.target.value)} />
    <button aria-busy=${busy}>${t("chat.send")}</button>
  </form>`;
}

/** Whether spectators may use the chat, with a switch for whoever may change that.
 * @param {{live: LiveTable, table: Table}} props */
function Access({ live, table }) {
  const { chatSpectators = true } = live.value;
  // Nobody is in charge of a tournament's table, so there each player decides.
  const runsTheChat = inCharge(table) || (table.tournament && mySeats(table).length > 0);
  const mayChange = useIsModerator() || runsTheChat;
  const { run } = useWork(complain);
  // T22 has closed this chat to spectators already.
  if (table.private_chat || (table.ended_at && !table.settings.public)) return null;
  if (!mayChange) {
    return !chatSpectators && html`<p class="ts-chat-access">${t("chat.players_only")}</p>`;
  }
  /** The box shows the server's answer, and not the click. @param {Event} event */
  function change(event) {
    event.preventDefault();
    run(async () => {
      const body = { spectators: !chatSpectators };
      await write("PUT", `/tables/${live.id}/chat/access`, { body });
      await live.readChat();
    });
  }
  return html`<div class="ts-chat-access">
    <${Check} label=${t("chat.spectators")} checked=${chatSpectators} onClick=${change} />
  </div>`;
}

/** @param {{message: Message, name: string, table?: Table, onChoose?: () => void}} props */
function ChatLine({ message, name, table, onChoose }) {
  const { player_id, text, at, spectator, moderator } = message;
  const seat = table?.players.findIndex((who) => who.player_id === player_id) ?? -1;
  return html`<div class="ts-message" data-mine=${isMe(player_id)} data-moderator=${moderator}>
    <b>${seat < 0 ? html`<bdi>${name}</bdi>` : html`<${SeatChip} seat=${seat} name=${name} />`}</b>
    ${moderator && html`<${ModeratorMark} />`}
    ${spectator && !moderator && html`<span class="ts-tag">${t("chat.spectator")}</span>`}
    <small>${ago(at)}</small>
    ${
      onChoose &&
      html`<button class="ts-bare" aria-label=${t("chat.actions", { name })} onClick=${onChoose}>
        <${Icon} name="more" />
      </button>`
    }
    <p dir="auto">${text}</p>
  </div>`;
}

/** The way to write in the chat, or why the viewer has none. @param {{live: LiveTable}} props */
function Foot({ live }) {
  const { muted, muted_until } = useStore(own)?.status ?? {};
  if (muted) {
    const time = muted_until && dateAndTime(muted_until);
    return html`<p class="ts-composer" role="status">${t(time ? "chat.muted_until" : "chat.muted", { time })}</p>`;
  }
  if (me.value) return html`<${Composer} live=${live} />`;
  if (live.value.table?.status === "open") return null;
  return html`<div class="ts-composer">
    <${Form} quiet submit=${t("chat.join")} onSubmit=${signUp}><${NameFields} /><//>
  </div>`;
}

/** @param {{live: LiveTable}} props */
export function Chat({ live }) {
  const { chat, table, chatClosed, chatSpectators = true } = live.value;
  const following = useFollowing(chat.at(-1)?.id);
  const moderates = useIsModerator();
  const [chosen, choose] = useState(/** @type {Message | null} */ (null));
  if (chatClosed) return html`<p class="ts-empty">${t("chat.closed")}</p>`;
  const called = namesAt(table, chosen ? [chosen, ...chat] : chat);
  const lines = chat.map((message) => {
    const hasActions = me.value && (moderates || !isMe(message.player_id));
    return html`<${ChatLine} key=${message.id} message=${message} table=${table}
      name=${called(message.player_id)} onChoose=${hasActions && (() => choose(message))} />`;
  });
  function close() {
    choose(null);
    // The viewer may have blocked the author, or lifted a block.
    live.readChat();
  }
  const empty = t(chatSpectators ? "chat.empty" : "chat.empty.players_only");
  return html`${table && html`<${Access} live=${live} table=${table} />`}
    <div class="ts-chat ts-scroll" role="log" aria-label=${t("tab.chat")} ...${following}>
      ${chat.length ? lines : html`<p class="ts-empty">${empty}</p>`}
    </div>
    <${Foot} live=${live} />
    ${
      chosen &&
      html`<${MessageDialog} tableId=${live.id} message=${chosen} name=${called(chosen.player_id)} onClose=${close} />`
    }`;
}
