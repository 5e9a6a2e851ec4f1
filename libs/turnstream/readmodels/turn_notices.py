"""The notices about a table's present turn. They are never stored, so a move ends them at once."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from turnstream.contracts.notices import Notice
from turnstream.contracts.tables import Head, TableInfo, Wait
from turnstream.eventlog import clocks
from turnstream.eventlog.clocks import Uptime
from turnstream.eventlog.logs import Logs
from turnstream.players.records import Players
from turnstream.readmodels.inboxes import Addressed, addressed, notice_about
from turnstream.store.connection import Connection

WARNING_SHARE = 0.25
"""The part of a clock that is left when its player is warned."""


def calls_at(info: TableInfo, head: Head, uptime: Uptime | None) -> Iterator[Addressed]:
    """A notice for each player who is to move, and a warning that may not be due yet."""
    deadlines, called = clocks.deadlines(info, head, uptime), set()
    # A player who is to move in several seats is called for the one that has waited longest.
    for wait in sorted(head.waits, key=lambda one: one.turn_began):
        who = info.players[wait.seat]
        if who.player_id is None or who.bot or who.player_id in called:
            continue
        called.add(who.player_id)
        yield addressed(who.player_id, notice_about("your_turn", info, *wait.turn_began), info)
        if wait.seat in deadlines:
            for notice in _about_the_clock(info, wait, deadlines[wait.seat]):
                yield addressed(who.player_id, notice, info)


def _about_the_clock(info: TableInfo, wait: Wait, deadline: int) -> Iterator[Notice]:
    settings, allowed = info.settings, clocks.allowed_ms(wait, info.settings) or 0
    if not settings.clock_seconds:
        yield notice_about("hurried", info, wait.version, wait.at)
    is_per_move = settings.clock_seconds and settings.increment_seconds is None
    left = round(WARNING_SHARE * (1000 * (settings.clock_seconds or 0) if is_per_move else allowed))
    # A clock that starts again below the mark, as after a pause, has had its warning.
    if allowed > left:
        yield notice_about("clock_warning", info, wait.version, deadline - left)


def _stopped(info: TableInfo, head: Head) -> Iterator[Addressed]:
    notice = notice_about(
        "table_stopped", info, head.waits[0].version if head.waits else 0, head.at
    )
    playing = dict.fromkeys(who.player_id for who in info.players if not who.resigned)
    yield from (addressed(one, notice, info) for one in {**playing, info.manager: None} if one)


async def calls(redis: Connection, logs: Logs, infos: Sequence[TableInfo]) -> list[Addressed]:
    """The turn notices of these tables, as they stand now. A stopped table calls nobody to move."""
    playing = {info.table_id: info for info in infos if info.status == "playing"}
    heads, stopped = await logs.heads(playing), await logs.faults(playing)
    tables = [(playing[table_id], head) for table_id, head in heads.items()]
    uptimes = await clocks.uptimes_for(redis, tables)
    found: list[Addressed] = []
    for info, head in tables:
        if info.table_id in stopped:
            found += _stopped(info, head)
        else:
            found += calls_at(info, head, uptimes.get(info.table_id))
    return found


async def in_full(
    redis: Connection,
    logs: Logs,
    player_id: str,
    notices: Sequence[Notice],
    infos: Mapping[str, TableInfo],
) -> list[Notice]:
    """One player's notices, each with the opponents' present names and that player's deadline.

    `infos` need only have the tables that have not ended.
    """
    running = [table_id for table_id, info in infos.items() if info.status == "playing"]
    heads, stopped = await logs.heads(running), await logs.faults(running)
    tables = [(infos[one], head) for one, head in heads.items() if one not in stopped]
    uptimes = await clocks.uptimes_for(redis, tables)
    deadlines = {table_id: info.abandon_at for table_id, info in infos.items()}
    for info, head in tables:
        by_seat = clocks.deadlines(info, head, uptimes.get(info.table_id))
        own = [at for seat, at in by_seat.items() if info.players[seat].player_id == player_id]
        deadlines[info.table_id] = min(own, default=info.abandon_at)
    names = await Players(redis).names(one for notice in notices for one in notice.opponent_ids)
    return [
        replace(
            notice,
            opponents=tuple(names[p] for p in notice.opponent_ids if p in names),
            deadline=deadlines.get(notice.table_id),
        )
        for notice in notices
    ]
