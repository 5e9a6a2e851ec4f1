"""Players' addresses and webhooks. They are fields of the player's hash, and go with it."""

import hashlib
from collections.abc import Iterable
from typing import NamedTuple

import msgspec

from turnstream.contracts.notices import Email, Webhook
from turnstream.eventlog import keys
from turnstream.eventlog.connection import Connection, Script
from turnstream.eventlog.messaging import encode
from turnstream.eventlog.players import Players

_COUNT = Script("""#!lua
local count = redis.call('INCR', KEYS[1])
if count == 1 then redis.call('EXPIRE', KEYS[1], ARGV[1]) end
return count
""")


class Channels(NamedTuple):
    email: Email | None
    webhook: Webhook | None


async def of_players(redis: Connection, player_ids: Iterable[str]) -> dict[str, Channels]:
    ids, pipeline = list(set(player_ids)), redis.pipeline()
    for player_id in ids:
        pipeline.hmget(keys.player(player_id), "email", "webhook")
    return {
        player_id: Channels(
            msgspec.msgpack.decode(email, type=Email) if email else None,
            msgspec.msgpack.decode(webhook, type=Webhook) if webhook else None,
        )
        for player_id, (email, webhook) in zip(ids, await pipeline.execute(), strict=True)
    }


async def of_player(redis: Connection, player_id: str) -> Channels:
    return (await of_players(redis, [player_id]))[player_id]


async def set_email(redis: Connection, player_id: str, email: Email | None) -> None:
    await Players(redis).update(player_id, email=encode(email) if email else b"")


async def set_webhook(redis: Connection, player_id: str, webhook: Webhook | None) -> None:
    await Players(redis).update(player_id, webhook=encode(webhook) if webhook else b"")


async def count_confirmation(redis: Connection, subject: str, seconds: int) -> int:
    """How many have been asked for by a player, or for a mailbox, within so long of the first."""
    key = f"ts:confirmations:{hashlib.sha256(subject.encode()).hexdigest()[:32]}"
    return int(await redis.run(_COUNT, (key,), (seconds,)))
