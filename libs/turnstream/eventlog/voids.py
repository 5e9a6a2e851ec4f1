"""The log of voided results.

A finished table's own log is sealed, so the fact that its result does not count is appended here.
A void is for good. Whatever counts results asks `voided`, and so does every rebuild.
"""

from collections.abc import Iterable

from msgspec import Struct

from turnstream.store.commit import FIELD
from turnstream.store.connection import Connection, Script
from turnstream.store.messaging import encode

# The keys share the ratings' hash slot, so a failover cannot leave the ratings ahead of them.
VOIDS = "ts:{scores}:voids"
"""A stream of `ResultVoided`, which is never trimmed."""
VOIDED_TABLES = f"{VOIDS}:tables"
"""The ids of the tables in that stream."""

_APPEND = Script("""#!lua
if redis.call('SADD', KEYS[2], ARGV[1]) == 0 then return 0 end
redis.call('XADD', KEYS[1], '*', ARGV[2], ARGV[3])
return 1
""")


class ResultVoided(Struct, frozen=True):
    table_id: str
    moderator_id: str


async def void(redis: Connection, table_id: str, moderator_id: str) -> bool:
    """Voids a table's result. Returns False if it was void already."""
    arguments = (table_id, FIELD, encode(ResultVoided(table_id, moderator_id)))
    return bool(await redis.write(_APPEND, (VOIDS, VOIDED_TABLES), arguments))


async def voided(redis: Connection, table_ids: Iterable[str]) -> set[str]:
    """Those of these tables whose results are void."""
    ids = list(table_ids)
    found = await redis.client.smismember(VOIDED_TABLES, ids) if ids else []
    return {table_id for table_id, is_void in zip(ids, found, strict=True) if is_void}


async def count(redis: Connection) -> int:
    """How many results are void. It only grows, so a reader can tell by it that there is news."""
    return int(await redis.client.scard(VOIDED_TABLES))
