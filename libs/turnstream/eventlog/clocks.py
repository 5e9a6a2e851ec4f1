"""Turn clocks: finding those that have run out. Time during an outage is not counted."""

from collections.abc import Iterable, Sequence

import msgspec
from msgspec import Struct

from turnstream.contracts import limits
from turnstream.contracts.tables import Head, Settings, TableInfo, Wait
from turnstream.engine.table import Table
from turnstream.store import keys
from turnstream.store.commit import Commit
from turnstream.store.connection import Connection
from turnstream.store.messaging import encode

_DUE_PER_ROUND = 1000
_OUTAGE_MS = 3000
"""A longer gap between two sightings of a playable system counts as an outage."""
_OUTAGES_KEPT = 200


class Uptime(Struct, frozen=True):
    """When a ruleset's service was last seen serving a partition, and when it was down."""

    last_seen: int
    outages: tuple[tuple[int, int], ...] = ()


def seen_up(before: Uptime | None, now: int) -> Uptime:
    """The record after a sighting at `now`."""
    # Nothing vouches for the time before the first sighting, which may follow a restart.
    before = before or Uptime(0)
    if now - before.last_seen <= _OUTAGE_MS:
        return Uptime(now, before.outages)
    long_ago = now - 2000 * limits.CLOCK_SECONDS_MAX
    recent = [outage for outage in before.outages if outage[1] > long_ago]
    return Uptime(now, (*recent[-_OUTAGES_KEPT:], (before.last_seen, now)))


def deadline(started: int, seconds: float, outages: Sequence[tuple[int, int]]) -> int:
    """When a clock runs out, given the outages in order of time."""
    end = started + round(1000 * seconds)
    for down, up in outages:
        if down < end and up > started:
            end += up - max(down, started)
    return end


def allowed_ms(wait: Wait, settings: Settings) -> int | None:
    """The time that a seat had when its clock last started. None is no limit."""
    usual = 1000 * settings.clock_seconds if settings.clock_seconds else None
    return usual if wait.allowed_ms is None else wait.allowed_ms


def deadlines_of(
    table: Table | TableInfo,
    settings: Settings,
    waits: Sequence[Wait],
    outages: Sequence[tuple[int, int]],
) -> dict[int, int]:
    """The deadline of each seat whose clock is running."""
    return {
        wait.seat: deadline(wait.at, allowed / 1000, outages)
        for wait in (() if table.paused else waits)
        if (allowed := allowed_ms(wait, settings)) is not None
        and table.players[wait.seat].in_person
        and not wait.overdue
    }


def deadlines(info: TableInfo, head: Head, uptime: Uptime | None) -> dict[int, int]:
    """`deadlines_of` a table as it is stored."""
    return deadlines_of(info, info.settings, head.waits, uptime.outages if uptime else ())


async def uptimes_for(
    redis: Connection, tables: Iterable[tuple[TableInfo, Head]]
) -> dict[str, Uptime | None]:
    """By id, the uptime record of each of these tables that has a clock running."""
    timed = [(info.table_id, head) for info, head in tables if deadlines(info, head, None)]
    partitions = {keys.partition_of(table_id) for table_id, _ in timed}
    stored = {partition: await uptimes(redis, partition) for partition in partitions}
    return {one: stored[keys.partition_of(one)].get(head.owner) for one, head in timed}


class Outages:
    """The outages of one game's service at one partition, as its worker needs to know them."""

    def __init__(self, redis: Connection, partition: int, service: str) -> None:
        self._redis, self._partition, self._service = redis, partition, service
        self._known: Uptime | None = None

    async def until(self, now: int) -> Sequence[tuple[int, int]]:
        """Includes an outage that sessions has not recorded yet, or that is still going on."""
        if self._known is None or now - self._known.last_seen > _OUTAGE_MS:
            self._known = (await uptimes(self._redis, self._partition)).get(self._service)
        return seen_up(self._known, now).outages


async def uptimes(redis: Connection, partition: int) -> dict[str, Uptime]:
    """The partition's uptime records, by the name of the ruleset's service."""
    stored = await redis.client.hgetall(keys.uptime(partition))
    return {
        service.decode(): msgspec.msgpack.decode(value, type=Uptime)
        for service, value in stored.items()
    }


def store_uptimes(commit: Commit, partition: int, by_service: dict[str, Uptime]) -> None:
    # Nobody can move while Redis is full, so that time must count as an outage.
    commit.require_room()
    commit.set_fields(keys.uptime(partition), {k: encode(v) for k, v in by_service.items()})


async def any_running(redis: Connection, partition: int) -> bool:
    return bool(await redis.client.exists(keys.due(partition)))


async def due(redis: Connection, partition: int, now: int) -> list[str]:
    """Tables whose pause is over, or whose clock has run out unless an outage has extended it."""
    ids = await redis.client.zrangebyscore(keys.due(partition), 0, now, 0, _DUE_PER_ROUND)
    return [table_id.decode() for table_id in ids]


def postpone_check(commit: Commit, table_id: str, at: int) -> None:
    """Puts off the clock's next check, unless a move has since stopped it or set it later."""
    commit.add("ZADD", keys.due(keys.partition_of(table_id)), "XX", "GT", at, table_id)
