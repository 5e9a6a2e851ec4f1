/** @import { Game } from "../core/games.js" */
/** @import { Api, Table } from "../core/types.js" */

import { get } from "../core/api.js";
import { useLoad } from "../core/hooks.js";
import { ago, duration, t } from "../core/language.js";
import { html, useState } from "../core/preact.js";
import { emptySeats, seatNames } from "../core/seats.js";
import { Loading } from "../ui/controls.js";
import { Cover } from "../ui/cover.js";
import { SeatChip } from "../ui/seat.js";

const PAGE = 8;

/** @param {Table} table @param {string} [playerId] whose result is wanted */
function badge(table, playerId) {
  const own = table.result?.standings.find(
    ({ seat }) => table.players[seat].player_id === playerId,
  );
  if (own) return { text: `${t("rank", own)} · ${own.score}`, lit: own.rank === 1 };
  if (table.your_turn) return { text: t("status.your_turn"), lit: true };
  if (table.status !== "open") return null;
  return { text: t("lobby.free", { free: emptySeats(table).length }), lit: false };
}

/** @param {{table: Table, game?: Game, playerId?: string}} props */
function Row({ table, game, playerId }) {
  const { settings, status } = table;
  const empty = emptySeats(table);
  const tag = badge(table, playerId);
  const facts = [
    ago(table.ended_at ?? table.updated_at ?? table.created_at),
    settings.clock_seconds && t("lobby.clock", { time: duration(settings.clock_seconds) }),
    table.rated && t("setting.rated"),
    table.custom_cards && t("cards.custom"),
    status === "playing" && !table.available && t("lobby.down"),
  ];
  return html`<a class="ts-table-row" href="/tables/${table.table_id}" data-turn=${table.your_turn}>
    <${Cover} game=${game} />
    <div>
      <header>
        <b>${game?.name ?? table.ruleset}</b>
        ${tag && html`<span class="ts-tag ${tag.lit ? "ts-lit" : ""}">${tag.text}</span>`}
      </header>
      <p class="ts-row">
        ${seatNames(table).map(
          (name, seat) => !empty.includes(seat) && html`<${SeatChip} seat=${seat} name=${name} />`,
        )}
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
        <${Row} table=${table} playerId=${playerId}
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
