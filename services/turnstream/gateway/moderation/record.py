"""The record of what moderators do. It holds only ids, so erasing a player leaves it whole."""

from collections.abc import AsyncIterator

import msgspec

from turnstream.contracts.moderation import Act, ActKind
from turnstream.eventlog.topics import START, read_page
from turnstream.runtime.clock import now_ms
from turnstream.store.commit import FIELD
from turnstream.store.connection import Connection, Script
from turnstream.store.messaging import encode

RECORD = "ts:{moderation}:record"

_APPEND = Script("""#!lua
redis.call('XADD', KEYS[1], '*', ARGV[1], ARGV[2])
""")
_decode = msgspec.msgpack.Decoder(Act).decode


async def add(
    redis: Connection,
    kind: ActKind,
    moderator_id: str | None,
    *,
    player_id: str | None = None,
    table_id: str | None = None,
    invitation_id: str | None = None,
    seconds: int | None = None,
    count: int | None = None,
    tournament_id: str | None = None,
) -> None:
    """Call this before acting, so that a failure in between leaves no act unrecorded."""
    particulars = (player_id, table_id, invitation_id, seconds, count, tournament_id)
    act = Act(kind, now_ms(), moderator_id, *particulars)
    await redis.write(_APPEND, (RECORD,), (FIELD, encode(act)))


async def newest(redis: Connection, after: str | None, limit: int) -> tuple[list[Act], str | None]:
    """One page, newest first, and the `after` of the next."""
    entries = await redis.client.xrevrange(RECORD, f"({after}" if after else "+", count=limit + 1)
    more = entries[limit - 1][0].decode() if len(entries) > limit else None
    return [_decode(fields[FIELD]) for _, fields in entries[:limit]], more


async def every_act(redis: Connection) -> AsyncIterator[Act]:
    page = await read_page(redis, RECORD, START)
    while page.messages:
        for message in page.messages:
            yield _decode(message)
        page = await read_page(redis, RECORD, page.position)
