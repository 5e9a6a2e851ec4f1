/** @import { LiveTable } from "./live.js" */

import { ApiError, randomHex, write } from "../core/api.js";
import { useWork } from "../core/hooks.js";
import { ago, t } from "../core/language.js";
import { html } from "../core/preact.js";
import { me, signUp } from "../core/session.js";
import { useStore } from "../core/store.js";
import { NameFields } from "../people/name.js";
import { Form } from "../ui/controls.js";
import { SeatChip } from "../ui/seat.js";
import { complain } from "../ui/toast.js";
import { useFollowing } from "./story.js";

const MESSAGE_LENGTH = 500;

/** @param {{live: LiveTable}} props */
function Composer({ live }) {
  const { draft } = live;
  const { text } = useStore(draft);
  const { busy, run } = useWork((error) =>
    error instanceof ApiError && error.code === "chat_closed" ? live.closeChat() : complain(error),
  );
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

/** @param {{live: LiveTable}} props */
export function Chat({ live }) {
  const { chat, table, chatClosed } = live.value;
  const following = useFollowing(chat.at(-1)?.id);
  if (chatClosed) return html`<p class="ts-empty">${t("chat.closed")}</p>`;
  const messages = chat.map(({ id, player_id, name, text, at, spectator }) => {
    const seat = table?.players.findIndex((who) => who.player_id === player_id) ?? -1;
    const called = name ?? t("seat.erased");
    return html`<div key=${id} class="ts-message" data-mine=${player_id === me.value?.player_id}>
      <b>${seat < 0 ? html`<bdi>${called}</bdi>` : html`<${SeatChip} seat=${seat} name=${called} />`}</b>
      ${spectator && html`<span class="ts-tag">${t("chat.spectator")}</span>`}
      <small>${ago(at)}</small>
      <p dir="auto">${text}</p>
    </div>`;
  });
  return html`<div class="ts-chat ts-scroll" role="log" aria-label=${t("tab.chat")} ...${following}>
      ${chat.length ? messages : html`<p class="ts-empty">${t("chat.empty")}</p>`}
    </div>
    ${me.value && html`<${Composer} live=${live} />`}
    ${
      !me.value &&
      table?.status !== "open" &&
      html`<div class="ts-composer">
        <${Form} quiet submit=${t("chat.join")} onSubmit=${signUp}><${NameFields} /><//>
      </div>`
    }`;
}
