"""Watching one partition's turn clocks."""

import asyncio
from collections.abc import Iterable

from turnstream.contracts import limits
from turnstream.contracts.commands import ClockRanOut
from turnstream.contracts.services import GATEWAY
from turnstream.eventlog import clocks
from turnstream.eventlog.clocks import Uptime
from turnstream.runtime.clock import now_ms
from turnstream.runtime.service import Service
from turnstream.store import leases, messaging
from turnstream.store.leases import Lease

_TICK_SECONDS = 1
_OUTAGE_MS = 3000
"""A longer gap between two sightings of a playable system counts as an outage."""
_ASK_AGAIN_MS = 5000
_OUTAGES_KEPT = 200


def seen_up(before: Uptime | None, now: int) -> Uptime:
    """The record after a sighting at `now`."""
    # Nothing vouches for the time before the first sighting, which may follow a restart.
    before = before or Uptime(0)
    if now - before.last_seen <= _OUTAGE_MS:
        return Uptime(now, before.outages)
    long_ago = now - 2000 * limits.CLOCK_SECONDS_MAX
    recent = [outage for outage in before.outages if outage[1] > long_ago]
    return Uptime(now, (*recent[-_OUTAGES_KEPT:], (before.last_seen, now)))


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
    for table_id in heads.keys() & infos.keys():
        head = heads[table_id]
        deadlines = clocks.deadlines(infos[table_id], head, up.get(head.owner))
        for wait in head.waits if head.owner in up else ():
            if deadlines.get(wait.seat, now + 1) <= now:
                messaging.add_command(commit, head.owner, table_id, ClockRanOut(wait))
        again = [at if at > now else now + _ASK_AGAIN_MS for at in deadlines.values()]
        # Never beyond the earliest end of a clock that a move may have started meanwhile.
        latest = now + 500 * (infos[table_id].settings.clock_seconds or 0)
        clocks.postpone_check(commit, table_id, min([*again, latest]))
    await commit.run(redis)
