"""What a table has to tell its players. Inboxes, mail and webhooks all follow from this."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from turnstream.contracts.notices import Notice, NoticeType
from turnstream.contracts.tables import Head, TableInfo
from turnstream.eventlog import clocks, keys
from turnstream.eventlog.archive import ArchiveUnavailable
from turnstream.eventlog.clocks import Uptime
from turnstream.eventlog.connection import Connection
from turnstream.eventlog.logs import Logs

WARNING_SHARE = 0.25
"""The part of a clock that is left when its player is warned."""


class Addressed(NamedTuple):
    player_id: str
    notice: Notice


def _notice(kind: NoticeType, info: TableInfo, occasion: int, at: int) -> Notice:
    return Notice(f"{kind}:{info.table_id}:{occasion}", kind, info.table_id, info.ruleset, at)


async def news(logs: Logs, info: TableInfo) -> list[Addressed]:
    """That the game has started or ended, and who has timed out and not come back."""
    if info.started_at is None:
        return []
    common = [_notice("game_started", info, 0, info.started_at)]
    if info.ended_at is not None:
        common.append(_notice("game_over", info, 0, info.ended_at))
    players = dict.fromkeys(who.player_id for who in info.players)
    found = [Addressed(one, notice) for one in players if one for notice in common]
    return found + await _timeouts(logs, info)


async def _timeouts(logs: Logs, info: TableInfo) -> list[Addressed]:
    away = {
        seat: who.player_id
        for seat, who in enumerate(info.players)
        if who.player_id and who.bot and not who.resigned
    }
    try:
        log = await logs.read(info.table_id) if away else None
    except ArchiveUnavailable:
        return []  # The game is long over, and no reason to hold up everyone's inbox.
    latest = {}
    for record in log.records if log else ():
        fact = record.facts[0]
        handed_over = fact.type == "SeatHandedToBot" and record.version <= info.version
        if handed_over and (player_id := away.get(fact.data["seat"])):
            latest[player_id] = _notice("timed_out", info, record.version, record.at)
    return [Addressed(*pair) for pair in latest.items()]


def calls_at(info: TableInfo, head: Head, uptime: Uptime | None) -> Iterator[Addressed]:
    """Whose turn it is, and their clock's warning, whose time may be still to come."""
    deadlines, called = clocks.deadlines(info, head, uptime), set()
    for wait in head.waits:
        who = info.players[wait.seat]
        if who.player_id is None or who.bot or who.player_id in called:
            continue
        called.add(who.player_id)
        yield Addressed(who.player_id, _notice("your_turn", info, wait.version, wait.at))
        if wait.seat in deadlines:
            left = round(1000 * WARNING_SHARE * (info.settings.clock_seconds or 0))
            warning = _notice("clock_warning", info, wait.at, deadlines[wait.seat] - left)
            yield Addressed(who.player_id, warning)


async def calls(redis: Connection, logs: Logs, infos: Sequence[TableInfo]) -> list[Addressed]:
    """The same for many tables, as they stand now. Nothing is stored, so a move ends a call."""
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
