/**
 * What holds a table up, or waits for the player's answer. The frame keeps it all in view.
 *
 * A new kind of banner is one function, from the situation to a `Prompt` or to nothing, and its
 * name in `KINDS`.
 */

/** @import { Scene } from "./board.js" */
/** @import { Table } from "../core/types.js" */
/** @import { LiveTable } from "./live.js" */
/** @import { useMoving } from "./moving.js" */

import { ApiError, command } from "../core/api.js";
import { explain } from "../core/errors.js";
import { useListener } from "../core/hooks.js";
import { sideOf } from "../core/kinds.js";
import { dayAndTime, duration, t, together } from "../core/language.js";
import { html, useEffect, useRef } from "../core/preact.js";
import {
  emptySeats,
  isOfferedToMe,
  mySeats,
  nameOf,
  openQuestion,
  wasRemoved,
} from "../core/seats.js";
import { Action } from "../ui/controls.js";
import { Icon } from "../ui/icon.js";
import { askBoard } from "./board.js";
import { restart } from "./pausing.js";
import { rematch, takeKeptSeats } from "./rematch.js";
import { AddBot, JoinLater, mayJoin } from "./seating.js";
import { linesFor } from "./story.js";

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
 * @typedef {(situation: {live: LiveTable, table: Table}) => ReturnType<Kind>} RoomKind one that
 *   needs no game, and so can stand in a waiting room too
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
const thinking = ({ moving }) =>
  moving.thinking && !moving.hint && { icon: "hint", text: t("hint.thinking") };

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

/**
 * A request to which the other players must agree, with the texts `TOPIC.*`.
 * @param {Situation} situation
 * @param {{about: string, seat: number, waiting_for: number[], seconds?: number | null}} asked
 * @param {"undo" | "pause"} subject names the icon, and the route that takes the answer
 * @returns {Prompt}
 */
function consent({ live, table, names }, { about, seat, waiting_for, seconds }, subject) {
  const own = mySeats(table);
  const data = {
    name: names[seat],
    others: together(waiting_for.map((other) => names[other])),
    length: seconds ? t("pause.of", { time: duration(seconds) }) : "",
  };
  const answer = (/** @type {string} */ label, /** @type {boolean} */ agree) => ({
    label,
    does: () => live.ask(`${subject}/answer`, { agree }),
  });
  if (waiting_for.some((other) => own.includes(other))) {
    const [yes, no] = [answer(t("undo.agree"), true), answer(t("undo.decline"), false)];
    return { icon: subject, text: t(`${about}.asks_you`, data), yes, no };
  }
  const mine = own.includes(seat);
  const text = t(mine ? `${about}.you_asked` : `${about}.asks`, data);
  return { icon: subject, text, no: mine && answer(t("undo.withdraw"), false) };
}

/** @type {Kind} */
function undoRequest(situation) {
  const asked = situation.view.undo_request;
  if (!asked) return;
  const { live, game, table } = situation;
  const since = live.value.events.filter(({ version }) => version > asked.to_version);
  const first = linesFor(since, game, table).find(({ kind }) => kind === "event");
  return {
    ...consent(situation, { ...asked, about: "undo" }, "undo"),
    detail: first && t("undo.back_from", { line: first.text }),
  };
}

/** @type {Kind} */
function pauseRequest(situation) {
  const asked = openQuestion(situation.table, "pause", "resume");
  return asked && consent(situation, asked, "pause");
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
    text: table.paused_until
      ? t("banner.paused_until", { time: dayAndTime(table.paused_until) })
      : t("entry.ClocksPaused"),
    no: restart(live, table),
  };

/** @type {Kind} */
const claim = ({ live, table }) =>
  mySeats(table).some(
    (seat) =>
      sideOf(table, table.last_one_left ?? -1).includes(seat) && !table.players[seat].resigned,
  ) && {
    icon: "crown",
    text: t("banner.claim"),
    yes: { label: t("banner.claim.yes"), does: () => live.ask("claim") },
  };

/** At a table without a clock, only a player who was hurried has a deadline. @type {Kind} */
function hurried({ table, view, names }) {
  const deadlineOf = (/** @type {number} */ seat) => table.deadlines?.[seat] ?? 0;
  const seats = table.settings.clock_seconds ? [] : view.to_move.filter(deadlineOf);
  if (!seats.length) return;
  const own = seats.filter((seat) => mySeats(table).includes(seat));
  const time = dayAndTime(Math.min(...(own.length ? own : seats).map(deadlineOf)));
  const data = { time, names: together(seats.map((seat) => names[seat])) };
  return { icon: "clock", text: t(own.length ? "banner.hurried.you" : "banner.hurried", data) };
}

/** @type {RoomKind} */
const abandonment = ({ table }) =>
  table.abandon_at !== null && {
    icon: "warning",
    text: t("banner.abandonment"),
    detail: t("banner.abandonment.when", { time: dayAndTime(table.abandon_at) }),
  };

/** @type {RoomKind} */
const removed = ({ table }) =>
  wasRemoved(table) &&
  !mySeats(table).length && {
    icon: "person",
    text: t(table.status === "open" ? "banner.removed" : "banner.replaced"),
  };

/** @type {Kind} */
const vacantSeat = ({ live, table }) =>
  emptySeats(table).length > 0 && {
    icon: "person",
    text: t("banner.vacant"),
    controls: html`${mayJoin(table) && html`<${JoinLater} live=${live} table=${table} />`}
      <${AddBot} live=${live} table=${table} />`,
  };

/** The offer is shown at the table that has ended, and in the rematch's own waiting room.
 * @type {RoomKind} */
function rematchOffer({ live, table }) {
  const next = table.ended_at ? live.value.rematch : table;
  if (!next || !isOfferedToMe(next)) return;
  const accept = () => (next === table ? takeKeptSeats(next) : rematch(table));
  const decline = () => command(`/tables/${next.table_id}/leave`).finally(() => live.refresh());
  return {
    icon: "play",
    text: t("banner.rematch", { name: nameOf(next, next.creator) }),
    yes: { label: t("result.join_rematch"), does: accept },
    no: { label: t("undo.decline"), does: decline },
  };
}

/** The kinds of banner for each status of a game, the most urgent first.
 * @type {Record<string, Kind[]>} */
const KINDS = {
  playing: [
    heldMove,
    timedOut,
    undoRequest,
    pauseRequest,
    waitingMove,
    thinking,
    hint,
    claim,
    vacantSeat,
    abandonment,
    hurried,
    paused,
    resigned,
    removed,
  ],
  finished: [rematchOffer],
  abandoned: [rematchOffer],
};
const ROOM_KINDS = [rematchOffer, abandonment, removed];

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

/** @template {{live: LiveTable}} Known
 * @param {((situation: Known) => ReturnType<Kind>)[]} kinds @param {Known} situation */
const banners = (kinds, situation) =>
  html`<${Trouble} live=${situation.live} />
    ${kinds.map((kind) => {
      const prompt = kind(situation);
      return prompt && html`<${Banner} key=${kind.name} kind=${kind.name} ...${prompt} />`;
    })}`;

/** @param {Situation} situation */
export const Banners = (situation) => banners(KINDS[situation.view.status], situation);

/** @param {{live: LiveTable, table: Table}} situation */
export const RoomBanners = (situation) => banners(ROOM_KINDS, situation);
