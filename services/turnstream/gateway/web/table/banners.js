/**
 * What holds a table up, or waits for the player's answer. The frame keeps it all in view.
 *
 * A new kind of banner is one function, from the situation to a `Prompt` or to nothing, and its
 * name in `KINDS`.
 */

/** @import { Scene } from "./board.js" */
/** @import { LiveTable } from "./live.js" */
/** @import { useMoving } from "./moving.js" */

import { ApiError } from "../core/api.js";
import { explain } from "../core/errors.js";
import { useListener } from "../core/hooks.js";
import { t, together } from "../core/language.js";
import { html, useEffect, useRef } from "../core/preact.js";
import { emptySeats, madeByMe, mySeats } from "../core/seats.js";
import { Action } from "../ui/controls.js";
import { Icon } from "../ui/icon.js";
import { askBoard } from "./board.js";
import { AddBot, JoinLater, mayJoin } from "./seating.js";
import { rematch } from "./standings.js";

const TOO_SOON = 300;

/**
 * @typedef {Scene & {live: LiveTable, moving: ReturnType<typeof useMoving>}} Situation
 * @typedef {{label: string, does: () => unknown}} Answer
 *
 * @typedef {object} Prompt
 * @property {string} icon
 * @property {string} text
 * @property {string} [detail] a second sentence, in smaller type
 * @property {Answer | false} [yes] the main button; a banner that has one is drawn to be noticed
 * @property {Answer | false} [no] a lesser button
 * @property {unknown} [controls] for an answer that takes more than a button
 * @property {boolean} [takesFocus] `yes` gets the focus, and Esc presses `no`
 *
 * @typedef {(situation: Situation) => Prompt | false | null | undefined} Kind
 */

/** @param {{live: LiveTable}} situation @returns {Prompt | undefined} */
function trouble({ live }) {
  const code = live.value.trouble ?? (live.value.table?.stopped && "table_stopped");
  if (!code) return;
  const lasting = code === "table_stopped" || code === "ruleset_unavailable";
  const text = lasting ? explain(new ApiError({ status: 503, code })) : t("banner.reconnecting");
  return { icon: "warning", text };
}

/** @type {Kind} */
const waitingMove = ({ moving: { waiting }, game, names }) =>
  waiting && {
    icon: "clock",
    text: t("banner.waiting", { move: game.describe(waiting, names) }),
    detail: t("banner.sending"),
  };

/** @type {Kind} */
function heldMove(situation) {
  const { moving, game, names } = situation;
  const { held } = moving;
  return (
    held && {
      icon: "check",
      text: game.describe(held, names),
      detail: askBoard(situation, "consequence", held) || t("move.final"),
      yes: { label: t("move.confirm"), does: () => void moving.send(held) },
      no: { label: t("move.cancel"), does: moving.drop },
      takesFocus: true,
    }
  );
}

/** @type {Kind} */
function hint({ moving, game, names }) {
  const { hint: move, held, waiting } = moving;
  if (!move || held || waiting) return;
  return {
    icon: "hint",
    text: t("hint.says", { move: game.describe(move, names) }),
    yes: { label: t("hint.play"), does: () => void moving.act(move) },
    no: { label: t("close"), does: moving.dropHint },
  };
}

/** @type {Kind} */
function undoRequest({ live, view: { undo_request: asked }, table, names }) {
  if (!asked) return;
  const own = mySeats(table);
  const others = together(asked.waiting_for.map((seat) => names[seat]));
  const data = { name: names[asked.seat], others };
  const answer = (/** @type {string} */ label, /** @type {boolean} */ agree) => ({
    label,
    does: () => live.ask("undo/answer", { agree }),
  });
  if (asked.waiting_for.some((seat) => own.includes(seat))) {
    const [yes, no] = [answer(t("undo.agree"), true), answer(t("undo.decline"), false)];
    return { icon: "undo", text: t("undo.asks_you", data), yes, no };
  }
  const mine = own.includes(asked.seat);
  const text = t(mine ? "undo.you_asked" : "undo.asks", data);
  return { icon: "undo", text, no: mine && answer(t("undo.withdraw"), false) };
}

/** Tells of the player's seats that a bot holds for one reason. At a hot-seat table it names them.
 * @param {Situation} situation @param {"timed_out" | "resigned"} reason */
function absence({ table, names }, reason) {
  const own = mySeats(table);
  const away = own.filter((seat) => {
    const { bot, resigned } = table.players[seat];
    return bot && Boolean(resigned) === (reason === "resigned");
  });
  if (!away.length) return null;
  const data = { names: together(away.map((seat) => names[seat])) };
  return t(own.length > 1 ? `banner.${reason}.named` : `banner.${reason}`, data);
}

/** @type {Kind} */
function timedOut(situation) {
  const text = absence(situation, "timed_out");
  const yes = { label: t("seat.resume"), does: () => situation.live.ask("resume") };
  return text ? { icon: "bot", text, yes } : null;
}

/** @type {Kind} */
function resigned(situation) {
  const text = absence(situation, "resigned");
  return text ? { icon: "bot", text } : null;
}

/** @type {Kind} */
const paused = ({ live, table }) =>
  table.paused && {
    icon: "pause",
    text: t("entry.ClocksPaused"),
    no: madeByMe(table) && {
      label: t("clock.resume"),
      does: () => live.ask("pause", { paused: false }),
    },
  };

/** @type {Kind} */
const vacantSeat = ({ live, table }) =>
  emptySeats(table).length > 0 && {
    icon: "person",
    text: t("banner.vacant"),
    controls: html`${mayJoin(table) && html`<${JoinLater} live=${live} table=${table} />`}
      <${AddBot} live=${live} table=${table} />`,
  };

/** @type {Kind} */
const rematchMade = ({ live, table }) =>
  live.value.rematchMade &&
  mySeats(table).length > 0 && {
    icon: "play",
    text: t("banner.rematch"),
    yes: { label: t("result.join_rematch"), does: () => rematch(table) },
  };

/** The kinds of banner for each status of a table, the most urgent first.
 * @type {Record<string, Kind[]>} */
const KINDS = {
  playing: [heldMove, timedOut, undoRequest, waitingMove, hint, vacantSeat, paused, resigned],
  finished: [rematchMade],
  abandoned: [rematchMade],
};

/** @param {Prompt & {kind?: string}} props */
function Banner({ kind, icon, text, detail, yes, no, controls, takesFocus }) {
  const banner = useRef(/** @type {HTMLElement | null} */ (null));
  const shownAt = useRef(performance.now());
  useEffect(() => {
    if (takesFocus) banner.current?.querySelector("button")?.focus({ preventScroll: true });
  }, [takesFocus, text]);
  useListener(window, "keydown", (event) => {
    if (!takesFocus) return;
    // The Enter that chose a move must not also confirm it by being held down.
    if (event.key === "Enter" && event.repeat) event.preventDefault();
    if (event.key === "Escape" && no) no.does();
  });

  /** A touch that lands just as the banner appears was meant for the board that was there.
   * @param {PointerEvent} event */
  function onClickCapture(event) {
    const early = event.timeStamp - shownAt.current < TOO_SOON;
    if (early && event.pointerType === "touch") event.stopPropagation();
  }

  return html`<div class="ts-banner" ref=${banner} onClickCapture=${onClickCapture}
    data-kind=${kind} data-asks=${Boolean(yes)}>
    <p role=${yes ? "alert" : "status"}>
      <${Icon} name=${icon} /><span>${text}${detail && html` <small>${detail}</small>`}</span>
    </p>
    <div class="ts-row">
      ${yes && html`<${Action} class="primary" does=${yes.does}>${yes.label}<//>`}
      ${no && html`<${Action} does=${no.does}>${no.label}<//>`}
      ${controls}
    </div>
  </div>`;
}

/** Says that the server cannot be reached, or cannot serve the table. @param {{live: LiveTable}} props */
export function Trouble({ live }) {
  const prompt = trouble({ live });
  return prompt && html`<${Banner} kind="trouble" ...${prompt} />`;
}

/** @param {Situation} situation */
export function Banners(situation) {
  const kinds = KINDS[situation.view.status];
  return html`<${Trouble} live=${situation.live} />
    ${kinds.map((kind) => {
      const prompt = kind(situation);
      return prompt && html`<${Banner} key=${kind.name} kind=${kind.name} ...${prompt} />`;
    })}`;
}
