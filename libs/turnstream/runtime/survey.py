"""The state of a whole system at a glance, for `turnstream status` and for metrics."""

import time
from collections import Counter

import msgspec
from msgspec import Struct

from turnstream.contracts.services import (
    BOTS,
    FEED_READERS,
    GATEWAY,
    PLATFORM,
    SESSIONS,
    TOURNAMENTS,
)
from turnstream.contracts.tables import BotTurn
from turnstream.eventlog import catalog, tournaments
from turnstream.eventlog.logs import Logs
from turnstream.eventlog.topics import FEED, START
from turnstream.runtime.first_release import WAITING
from turnstream.store import full, keys, leases, rewriting, troubles
from turnstream.store.connection import Connection

_BOT_TURNS_SAMPLED = 200
_RECOUNT_SECONDS = 60


class ServiceState(Struct):
    name: str
    workers: list[str]
    holders: list[str | None]
    """The worker that holds each partition. The list is empty for the gateway, which holds none."""
    lag_seconds: float = 0
    """The age of the oldest message that it has not dealt with."""
    waiting_tables: int = 0
    """For a game that has no worker, how many running tables wait for one."""


class Survey(Struct):
    partitions: int
    services: list[ServiceState]
    tables: int = 0
    moves: int = 0
    stopped_tables: int = 0
    dead_letters: int = 0
    bot_wait_seconds: float = 0
    """The longest that a bot has been waiting to move at a table whose game is running."""
    redis_full: bool = False
    troubles: dict[str, str] = {}
    """What is failing in the background, by kind: `archive`, `backup` or `rewrite`."""
    waiting_workers: int = 0
    """Workers that stand by until every process of release 0.1.0 has stopped."""


class WaitingTables:
    """Counts the running tables of games that have no worker, and remembers the counts.

    Counting reads every table's head, so it is repeated only if the counts may have changed. A game
    with no worker gains no table, but the operator may end or upgrade those that it has.
    """

    def __init__(self) -> None:
        self._absent: set[str] = set()
        self._counts: Counter[str] = Counter()
        self._counted_at = 0.0

    async def of(self, redis: Connection, absent: set[str], partitions: int) -> Counter[str]:
        is_old = time.monotonic() - self._counted_at > _RECOUNT_SECONDS
        if absent != self._absent or (self._counts and is_old):
            counts: Counter[str] = Counter()
            for partition in range(partitions) if absent else ():
                async for _, head in Logs(redis).all_heads(partition):
                    if head.owner in absent and not head.sealed:
                        counts[head.owner] += 1
            self._absent, self._counts, self._counted_at = absent, counts, time.monotonic()
        return self._counts


async def survey(redis: Connection, waiting: WaitingTables | None = None) -> Survey:
    """Whoever surveys again and again passes the same `waiting` each time."""
    roster = await leases.roster(redis)
    games = [info.service for info in await catalog.rulesets(redis)]
    names = dict.fromkeys((GATEWAY, SESSIONS, *games, BOTS, *PLATFORM))
    runs_tournaments = TOURNAMENTS in roster.workers
    if not (runs_tournaments or await tournaments.any_unfinished(redis, roster.partitions)):
        del names[TOURNAMENTS]
    absent = set(games) - roster.workers.keys()
    tables = await (waiting or WaitingTables()).of(redis, absent, roster.partitions)
    services = [ServiceState(one, roster.workers.get(one, []), [], 0, tables[one]) for one in names]
    found = Survey(roster.partitions, services, troubles=await _troubles(redis))
    found.waiting_workers = len(roster.workers.get(WAITING, ()))
    now = await leases.redis_time(redis)
    for partition in range(roster.partitions):
        await _count(redis, partition, found)
        await _look_at_workers(redis, partition, services[1:], now)
        bot_wait = await _longest_bot_wait(redis, partition, absent, now)
        found.bot_wait_seconds = max(found.bot_wait_seconds, bot_wait)
        found.redis_full = found.redis_full or await full.is_full(redis, partition)
    return found


async def _troubles(redis: Connection) -> dict[str, str]:
    found = await troubles.current(redis)
    if failures := await rewriting.failures(redis):
        found["rewrite"] = "; ".join(failures)
    return found


async def _longest_bot_wait(redis: Connection, partition: int, absent: set[str], now: int) -> float:
    """The bots' service reads its stream at once, so a turn that starves shows in no lag."""
    key = keys.pending_bot_turns(partition)
    sample = await redis.client.hrandfield(key, _BOT_TURNS_SAMPLED, withvalues=True)
    turns = [msgspec.msgpack.decode(value, type=BotTurn) for value in sample[1::2]]
    # A stand-in waits on purpose while its player may still come back.
    heads = await Logs(redis).heads({one.table_id for one in turns if not one.player_may_return})
    waiting_since = (head.at for head in heads.values() if head.waits and head.owner not in absent)
    return max(0, now - min(waiting_since, default=now)) / 1000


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
