/** @import { Game } from "../core/games.js" */
/** @import { Api, Table } from "../core/types.js" */

import { get } from "../core/api.js";
import { useLoad } from "../core/hooks.js";
import { isWin, placeInWords, tableKindInWords, teamsAt } from "../core/kinds.js";
import { ago, duration, roughly, t, together } from "../core/language.js";
import { html, useState } from "../core/preact.js";
import { local } from "../core/root.js";
import {
  emptySeats,
  isMe,
  isOfferedToMe,
  myDeadline,
  mySeats,
  nameOf,
  replacedPlayers,
  seatNames,
} from "../core/seats.js";
import { Loading } from "../ui/controls.js";
import { Cover } from "../ui/cover.js";
import { SeatChip } from "../ui/seat.js";

const PAGE = 8;

/** @param {Table} table @param {string} [playerId] whose result is wanted */
function badge(table, playerId) {
  const own = table.result?.standings.find(
    ({ seat }) => table.players[seat].player_id === playerId,
  );
  const plain = (/** @type {string} */ text) => ({ text, lit: false });
  const lit = (/** @type {string} */ text) => ({ text, lit: true });
  if (table.voided) return plain(t("void.tag"));
  if (own) {
    const score = table.ending === "claimed" ? "" : ` · ${own.score}`;
    return { text: placeInWords(table, own) + score, lit: isWin(table, own) };
  }
  const isTheirs = (/** @type {{player_id: string | null}} */ { player_id }) =>
    playerId ? player_id === playerId : isMe(player_id);
  if (replacedPlayers(table).some(isTheirs) && !table.players.some(isTheirs))
    return plain(t("lobby.replaced"));
  if (table.stopped) return plain(t("lobby.stopped"));
  if (table.your_turn) return lit(t("status.your_turn"));
  if (isOfferedToMe(table)) return lit(t("lobby.offered"));
  if (awaitsMyAnswer(table)) return lit(t("lobby.question"));
  if (table.status !== "open") return null;
  return plain(
    table.kept_for.length
      ? t("result.rematch")
      : t("lobby.free", { free: emptySeats(table).length }),
  );
}

/** @param {Table} table */
const awaitsMyAnswer = (table) =>
  table.questions.some(
    ({ waiting_for, declined_at }) =>
      !declined_at && mySeats(table).some((seat) => waiting_for.includes(seat)),
  );

/** The viewer's time, or else that of whoever has the least. @param {Table} table */
function timeLeft(table) {
  const [deadlines, now] = [table.deadlines ?? [], table.now ?? Date.now()];
  if (table.ended_at) return null;
  if (table.paused) return t("lobby.paused");
  if (table.abandon_at) return t("lobby.closing", { time: roughly(table.abandon_at - now) });
  const own = myDeadline(table);
  if (own) return t("lobby.left", { time: roughly(own - now) });
  const first = Math.min(...deadlines.map((at) => at ?? Infinity));
  const name = seatNames(table)[deadlines.indexOf(first)];
  return name && t("lobby.left.named", { name, time: roughly(first - now) });
}

/** @param {Table["settings"]} settings */
function clockInWords({ clock_seconds, increment_seconds = null }) {
  if (!clock_seconds) return null;
  const time = duration(clock_seconds);
  if (increment_seconds === null) return t("lobby.clock", { time });
  if (!increment_seconds) return `${t("setting.timing.bank")}: ${time}`;
  return t("lobby.bank", { time, increment: duration(increment_seconds) });
}

/** @param {{table: Table, game?: Game, playerId?: string}} props */
export function TableRow({ table, game, playerId }) {
  const { settings, status } = table;
  const empty = emptySeats(table);
  const names = seatNames(table);
  const chips = (/** @type {number[]} */ seats) =>
    seats
      .filter((seat) => !empty.includes(seat))
      .map((seat) => html`<${SeatChip} seat=${seat} name=${names[seat]} />`);
  const tag = badge(table, playerId);
  const invited = status === "open" ? table.offered_to.map((id) => nameOf(table, id)) : [];
  const facts = [
    ago(table.ended_at ?? table.updated_at ?? table.created_at),
    invited.length > 0 && t("lobby.kept", { names: together(invited) }),
    table.tournament && t("tournament.back", table.tournament),
    ...tableKindInWords(table),
    timeLeft(table),
    clockInWords(settings),
    status === "open" && settings.auto_start && t("setting.auto_start"),
    status === "open" &&
      settings.random_seats &&
      !teamsAt(table).length &&
      t("setting.random_seats"),
    table.rated && t("setting.rated"),
    table.custom_cards && t("cards.custom"),
    status === "playing" && !table.available && t("lobby.down"),
  ];
  return html`<a class="ts-table-row" href=${local(`/tables/${table.table_id}`)} data-turn=${table.your_turn}>
    <${Cover} game=${game} />
    <div>
      <header>
        <b>${game?.name ?? table.ruleset}</b>
        ${tag && html`<span class="ts-tag ${tag.lit ? "ts-lit" : ""}">${tag.text}</span>`}
      </header>
      <p class="ts-row">
        ${
          teamsAt(table).length
            ? teamsAt(table).map(
                (team) =>
                  chips(team).length > 0 && html`<span class="ts-team">${chips(team)}</span>`,
              )
            : chips([...names.keys()])
        }
      </p>
      <small>${facts.filter(Boolean).join(" · ")}</small>
    </div>
  </a>`;
}

/** @param {{tables: Table[], games: Game[], playerId?: string}} props */
export const TableList = ({ tables, games, playerId }) =>
  html`<ul class="ts-tables">
    ${tables.map(
      (table) => html`<li key=${table.table_id}>
        <${TableRow} table=${table} playerId=${playerId}
          game=${games.find((game) => game.info.id === table.ruleset)} />
      </li>`,
    )}
  </ul>`;

/** The first `count` tables of a list. @param {string} path @param {number} count */
async function firstTables(path, count) {
  const [route, query] = path.split("?");
  const wishes = new URLSearchParams(query);
  /** @type {Table[]} */
  const tables = [];
  while (true) {
    wishes.set("limit", String(Math.min(count - tables.length, 200)));
    /** @type {Api["TablePage"]} */
    const { items, next } = await get(`${route}?${wishes}`);
    tables.push(...items);
    if (!next || tables.length >= count) return { tables, more: Boolean(next) };
    wishes.set("after", next);
  }
}

/** A list that the server gives page by page.
 * @param {{path: string, empty: string, every?: number, games: Game[], playerId?: string}} props */
export function PagedTables({ path, empty, every, ...rest }) {
  const [count, setCount] = useState(PAGE);
  const { data, error, reload } = useLoad(() => firstTables(path, count), [path], every);
  if (!data) return html`<${Loading} error=${error} />`;
  if (!data.tables.length) return html`<p class="ts-empty">${empty}</p>`;

  function showMore() {
    setCount(count * 2);
    reload();
  }

  return html`<${TableList} tables=${data.tables} ...${rest} />
    ${data.more && html`<button onClick=${showMore}>${t("lobby.more")}</button>`}`;
}
