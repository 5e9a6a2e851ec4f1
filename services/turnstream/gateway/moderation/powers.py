"""Who may use a moderator's routes, and on whom."""

from turnstream.contracts.errors import Rejected
from turnstream.contracts.moderation import PlayerStatus
from turnstream.gateway.caller import Visit
from turnstream.gateway.moderation import statuses


async def is_moderator(caller: Visit) -> bool:
    reader = caller.reader
    return reader is not None and await statuses.is_moderator(
        caller.gateway.redis, reader.player_id
    )


async def require_moderator(caller: Visit) -> str:
    """Returns the calling moderator's id."""
    player_id = caller.me.player_id
    if not await is_moderator(caller):
        raise Rejected(403, "not_moderator", "only a moderator may do that")
    return player_id


async def require_ordinary_player(caller: Visit, player_id: str) -> PlayerStatus:
    """The player against whom a moderator is about to act, who must not be a moderator too."""
    status = await statuses.require_player(caller.gateway.redis, player_id)
    if status.moderator:
        raise Rejected(403, "is_moderator", "that cannot be done to a moderator; ask the operator")
    return status
