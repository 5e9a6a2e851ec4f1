/** The tables that concern the player although they have no seat there, and which `/me/tables`
 * therefore leaves out: a rematch that is offered to them, and a game in which they were replaced.
 */

/** @import { Table } from "../core/types.js" */

import { ApiError, get } from "../core/api.js";
import { useLoad } from "../core/hooks.js";
import { myTables, notices } from "../core/inbox.js";
import { isMe, isOfferedToMe, replacedPlayers } from "../core/seats.js";
import { useStore } from "../core/store.js";

const LOOK_EVERY = 15_000;
/** Whoever is replaced after resigning gets no notice of that, but keeps the one of the start. */
const NOTICE_TYPES = ["rematch_offered", "removed", "game_started"];

/** The ids of the notices whose tables have ceased to concern the player, which is for good.
 * @type {Set<string>} */
const settled = new Set();

/** @param {Table} table */
const concernsMe = (table) =>
  isOfferedToMe(table) ||
  (table.status === "playing" && replacedPlayers(table).some((one) => isMe(one.player_id)));

/** @param {{id: string, table_id: string}} notice @returns {Promise<Table[]>} */
async function tableOf({ id, table_id }) {
  if (settled.has(id)) return [];
  try {
    const table = await get(`/tables/${table_id}`);
    if (concernsMe(table)) return [table];
  } catch (error) {
    if (!(error instanceof ApiError && error.status === 404)) throw error;
  }
  settled.add(id);
  return [];
}

/** The player's own tables, with the offers before them and the lost seats after them. */
export function useMyTables() {
  const seated = useStore(myTables);
  const all = useStore(notices);
  const ended = all.filter(({ type }) => type === "game_over");
  const accountedFor = new Set([...seated, ...ended].map(({ table_id }) => table_id));
  const leads = all.filter(
    (one) => NOTICE_TYPES.includes(one.type) && !accountedFor.has(one.table_id),
  );
  const { data = [] } = useLoad(
    async () => (await Promise.all(leads.map(tableOf))).flat(),
    [leads.map(({ id }) => id).join()],
    LOOK_EVERY,
  );
  const byId = new Map(data.map((table) => [table.table_id, table]));
  for (const { table_id } of seated) byId.delete(table_id);
  const others = [...byId.values()];
  return [
    ...others.filter(isOfferedToMe),
    ...seated,
    ...others.filter((one) => !isOfferedToMe(one)),
  ];
}
