"""Players' mail addresses and webhooks: which are accepted, and where they are stored.

They are fields of the player's hash, so they are backed up and erased with the player.
"""

import hashlib
import hmac
import re
from collections.abc import Iterable
from typing import Literal, NamedTuple, TypeAlias

import msgspec

from turnstream.contracts.notices import Email, Webhook
from turnstream.players.records import Players, digest_of
from turnstream.store import keys
from turnstream.store.connection import Connection, Script
from turnstream.store.messaging import encode

Purpose: TypeAlias = Literal["confirm", "unsubscribe"]

# These patterns accept less than the standards do, so that no two parsers can read an accepted
# address or URL differently.
_LABEL = r"[A-Za-z0-9](?:[A-Za-z0-9-]{0,61}[A-Za-z0-9])?"
_ATOM = r"[A-Za-z0-9_'+-]+"
_ADDRESS = re.compile(rf"{_ATOM}(?:\.{_ATOM})*@{_LABEL}(?:\.{_LABEL})+")
_URL = re.compile(
    r"(?P<scheme>https?)://(?P<host>[A-Za-z0-9._-]+|\[[0-9A-Fa-f:]+\])(?::(?P<port>[0-9]{1,5}))?"
    r"(?:[/?][A-Za-z0-9._~:/?@!$&'()*+,;=%-]*)?"
)

_COUNT = Script("""#!lua
local count = redis.call('INCR', KEYS[1])
if count == 1 then redis.call('EXPIRE', KEYS[1], ARGV[1]) end
return count
""")
# An address is known by its random key, which every release stores as the same bytes.
_AMEND_EMAIL = Script("""#!lua
local stored = redis.call('HGET', KEYS[1], 'email')
if not stored or not string.find(stored, ARGV[1], 1, true) then return 0 end
redis.call('HSET', KEYS[1], 'email', ARGV[2])
return 1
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


async def amend_email(redis: Connection, player_id: str, email: Email) -> bool:
    """Stores a change to an address. False if the player has replaced or removed it meanwhile."""
    arguments = (email.key, encode(email))
    return bool(await redis.write(_AMEND_EMAIL, (keys.player(player_id),), arguments))


async def set_webhook(redis: Connection, player_id: str, webhook: Webhook | None) -> None:
    await Players(redis).update(player_id, webhook=encode(webhook) if webhook else b"")


async def count_confirmation(redis: Connection, subject: str, seconds: int) -> int:
    """Counts one more confirmation mail for a player or a mailbox, and returns the count.

    The count starts again `seconds` after its first mail.
    """
    key = keys.confirmations(hashlib.sha256(subject.encode()).hexdigest()[:32])
    return int(await redis.run(_COUNT, (key,), (seconds,)))


def is_address(text: str) -> bool:
    return _ADDRESS.fullmatch(text) is not None


def address_digest(address: str) -> str:
    """Stands for an address, in any case, wherever the address itself is not to be stored."""
    return digest_of(address.lower())


def mailbox_of(address: str) -> str:
    """Normalises an address, so that variants in case, dots and `+tags` count as one mailbox."""
    local, _, domain = address.lower().partition("@")
    return f"{local.partition('+')[0].replace('.', '')}@{domain}"


def webhook_refusal(url: str, allowed_hosts: str) -> str | None:
    """Why a URL is refused, or None if it is allowed. An allowed host is `HOST` or `HOST:PORT`."""
    allowed = allowed_hosts.lower().replace(",", " ").split()
    if not allowed:
        return "this host sends no webhooks"
    parts = _URL.fullmatch(url)
    if parts is None or not 0 < int(parts["port"] or 1) < 2**16:
        return "a webhook's URL must look like https://HOST/PATH, with no user name or password"
    host = parts["host"].lower()
    port = int(parts["port"] or (443 if parts["scheme"] == "https" else 80))
    if host not in allowed and f"{host}:{port}" not in allowed:
        return f"this host sends webhooks only to {', '.join(allowed)}"
    return None


def link_token(player_id: str, email: Email, purpose: Purpose) -> str:
    """Makes the token for a link in a mail. It serves one purpose, until the address changes."""
    return f"{player_id}.{hmac.digest(email.key, purpose.encode(), 'sha256')[:16].hex()}"
