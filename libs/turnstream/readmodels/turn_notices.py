"""Notices of whose turn it is. They are worked out on each read, so a move ends them at once."""

from collections.abc import Iterator, Sequence

from turnstream.contracts.tables import Head, TableInfo
from turnstream.eventlog import clocks
from turnstream.eventlog.clocks import Uptime
from turnstream.eventlog.logs import Logs
from turnstream.readmodels.inboxes import Addressed, notice_about
from turnstream.store import keys
from turnstream.store.connection import Connection

WARNING_SHARE = 0.25
"""The part of a clock that is left when its player is warned."""


def calls_at(info: TableInfo, head: Head, uptime: Uptime | None) -> Iterator[Addressed]:
    """Yields a notice for each player to move, and a clock warning that may lie in the future."""
    deadlines, called = clocks.deadlines(info, head, uptime), set()
    for wait in head.waits:
        who = info.players[wait.seat]
        if who.player_id is None or who.bot or who.player_id in called:
            continue
        called.add(who.player_id)
        yield Addressed(who.player_id, notice_about("your_turn", info, wait.version, wait.at))
        if wait.seat in deadlines:
            left = round(1000 * WARNING_SHARE * (info.settings.clock_seconds or 0))
            warning = notice_about("clock_warning", info, wait.at, deadlines[wait.seat] - left)
            yield Addressed(who.player_id, warning)


async def calls(redis: Connection, logs: Logs, infos: Sequence[TableInfo]) -> list[Addressed]:
    """The turn notices of these tables, as they stand now."""
    playing = [info for info in infos if info.status == "playing"]
    heads = await logs.heads(info.table_id for info in playing)
    timed = {keys.partition_of(info.table_id) for info in playing if info.settings.clock_seconds}
    uptimes = {partition: await clocks.uptimes(redis, partition) for partition in timed}
    found: list[Addressed] = []
    for info in playing:
        if head := heads.get(info.table_id):
            uptime = uptimes.get(keys.partition_of(info.table_id), {}).get(head.owner)
            found += calls_at(info, head, uptime)
    return found
