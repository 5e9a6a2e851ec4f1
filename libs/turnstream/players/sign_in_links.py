"""The links by which a confirmed address signs in. Only the hash of a link's secret is stored.

The notifications service issues a link as it sends it, and the gateway marks it as spent.
"""

import hashlib
import secrets
from collections.abc import Mapping

import msgspec
from msgspec import Struct

from turnstream.contracts.notices import Email
from turnstream.players import contacts
from turnstream.players.records import digest_of
from turnstream.store.connection import Connection, Script
from turnstream.store.messaging import encode

SECONDS = 15 * 60
LONGEST_SECONDS = 3600

_ISSUE = Script("""#!lua
redis.call('SET', KEYS[1], ARGV[1], 'EX', ARGV[2])
""")
_SPEND = Script("""#!lua
local spender = redis.call('GET', KEYS[1])
if spender and spender ~= ARGV[1] then return 0 end
redis.call('SET', KEYS[1], ARGV[1], 'EX', ARGV[2])
return 1
""")


class IssuedLink(Struct, frozen=True):
    players: dict[str, str]
    """For each player that it can sign in, the `fingerprint` of their address."""
    next: str


def _link_key(link_id: str) -> str:
    return f"ts:mail:link:{link_id}"


def _spent_key(link_id: str) -> str:
    return f"ts:mail:spent:{link_id}"


def id_of(secret: str) -> str:
    return digest_of(secret)


def fingerprint(email: Email) -> str:
    """Changes whenever the player's address does, even if it is then changed back."""
    return hashlib.sha256(email.key).hexdigest()[:32]


async def issue(redis: Connection, owners: Mapping[str, Email], then: str, seconds: int) -> str:
    """Returns the secret of a new link, which signs one of these players in and opens `then`."""
    secret = secrets.token_urlsafe(24)
    link = IssuedLink({player_id: fingerprint(email) for player_id, email in owners.items()}, then)
    await redis.write(_ISSUE, (_link_key(id_of(secret)),), (encode(link), seconds))
    return secret


async def find(redis: Connection, link_id: str) -> IssuedLink | None:
    """A link that has not run out. It may have been spent."""
    stored = await redis.client.get(_link_key(link_id))
    return msgspec.msgpack.decode(stored, type=IssuedLink) if stored else None


async def owners_of(redis: Connection, link: IssuedLink) -> dict[str, Email]:
    """Those of a link's players who still have the address to which it was sent."""
    return {
        player_id: email
        for player_id, (email, _) in (await contacts.of_players(redis, link.players)).items()
        if email and fingerprint(email) == link.players[player_id]
    }


async def is_spent(redis: Connection, link_id: str, but_for: str | None = None) -> bool:
    """`but_for` is the retry key of a request that may have spent the link itself."""
    spender = await redis.client.get(_spent_key(link_id))
    return spender is not None and not (but_for and spender.decode() == digest_of(but_for))


async def spend(redis: Connection, link_id: str, retry_key: str | None) -> bool:
    """False if a request with another retry key, or with none, has spent the link."""
    spender = digest_of(retry_key or secrets.token_hex())
    return bool(await redis.write(_SPEND, (_spent_key(link_id),), (spender, LONGEST_SECONDS)))
