"""Finding the players who have confirmed an address.

The index is one sorted set of players, each scored by a few bits of their address's hash. It is
only a hint: what counts is the address in the player's own record.
"""

from collections.abc import Sequence

from turnstream.contracts.notices import Email
from turnstream.players import contacts
from turnstream.players.records import Players
from turnstream.readmodels.generations import PREFIX
from turnstream.store.connection import Connection

INDEX = f"{PREFIX}{{addresses}}:players"
COMPLETE = f"{PREFIX}{{addresses}}:complete"
_COMPLETE_SECONDS = 3600
"""An older release's gateway confirms addresses without saying so. They count within this time."""
_PLAYERS_AT_ONCE = 500


def _score(digest: str) -> int:
    return int(digest[:12], 16)


async def update(redis: Connection, player_ids: Sequence[str]) -> None:
    """Makes the index agree with these players' records, which may have been erased."""
    pipeline = redis.pipeline()
    for player_id, (email, _) in (await contacts.of_players(redis, player_ids)).items():
        if email and email.confirmed:
            pipeline.zadd(INDEX, {player_id: _score(contacts.address_digest(email.address))})
        else:
            pipeline.zrem(INDEX, player_id)
    await pipeline.execute()


async def complete(redis: Connection) -> None:
    """Adds the addresses that came with an upgrade or a restore, unless that was done lately."""
    if await redis.client.exists(COMPLETE):
        return
    player_ids = [player_id async for player_id in Players(redis).ids()]
    for start in range(0, len(player_ids), _PLAYERS_AT_ONCE):
        await update(redis, player_ids[start : start + _PLAYERS_AT_ONCE])
    await redis.client.set(COMPLETE, 1, ex=_COMPLETE_SECONDS)


async def owners(redis: Connection, digest: str) -> list[dict[str, Email]]:
    """The players who have confirmed an address, in one group for each way of writing it.

    A mail server may take `Ada@` and `ada@` for two people, so each must get only their own link.
    """
    found = await redis.client.zrangebyscore(INDEX, _score(digest), _score(digest))
    channels = await contacts.of_players(redis, (one.decode() for one in found))
    groups: dict[str, dict[str, Email]] = {}
    for player_id, (email, _) in sorted(channels.items()):
        if email and email.confirmed and contacts.address_digest(email.address) == digest:
            groups.setdefault(email.address, {})[player_id] = email
    return list(groups.values())
