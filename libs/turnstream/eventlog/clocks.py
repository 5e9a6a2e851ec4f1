"""Turn clocks: finding those that have run out. Time during an outage is not counted."""

from collections.abc import Sequence

import msgspec
from msgspec import Struct

from turnstream.contracts.tables import Head, TableInfo
from turnstream.store import keys
from turnstream.store.commit import Commit
from turnstream.store.connection import Connection
from turnstream.store.messaging import encode

_DUE_PER_ROUND = 1000


class Uptime(Struct, frozen=True):
    """When a ruleset's service was last seen serving a partition, and when it was down."""

    last_seen: int
    outages: tuple[tuple[int, int], ...] = ()


def deadline(started: int, seconds: int, outages: Sequence[tuple[int, int]]) -> int:
    """When a clock runs out, given the outages in order of time."""
    end = started + 1000 * seconds
    for down, up in outages:
        if down < end and up > started:
            end += up - max(down, started)
    return end


def deadlines(info: TableInfo, head: Head, uptime: Uptime | None) -> dict[int, int]:
    """The deadline of each seat whose clock is running."""
    seconds = info.settings.clock_seconds
    if not seconds or info.paused:
        return {}
    return {
        wait.seat: deadline(wait.at, seconds, uptime.outages if uptime else ())
        for wait in head.waits
        if info.players[wait.seat].in_person
    }


async def uptimes(redis: Connection, partition: int) -> dict[str, Uptime]:
    """The partition's uptime records, by the name of the ruleset's service."""
    stored = await redis.client.hgetall(keys.uptime(partition))
    return {
        service.decode(): msgspec.msgpack.decode(value, type=Uptime)
        for service, value in stored.items()
    }


def store_uptimes(commit: Commit, partition: int, by_service: dict[str, Uptime]) -> None:
    commit.set_fields(keys.uptime(partition), {k: encode(v) for k, v in by_service.items()})


async def any_running(redis: Connection, partition: int) -> bool:
    return bool(await redis.client.exists(keys.due(partition)))


async def due(redis: Connection, partition: int, now: int) -> list[str]:
    """Tables whose clock has run out, unless an outage has given it more time."""
    ids = await redis.client.zrangebyscore(keys.due(partition), 0, now, 0, _DUE_PER_ROUND)
    return [table_id.decode() for table_id in ids]


def postpone_check(commit: Commit, table_id: str, at: int) -> None:
    """Puts off the clock's next check, unless a move has since stopped it or set it later."""
    commit.add("ZADD", keys.due(keys.partition_of(table_id)), "XX", "GT", at, table_id)
