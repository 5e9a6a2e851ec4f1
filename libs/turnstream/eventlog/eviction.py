"""The sealed tables that are still in Redis, and taking them out of it."""

import msgspec

from turnstream.contracts.tables import Head
from turnstream.eventlog.archive import FORMAT, Archived
from turnstream.store import keys
from turnstream.store.commit import FIELD, Commit
from turnstream.store.connection import Connection


async def sealed_before(redis: Connection, partition: int, at: int, count: int) -> list[str]:
    """The tables in Redis that were sealed by the time `at`, the oldest first."""
    ids = await redis.client.zrangebyscore(keys.ended(partition), 0, at, 0, count)
    return [table_id.decode() for table_id in ids]


async def copy_of(redis: Connection, table_id: str) -> Archived | None:
    """Copies a table for the archive. Returns None unless Redis has its whole, sealed log."""
    partition, pipeline = keys.partition_of(table_id), redis.pipeline()
    pipeline.hget(keys.heads(partition), table_id)
    pipeline.hget(keys.infos(partition), table_id)
    pipeline.xrange(keys.log(table_id))
    head, info, entries = await pipeline.execute()
    if not (head and info and entries):
        return None
    version = msgspec.msgpack.decode(head, type=Head).version
    if entries[-1][0] != b"%d-1" % version:
        return None
    messages = [(entry_id, fields[FIELD]) for entry_id, fields in entries]
    return Archived(FORMAT, table_id, version, info, messages)


def remove(commit: Commit, table_id: str) -> None:
    """Deletes a table's log and info. Its head and index entry stay to show it is archived."""
    partition = keys.partition_of(table_id)
    commit.add("UNLINK", keys.log(table_id))
    commit.add("HDEL", keys.infos(partition), table_id)
    commit.add("ZREM", keys.ended(partition), table_id)


def postpone(commit: Commit, table_id: str, at: int) -> None:
    """Puts off archiving a table, by treating it as if it had been sealed at the time `at`."""
    commit.add("ZADD", keys.ended(keys.partition_of(table_id)), "XX", at, table_id)
