/** Who sits where, and what can be done about it: before the start, and during the game. */

/** @import { Table } from "../core/types.js" */
/** @import { LiveTable } from "./live.js" */

import { get } from "../core/api.js";
import { commandWithNonce } from "../core/evidence.js";
import { useLoad } from "../core/hooks.js";
import { sideOf, teamName, teamsAt } from "../core/kinds.js";
import { t, together } from "../core/language.js";
import { html, useState } from "../core/preact.js";
import { local } from "../core/root.js";
import {
  emptySeats,
  inCharge,
  isMe,
  isOfferedToMe,
  mySeats,
  nameOf,
  organises,
  seatNames,
  stillPlays,
  wasRemoved,
} from "../core/seats.js";
import { me, signUp } from "../core/session.js";
import { levelChoices, useLevel } from "../lobby/levels.js";
import { NAME_LENGTH, NameFields } from "../people/name.js";
import { Action, Field, Form } from "../ui/controls.js";
import { confirmed, Dialog } from "../ui/dialog.js";
import { SeatChip } from "../ui/seat.js";

/** @typedef {{live: LiveTable, table: Table}} Props */

/** T3: says for whom a rematch keeps an empty seat. @param {Table} table @param {number} seat */
function keptFor(table, seat) {
  const missing = table.status === "open" ? [...table.kept_for] : [];
  for (const { player_id } of table.players) {
    if (player_id && missing.includes(player_id)) missing.splice(missing.indexOf(player_id), 1);
  }
  const awaited = missing.filter((id) => table.offered_to.includes(id));
  const gone = missing.filter((id) => !awaited.includes(id));
  // In a game of teams everyone gets their old seat, and `missing` is in the order of seats.
  const inOrder = teamsAt(table).length ? missing : [...awaited, ...gone];
  const id = inOrder[emptySeats(table).indexOf(seat)];
  return (
    id && t(awaited.includes(id) ? "seat.kept" : "seat.not_coming", { name: nameOf(table, id) })
  );
}

/** @param {Table} table @param {number} seat */
function remark(table, seat) {
  const { player_id, bot, resigned } = table.players[seat];
  if (!player_id) return bot ? t("seat.level", { bot }) : keptFor(table, seat) || t("seat.free");
  if (bot) return t(resigned ? "seat.resigned" : "seat.timed_out");
  if (isMe(player_id)) return t("seat.you");
  return player_id === table.in_charge ? t("seat.in_charge") : "";
}

/** T7: once the game runs, a player may replace only someone who is absent.
 * @param {Table} table @param {number} seat */
function mayRemove(table, seat) {
  const { player_id, bot } = table.players[seat];
  if (!inCharge(table) || !(player_id || bot) || isMe(player_id)) return false;
  if (table.status === "open") return true;
  return table.status === "playing" && (organises(table) || Boolean(player_id && bot));
}

/** T12: without a clock, a player may give a deadline to another who is to move.
 * @param {Props} props @param {number} seat */
function mayHurry({ live, table }, seat) {
  const { player_id, bot } = table.players[seat];
  const unlimited = !table.settings.clock_seconds && !table.deadlines?.[seat] && !table.stopped;
  const thinking = player_id && !bot && live.value.view?.to_move.includes(seat);
  return unlimited && thinking && !isMe(player_id) && mySeats(table).length > 0;
}

/** The name of one of several seats that are played at this device.
 * @param {Props & {seat: number}} props */
function SeatName({ live, table, seat }) {
  /** @param {any} event */
  function rename(event) {
    const given = table.players.map((_, each) => table.seat_names?.[each] ?? null);
    live.notes.write({ seat_names: given.with(seat, event.target.value.trim() || null) });
    live.notes.save();
  }
  const label = t("seat.name", { n: seat + 1 });
  return html`<${SeatChip} seat=${seat} />
    <input aria-label=${label} placeholder=${label} maxlength=${NAME_LENGTH} autocomplete="off"
      defaultValue=${table.seat_names?.[seat] ?? ""} onChange=${rename} />`;
}

/** T23: before the start, a player can change teams. Only the person in charge displaces anyone.
 * @param {Props & {seat: number, name: string}} props */
function Swap({ live, table, seat, name }) {
  const [own] = mySeats(table);
  const isFree = emptySeats(table).includes(seat);
  if (table.status !== "open" || !teamsAt(table).length || own === undefined) return null;
  if (sideOf(table, own).includes(seat) || mySeats(table).includes(seat)) return null;
  if (!isFree && !inCharge(table)) return null;
  const label = t(isFree ? "seat.sit_here" : "seat.swap");
  return html`<${Action} class="ts-small" aria-label="${label}: ${name}"
    does=${() => live.ask("swap", { seat: own, other: seat })}>${label}<//>`;
}

/** The first free seat of each team, with words that name its partners. It is empty where there is
 * nothing to choose.
 * @param {Table} table @returns {[number, string][]} */
function placesInTeams(table) {
  const [free, names] = [emptySeats(table), seatNames(table)];
  /** @type {[number, string][]} */
  const places = teamsAt(table).flatMap((team) => {
    const seat = team.find((one) => free.includes(one));
    if (seat === undefined) return [];
    const partners = team.filter((one) => !free.includes(one)).map((one) => names[one]);
    const data = { team: teamName(table, seat), names: together(partners) };
    return [[seat, partners.length ? t("seat.beside", data) : data.team]];
  });
  return places.length > 1 ? places : [];
}

/** Who sat in each seat of the game that this table plays on from. @param {Table} table */
function useFormerNames({ played_on_from, status }) {
  const origin = status === "open" && played_on_from?.[0];
  const { data } = useLoad(() => origin && get(`/tables/${origin}`), [origin]);
  return data ? seatNames(data) : [];
}

/** @param {Props} props */
export function Seats({ live, table }) {
  const names = seatNames(table);
  const former = useFormerNames(table);
  const nameable = mySeats(table).length > 1 ? mySeats(table) : [];
  const verb = table.status === "open" ? "remove" : "replace";

  /** @param {number} seat */
  async function remove(seat) {
    if (verb === "remove" || (await confirmed("replace", { name: names[seat] }))) {
      await live.ask("remove", { seat });
    }
  }

  /** @param {number} seat */
  async function hurry(seat) {
    if (await confirmed("hurry", { name: names[seat] })) await live.ask("hurry", { seat });
  }

  /** @param {number[]} seats */
  const list = (seats) => html`<ol class="ts-seats">
    ${seats.map((seat) => {
      const { player_id, bot } = table.players[seat];
      const chip = html`<${SeatChip} seat=${seat} name=${names[seat]} />`;
      const linked = player_id && table.names?.[seat];
      const occupant = linked ? html`<a href=${local(`/players/${player_id}`)}>${chip}</a>` : chip;
      const position = former[seat] && t("seat.position", { name: former[seat] });
      return html`<li data-empty=${!player_id && !bot}>
        ${nameable.includes(seat) ? html`<${SeatName} live=${live} table=${table} seat=${seat} />` : occupant}
        <small>${[remark(table, seat), position].filter(Boolean).join(" · ")}</small>
        <${Swap} live=${live} table=${table} seat=${seat} name=${names[seat]} />
        ${
          mayRemove(table, seat) &&
          html`<${Action} class="ts-small" aria-label="${t(`seat.${verb}`)}: ${names[seat]}"
            does=${() => remove(seat)}>${t(`seat.${verb}`)}<//>`
        }
        ${
          mayHurry({ live, table }, seat) &&
          html`<${Action} class="ts-small" aria-label="${t("seat.hurry")}: ${names[seat]}"
            does=${() => hurry(seat)}>${t("seat.hurry")}<//>`
        }
      </li>`;
    })}
  </ol>`;

  if (!teamsAt(table).length) return list([...names.keys()]);
  return html`<div class="ts-teams">
    ${teamsAt(table).map((team) => html`<h3>${teamName(table, team[0])}</h3>${list(team)}`)}
  </div>`;
}

/** T4: lets an organiser leave the table to its players. @param {Props} props */
export function StepDown({ live, table }) {
  const hasHeir = table.players.some((who) => who.player_id && !who.resigned);
  if (!organises(table) || !hasHeir || table.ended_at) return null;
  const stepDown = async () => (await confirmed("step_down")) && live.ask("leave");
  return html`<${Action} does=${stepDown}>${t("seat.step_down")}<//>`;
}

/** T8: once the game runs, any player may fill an empty seat. @param {Props} props */
export function AddBot({ live, table }) {
  const [level, setLevel] = useLevel(table.ruleset);
  const [wanted, want] = useState(-1);
  const places = placesInTeams(table);
  const seat = (places.find(([one]) => one === wanted) ?? places[0])?.[0];
  const allowed = inCharge(table) || (table.status === "playing" && mySeats(table).length > 0);
  if (!allowed || !emptySeats(table).length) return null;
  return html`<div class="ts-row">
    <${Action} icon="bot" does=${() => live.ask("bots", { level, seat })}>${t("seat.add_bot")}<//>
    <select aria-label=${t("level.label")} value=${level} onChange=${setLevel}>
      ${levelChoices().map(([each, name]) => html`<option value=${each}>${name}</option>`)}
    </select>
    ${
      places.length > 0 &&
      html`<select aria-label=${t("seat.bots_team")} value=${seat}
        onChange=${(/** @type {any} */ event) => want(Number(event.target.value))}>
        ${places.map(([one, words]) => html`<option value=${one}>${words}</option>`)}
      </select>`
    }
  </div>`;
}

/** T1 to T3: whether the viewer may take a seat, or a further one. @param {Table} table */
export function mayJoin(table) {
  const held = mySeats(table).length;
  if (!emptySeats(table).length || wasRemoved(table)) return false;
  if (table.status === "open" && table.kept_for.length)
    return held < table.kept_for.filter(isMe).length;
  return !held || (table.settings.hot_seat && isMe(table.creator) && stillPlays(table));
}

/** @param {Table} table */
const joinLabel = (table) => t(mySeats(table).length ? "seat.take_another" : "seat.take");

/** @param {Props} props */
export function Join({ live, table }) {
  // A banner asks whoever is offered a rematch.
  if (!mayJoin(table) || isOfferedToMe(table)) return null;

  /** @param {FormData} fields */
  async function join(fields) {
    await signUp(fields);
    const wish = fields.has("seat") ? { seat: Number(fields.get("seat")) } : {};
    // A player who joins after the start sends no nonce, because the seed is fixed by then.
    if (table.status === "open") await commandWithNonce(`/tables/${live.id}/join`, wish, live.id);
    else await live.ask("join", wish);
  }

  const places = table.kept_for.length ? [] : placesInTeams(table);
  return html`<${Form} submit=${joinLabel(table)} onSubmit=${join} quiet=${inCharge(table)}>
    <${NameFields} />
    ${places.length > 0 && html`<${Field} name="seat" label=${t("seat.team")} choices=${places} />`}
  <//>`;
}

/** Takes a seat in a running game. A banner has no room for a form, so a dialog asks a visitor's
 * name.
 * @param {Props} props */
export function JoinLater({ live, table }) {
  const [asking, ask] = useState(false);
  return html`<${Action} class="primary" does=${() => (me.value ? live.ask("join") : ask(true))}>
      ${joinLabel(table)}
    <//>
    ${
      asking &&
      html`<${Dialog} title=${joinLabel(table)} onClose=${() => ask(false)}>
        <${Join} live=${live} table=${table} />
      <//>`
    }`;
}
