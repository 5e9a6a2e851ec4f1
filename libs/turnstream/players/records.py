"""Players' names and tokens, and invitations."""

import hashlib
import hmac
import re
import secrets
from collections.abc import AsyncIterator, Iterable

from turnstream.contracts.api import Credentials, Me
from turnstream.store import keys
from turnstream.store.connection import Connection, Script

_PLAYER_ID = re.compile(r"p[0-9a-f]{16}")

_CREATE = Script("""#!lua
redis.call('HSET', KEYS[1], unpack(ARGV))
""")
_UPDATE = Script("""#!lua
if redis.call('EXISTS', KEYS[1]) == 0 then return 0 end
redis.call('HSET', KEYS[1], unpack(ARGV))
return 1
""")
_USE_INVITE = Script("""#!lua
if redis.call('EXISTS', KEYS[1]) == 0 then return 0 end
if redis.call('DECR', KEYS[1]) == 0 then redis.call('DEL', KEYS[1]) end
return 1
""")


def is_player_id(text: str) -> bool:
    return _PLAYER_ID.fullmatch(text) is not None


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def _new_token(player_id: str) -> str:
    # A token starts with the player's id, so that its stored hash can be found without an index.
    return f"{player_id}.{secrets.token_urlsafe(24)}"


class Players:
    def __init__(self, redis: Connection) -> None:
        self._redis = redis

    async def create(self, name: str) -> Credentials:
        player_id = "p" + secrets.token_hex(8)
        token = _new_token(player_id)
        fields = ("name", name, "token", _digest(token), "salt", secrets.token_hex(16))
        await self._redis.write(_CREATE, (keys.player(player_id),), fields)
        return Credentials(player_id, token)

    async def authenticate(self, token: str) -> Me | None:
        player_id = token.partition(".")[0]
        if not is_player_id(player_id):
            return None
        name, digest = await self._redis.client.hmget(keys.player(player_id), "name", "token")
        if digest is None or not hmac.compare_digest(digest.decode(), _digest(token)):
            return None
        return Me(player_id, name.decode())

    async def salt(self, player_id: str) -> str | None:
        """A random text of this player's own, which never leaves the server."""
        salt = await self._redis.client.hget(keys.player(player_id), "salt")
        return salt.decode() if salt else None

    async def update(self, player_id: str, **fields: str | bytes) -> bool:
        """Sets fields of a player's hash. False, with nothing set, if the player is erased."""
        flat = [part for pair in fields.items() for part in pair]
        return bool(await self._redis.write(_UPDATE, (keys.player(player_id),), flat))

    async def reissue(self, player_id: str) -> Credentials | None:
        """Issues a new token, which invalidates the old one. Returns None for an unknown player."""
        token = _new_token(player_id)
        known = await self.update(player_id, token=_digest(token))
        return Credentials(player_id, token) if known else None

    async def names(self, player_ids: Iterable[str | None]) -> dict[str | None, str]:
        """The names of those who have not been erased."""
        ids = list({player_id for player_id in player_ids if player_id})
        pipeline = self._redis.pipeline()
        for player_id in ids:
            pipeline.hget(keys.player(player_id), "name")
        found = zip(ids, await pipeline.execute(), strict=True)
        return {player_id: name.decode() for player_id, name in found if name}

    async def ids(self) -> AsyncIterator[str]:
        async for key in self._redis.client.scan_iter(keys.player("*"), count=1000):
            yield key.decode().rpartition(":")[2].removesuffix("}")

    async def erase(self, player_id: str) -> None:
        """Forgets the name, the token and the addresses. `gateway.accounts.erase` does the rest."""
        await self._redis.client.delete(keys.player(player_id))

    async def invite(self, uses: int, seconds: int) -> str:
        code = secrets.token_urlsafe(12)
        await self._redis.client.set(keys.invite(_digest(code)), uses, ex=seconds)
        return code

    async def use_invite(self, code: str) -> bool:
        return bool(await self._redis.run(_USE_INVITE, (keys.invite(_digest(code)),)))
