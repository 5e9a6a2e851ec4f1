"""Watching one partition's turn clocks."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress

from turnstream.contracts.commands import ClockRanOut, Command, PauseRanOut
from turnstream.contracts.services import GATEWAY
from turnstream.contracts.tables import Head, TableInfo
from turnstream.eventlog import clocks
from turnstream.eventlog.clocks import seen_up
from turnstream.runtime.clock import now_ms
from turnstream.runtime.service import Service
from turnstream.store import keys, leases, messaging
from turnstream.store.commit import Conflict
from turnstream.store.leases import Lease

_TICK_SECONDS = 1
_ASK_AGAIN_MS = 5000


def _playable(services: Iterable[str]) -> list[str]:
    """The rulesets at which a move could be made: theirs and a gateway are both running."""
    running = set(services)
    return [name for name in running if "@" in name] if GATEWAY in running else []


async def watch_clocks(service: Service, lease: Lease) -> None:
    while True:
        if await clocks.any_running(service.redis, lease.partition):
            await _tick(service, lease, now_ms())
        await asyncio.sleep(_TICK_SECONDS)


async def _tick(service: Service, lease: Lease, now: int) -> None:
    redis, partition, commit = service.redis, lease.partition, lease.commit()
    known = await clocks.uptimes(redis, partition)
    roster = await leases.roster(redis)
    up = {name: seen_up(known.get(name), now) for name in _playable(roster.workers)}
    clocks.store_uptimes(commit, partition, up)
    due = await clocks.due(redis, partition, now)
    heads, infos = await service.logs.heads(due), await service.logs.infos(due)
    later = lease.commit()
    later.expect(keys.heads(partition), {one: head.version for one, head in heads.items()})
    for table_id in heads.keys() & infos.keys():
        head, info = heads[table_id], infos[table_id]
        deadlines = clocks.deadlines(info, head, up.get(head.owner))
        for command in _what_has_run_out(info, head, deadlines, now) if head.owner in up else ():
            messaging.add_command(commit, head.owner, table_id, command)
        next_look = min(deadlines.values(), default=now)
        clocks.postpone_check(
            later, table_id, next_look if next_look > now else now + _ASK_AGAIN_MS
        )
    # A table that has moved meanwhile has a new time of its own, which must not be put off.
    with suppress(Conflict):
        if due:
            await later.run(redis)
    await commit.run(redis)


def _what_has_run_out(
    info: TableInfo, head: Head, deadlines: dict[int, int], now: int
) -> list[Command]:
    if info.paused_until and info.paused_until <= now:
        return [PauseRanOut()]
    return [ClockRanOut(wait) for wait in head.waits if deadlines.get(wait.seat, now + 1) <= now]
