"""What a backup holds, read from a running system and put back into an empty Redis.

It is made of values, not of Redis's dump format, so it restores into any version of Redis or
Valkey, clustered or not. Heads, clocks and bots' turns follow from the logs, and projections
rebuild themselves.
"""

import fnmatch
import re
from collections.abc import AsyncIterator
from typing import Any, Literal, TypeAlias

import msgspec
from msgspec import Struct

from turnstream.contracts.commands import Deal, SealLog
from turnstream.contracts.envelopes import Batch, Request
from turnstream.contracts.log import Log
from turnstream.contracts.scores import RatedResult
from turnstream.contracts.services import SESSIONS
from turnstream.engine.errors import BadInput
from turnstream.engine.table import Table
from turnstream.eventlog import eviction, topics, tournaments
from turnstream.eventlog.append import Appends, append
from turnstream.eventlog.archive import Archive
from turnstream.eventlog.logs import Logs
from turnstream.eventlog.scan import DAMAGED, LogScan
from turnstream.readmodels import generations
from turnstream.runtime import address
from turnstream.scoring import results
from turnstream.store import keys, leases, rewriting, troubles
from turnstream.store.commit import Conflict
from turnstream.store.connection import MAILBOXES, Connection

_RESTORER = "restore"

_PARTITION = "ts:{p[0-9]*}:"
_NOT_COPIED = (
    # These are saved as `TableLog` and `Results`, or are written again from those.
    *(_PARTITION + name for name in ("log:*", "heads", "infos", "index", "due", "ended", "moves")),
    f"{results.RESULTS}*",
    f"{generations.PREFIX}*",
    # These have been copied before the tables.
    *tournaments.BACKED_UP_FIRST,
    # These are work in progress, which must not be done a second time.
    *(_PARTITION + name for name in ("commands:*", "positions", "bot-turns")),
    *(_PARTITION + name for name in ("feed*", "turns*", "outbox*")),
    keys.confirmations("*"),
    "ts:mail:*",
    # These are about the processes and the machine of the system that was backed up.
    *(_PARTITION + name for name in ("lease:*", "fence")),
    keys.MEMBERS,
    keys.DATA_DIRECTORY,
    address.key_of("*"),
    rewriting.KEY,
    troubles.KEY,
    f"{MAILBOXES}*",
)
"""Every other key is copied as it is, so a new kind of key is backed up with no entry here."""
_is_not_copied = re.compile("|".join(map(fnmatch.translate, _NOT_COPIED)).encode()).match


class Results(Struct, tag=True):
    results: list[RatedResult]


class TableLog(Struct, tag=True):
    log: Log


class Value(Struct, tag=True):
    key: bytes
    kind: Literal["string", "hash", "set", "zset", "stream"]
    content: Any
    expires_at: int
    """In milliseconds; negative for never."""


class LeftOut(Struct, tag=True):
    """A table whose log could not be read. Only a backup that lacks a table has such an item."""

    table_id: str
    cause: str


Item: TypeAlias = Results | TableLog | Value | LeftOut


async def contents(
    redis: Connection, logs: Logs, damaged: list[str] | None = None
) -> AsyncIterator[Item]:
    """Yields all that a backup holds, while games go on.

    Each part is read after the parts that refer to it, so that no reference is left dangling.

    A table whose log cannot be read is added to `damaged` if that is given, or else is a `LeftOut`.
    """
    page = await topics.read_page(redis, results.RESULTS, topics.START)
    while page.messages:
        yield Results([msgspec.msgpack.decode(one, type=RatedResult) for one in page.messages])
        page = await topics.read_page(redis, results.RESULTS, page.position)
    for pattern in tournaments.BACKED_UP_FIRST:
        async for key in redis.client.scan_iter(pattern, count=1000):
            if value := await _read_value(redis, key):
                yield value
    scan = LogScan(logs)
    for partition in range((await leases.roster(redis)).partitions):
        async for some in scan.logs(partition):
            for log in some:
                yield TableLog(log)
    for table_id, cause in scan.damaged.items():
        if damaged is None:
            yield LeftOut(table_id, cause)
        else:
            damaged.append(table_id)
    async for key in redis.client.scan_iter("ts:*", count=1000):
        if not _is_not_copied(key) and (value := await _read_value(redis, key)):
            yield value


async def _read_value(redis: Connection, key: bytes) -> Value | None:
    client = redis.client
    kind = (await client.type(key)).decode()
    match kind:
        case "string":
            content = await client.get(key)
        case "hash":
            content = await client.hgetall(key)
        case "set":
            content = list(await client.smembers(key))
        case "zset":
            content = dict(await client.zrange(key, 0, -1, withscores=True))
        case "stream":
            content = await client.xrange(key)
        case _:
            content = None  # It has gone since the scan.
    return Value(key, kind, content, await client.pexpiretime(key)) if content else None


async def is_empty(redis: Connection) -> bool:
    """Whether Redis holds no key of Turnstream's. Other programs may share the server."""
    async for _ in redis.client.scan_iter("ts:*", count=1000):
        return False
    return True


async def restore(redis: Connection, item: Item, archive: Archive | None) -> LeftOut | None:
    """Restores one item. With an archive, a sealed table is moved there from Redis at once.

    Returns the table that the item stands for, if that cannot be restored.
    """
    match item:
        case Results(rated):
            await results.record(redis, rated)
        case TableLog(log):
            return await _restore_log_unless_damaged(redis, log, archive)
        case Value():
            await _restore_value(redis, item)
        case LeftOut():
            return item
    return None


async def _restore_log_unless_damaged(
    redis: Connection, log: Log, archive: Archive | None
) -> LeftOut | None:
    try:
        await _restore_log(redis, log, archive)
    except (*DAMAGED, Conflict) as error:
        return LeftOut(log.header.table_id, f"its log is damaged: {error!r:.200}")
    return None


async def _restore_log(redis: Connection, log: Log, archive: Archive | None) -> None:
    table, table_id, appends = Table.from_log(log), log.header.table_id, Appends()
    for record in log.records:
        appends.add(table, record)
    if log.seal:
        appends.seals[table_id] = log.seal
    elif table.sealed or (table.status == "playing" and not table.dealt):
        # The backup caught this table waiting for its seal or its deal. Commands are not backed up,
        # so that one is sent again.
        service, command = (SESSIONS, SealLog()) if table.sealed else (table.owner, Deal())
        request = Request(0, table_id, None, _RESTORER, _RESTORER, command)
        appends.forwards.append((service, Batch(None, [request])))
    partition = keys.partition_of(table_id)
    lease = await leases.acquire(redis, partition, _RESTORER, _RESTORER)
    assert lease
    await append(redis, lease, appends, topics.START)
    commit = lease.commit()
    commit.require_room()  # A backup that does not fit must not overrun Redis's memory.
    # The append also wrote to the feed and the turns. Delete those, or players would be notified of
    # old games again.
    commit.add("UNLINK", keys.feed(partition))
    commit.add("UNLINK", keys.turns(partition))
    await commit.run(redis)
    if archive and (copy := await eviction.copy_of(redis, table_id)):
        try:
            await archive.store(copy)
        except OSError as error:
            raise BadInput(f"cannot write to the archive {archive.location}: {error}") from None
        lease = await leases.acquire(redis, partition, _RESTORER, _RESTORER)
        assert lease
        commit = lease.commit()
        eviction.remove(commit, table_id)
        await commit.run(redis)


async def _restore_value(redis: Connection, value: Value) -> None:
    key, content, pipeline = value.key, value.content, redis.pipeline()
    pipeline.unlink(key)  # A scan may give a key twice.
    match value.kind:
        case "string":
            pipeline.set(key, content)
        case "hash":
            pipeline.hset(key, mapping=content)
        case "set":
            pipeline.sadd(key, *content)
        case "zset":
            pipeline.zadd(key, content)
        case "stream":
            for entry_id, fields in content:
                pipeline.xadd(key, fields, entry_id)
    if value.expires_at >= 0:
        pipeline.pexpireat(key, value.expires_at)
    await pipeline.execute()
