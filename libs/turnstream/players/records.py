"""Players' names and tokens, and invitations.

A token is stored only as a hash, yet a request with a retry key must give the same token when it
is repeated. So such a token is derived from the retry key, which only the client has, and a random
seed, which only Redis has. The seed expires, and the retry key is worthless from then on.
"""

import base64
import hashlib
import hmac
import re
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable

from turnstream.contracts import limits
from turnstream.contracts.api import Credentials, Me
from turnstream.contracts.errors import Problem, Rejected
from turnstream.store import keys
from turnstream.store.connection import Connection, Script

_PLAYER_ID = re.compile(r"p[0-9a-f]{16}")

DEVICE = "device:"
"""With a token's hash after it, this names the field of one signed-in browser."""
BANNED = "banned"
"""While a player's hash has this field, none of their tokens signs them in."""
IS_BANNED = Problem(403, "banned", "a moderator has banned this player")

_CREATE = Script("""#!lua
if redis.call('EXISTS', KEYS[1]) == 0 then redis.call('HSET', KEYS[1], unpack(ARGV)) end
-- A repeat writes too, so that it waits for the replicas to have the first attempt.
redis.call('HSET', KEYS[1], 'salt', redis.call('HGET', KEYS[1], 'salt'))
""")
_BEGIN_SIGN_UP = Script("""#!lua
redis.call('HSETNX', KEYS[1], 'seed', ARGV[1])
redis.call('EXPIRE', KEYS[1], ARGV[2], 'NX')
return redis.call('HMGET', KEYS[1], 'seed', 'done')
""")
_REPLACE_TOKEN = Script("""#!lua
local old, new, seed, seconds = unpack(ARGV)
if redis.call('HGET', KEYS[1], 'token') == old
    or redis.call('HEXISTS', KEYS[1], 'device:' .. old) == 1 then
    redis.call('HSET', KEYS[1], 'token', new)
    redis.call('SET', KEYS[2], seed, 'EX', seconds)
    return seed
end
seed = redis.call('GET', KEYS[2])
-- A repeat writes too, so that it waits for the replicas to have the first attempt.
if seed then redis.call('SET', KEYS[2], seed, 'KEEPTTL') end
return seed
""")
_UPDATE = Script("""#!lua
if redis.call('EXISTS', KEYS[1]) == 0 then return 0 end
redis.call('HSET', KEYS[1], unpack(ARGV))
return 1
""")
_USE_INVITE = Script("""#!lua
local used = KEYS[2]
if used and redis.call('EXISTS', used) == 1 then return 1 end
if redis.call('EXISTS', KEYS[1]) == 0 then return 0 end
if redis.call('DECR', KEYS[1]) == 0 then redis.call('DEL', KEYS[1]) end
if used then redis.call('SET', used, 1, 'EX', ARGV[1]) end
return 1
""")


def is_player_id(text: str) -> bool:
    return _PLAYER_ID.fullmatch(text) is not None


def digest_of(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def new_token(player_id: str) -> str:
    # A token starts with the player's id, so that its stored hash can be found without an index.
    return f"{player_id}.{secrets.token_urlsafe(24)}"


def _derived_token(player_id: str, seed: bytes, secret: str) -> str:
    bits = hmac.digest(seed, f"token {secret}".encode(), "sha256")[:24]
    return f"{player_id}.{base64.urlsafe_b64encode(bits).decode()}"


class Players:
    def __init__(self, redis: Connection) -> None:
        self._redis = redis

    async def create(self, name: str) -> Credentials:
        player_id = "p" + secrets.token_hex(8)
        credentials = Credentials(player_id, new_token(player_id))
        await self._store(credentials, name)
        return credentials

    async def create_once(
        self, name: str, retry_key: str, admit: Callable[[], Awaitable[None]]
    ) -> Credentials | None:
        """Like `create`, but a repeat gives the same player, or None if their token has ended.

        `admit` may refuse the sign-up by raising. It is not asked again once a sign-up has begun.
        """
        sign_up = keys.sign_up(digest_of(retry_key))
        seed, done = await self._redis.client.hmget(sign_up, "seed", "done")
        if seed is None:
            await admit()
            fresh = (secrets.token_bytes(), limits.SIGN_UP_RETRY_SECONDS)
            seed, done = await self._redis.write(_BEGIN_SIGN_UP, (sign_up,), fresh)
        player_id = "p" + hmac.digest(seed, f"id {retry_key}".encode(), "sha256")[:8].hex()
        credentials = Credentials(player_id, _derived_token(player_id, seed, retry_key))
        # Without the mark `done`, a repeat would bring an erased player back.
        if not done:
            await self._store(credentials, name)
            await self._redis.write(_UPDATE, (sign_up,), ("done", 1))
        return credentials if await self.authenticate(credentials.token) else None

    async def _store(self, credentials: Credentials, name: str) -> None:
        fields = (
            "name",
            name,
            "token",
            digest_of(credentials.token),
            "salt",
            secrets.token_hex(16),
        )
        await self._redis.write(_CREATE, (keys.player(credentials.player_id),), fields)

    async def authenticate(self, token: str) -> Me | None:
        """Whose token this is, or None if it is nobody's or its player is banned."""
        holder, banned = await self.holder_of(token)
        return None if banned else holder

    async def holder_of(self, token: str) -> tuple[Me | None, bool]:
        """Whose token this is, be it their own or a device's, and whether they are banned."""
        player_id, digest = token.partition(".")[0], digest_of(token)
        if not is_player_id(player_id):
            return None, False
        name, own, device, banned = await self._redis.client.hmget(
            keys.player(player_id), "name", "token", DEVICE + digest, BANNED
        )
        if not device and not hmac.compare_digest(own or b"", digest.encode()):
            return None, False
        return Me(player_id, name.decode()), bool(banned)

    async def require_not_banned(self, player_id: str) -> None:
        if await self._redis.client.hget(keys.player(player_id), BANNED):
            raise Rejected.of(IS_BANNED)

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
        token = new_token(player_id)
        known = await self.update(player_id, token=digest_of(token))
        return Credentials(player_id, token) if known else None

    async def replace_token(self, old_token: str, retry_key: str | None) -> Credentials | None:
        """Gives the holder of a token a new one, and the same one again for the same retry key.

        Returns None unless the old token is valid, or this very request was the last to replace it.
        """
        player_id = old_token.partition(".")[0]
        if not is_player_id(player_id):
            return None
        secret = f"{digest_of(old_token)} {retry_key or secrets.token_hex()}"
        fresh = secrets.token_bytes()
        digests = digest_of(old_token), digest_of(_derived_token(player_id, fresh, secret))
        seed = await self._redis.write(
            _REPLACE_TOKEN,
            (keys.player(player_id), keys.token_seed(player_id)),
            (*digests, fresh, limits.NEW_TOKEN_RETRY_SECONDS),
        )
        if seed is None:
            return None
        # A wrong retry key or a wrong old token derives a token that is not the stored one.
        token = _derived_token(player_id, seed, secret)
        return Credentials(player_id, token) if await self.authenticate(token) else None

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
        """Forgets the name, token, addresses and notes. `gateway.accounts.erase` does the rest."""
        own = (keys.player, keys.token_seed, keys.notes, keys.noted_tables)
        await self._redis.client.delete(*(key(player_id) for key in own))

    async def invite(self, uses: int, seconds: int) -> str:
        code = secrets.token_urlsafe(12)
        await self._redis.client.set(keys.invite(digest_of(code)), uses, ex=seconds)
        return code

    async def use_invite(self, code: str, retry_key: str | None = None) -> bool:
        """Takes one use of an invitation. Calls with the same retry key share that use."""
        names = [keys.invite(digest_of(code))]
        if retry_key:
            names.append(keys.invite_use(digest_of(code), digest_of(retry_key)))
        return bool(await self._redis.run(_USE_INVITE, names, (limits.SIGN_UP_RETRY_SECONDS,)))
