"""What has gone wrong with the mail that asks a player to confirm their address.

The notifications service writes it, and the gateway shows it to the player.
"""

import msgspec

from turnstream.contracts.notices import Email, MailTrouble
from turnstream.store.connection import Connection
from turnstream.store.messaging import encode

_KEPT_SECONDS = 7 * 24 * 3600


def _key(player_id: str) -> str:
    return f"ts:mail:trouble:{player_id}"


async def note(redis: Connection, player_id: str, asked_at: int, trouble: MailTrouble) -> None:
    await redis.client.set(_key(player_id), encode((asked_at, trouble)), ex=_KEPT_SECONDS)


async def forget(redis: Connection, player_id: str) -> None:
    await redis.client.delete(_key(player_id))


async def read(redis: Connection, player_id: str, email: Email) -> MailTrouble | None:
    """The trouble with the latest request for this address, and not with an earlier one."""
    stored = None if email.confirmed else await redis.client.get(_key(player_id))
    if stored is None:
        return None
    trouble: MailTrouble
    asked_at, trouble = msgspec.msgpack.decode(stored, type=tuple[int, MailTrouble])
    return trouble if asked_at == email.asked_at else None
