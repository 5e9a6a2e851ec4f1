"""The state of a whole system at a glance, for `turnstream status` and for metrics."""

from msgspec import Struct

from turnstream.contracts.services import BOTS, FEED_READERS, GATEWAY, PLATFORM, SESSIONS
from turnstream.eventlog import catalog
from turnstream.eventlog.topics import FEED, START
from turnstream.store import keys, leases
from turnstream.store.connection import Connection


class ServiceState(Struct):
    name: str
    workers: list[str]
    holders: list[str | None]
    """The worker that holds each partition. The list is empty for the gateway, which holds none."""
    lag_seconds: float = 0
    """The age of the oldest message that it has not dealt with."""


class Survey(Struct):
    partitions: int
    services: list[ServiceState]
    tables: int = 0
    moves: int = 0
    stopped_tables: int = 0
    dead_letters: int = 0


async def survey(redis: Connection) -> Survey:
    roster = await leases.roster(redis)
    games = [info.service for info in await catalog.rulesets(redis)]
    names = dict.fromkeys((GATEWAY, SESSIONS, *games, BOTS, *PLATFORM))
    services = [ServiceState(name, roster.workers.get(name, []), []) for name in names]
    found = Survey(roster.partitions, services)
    now = await leases.redis_time(redis)
    for partition in range(roster.partitions):
        await _count(redis, partition, found)
        await _look_at_workers(redis, partition, services[1:], now)
    return found


async def _count(redis: Connection, partition: int, found: Survey) -> None:
    pipeline = redis.pipeline()
    pipeline.xlen(keys.index(partition))
    pipeline.get(keys.moves(partition))
    pipeline.hlen(keys.faults(partition))
    pipeline.xlen(keys.dead_letters(partition))
    tables, moves, stopped, dead = await pipeline.execute()
    found.tables += tables
    found.moves += int(moves or 0)
    found.stopped_tables += stopped
    found.dead_letters += dead


async def _look_at_workers(
    redis: Connection, partition: int, services: list[ServiceState], now: int
) -> None:
    positions = await FEED.readers(redis, partition)
    pipeline, waiting_for = redis.pipeline(), []
    for service in services:
        service.holders.append(await leases.holder(redis, partition, service.name))
        # A command stream is trimmed with each batch, so its first entry is the oldest unread.
        unread = [(keys.commands(partition, service.name), START)]
        unread += [
            (keys.feed(partition), positions.get(reader, START))
            for reader, owner in FEED_READERS.items()
            if owner == service.name
        ]
        for stream, after in unread:
            waiting_for.append(service)
            pipeline.xrange(stream, f"({after}", count=1)
    for service, oldest in zip(waiting_for, await pipeline.execute(), strict=True):
        for entry_id, _ in oldest:
            age = (now - int(entry_id.partition(b"-")[0])) / 1000
            service.lag_seconds = max(service.lag_seconds, age)
