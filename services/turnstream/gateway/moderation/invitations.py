"""Listing and revoking invitations. An invitation's id is the hash of its code.

The invitations themselves are `Players.invite`'s keys, which expire by themselves. They are found
by a scan, since the operator's command and older releases keep no list of them.
"""

import msgspec
from msgspec import Struct

from turnstream.contracts.moderation import Invitation, InvitationCode, NewInvitation
from turnstream.players.records import Players, digest_of
from turnstream.store import keys
from turnstream.store.connection import Connection
from turnstream.store.messaging import encode

LABELS = "ts:{moderation}:invitations"
"""By id, the `_Label` of each invitation that a moderator made."""
_DAY_SECONDS = 24 * 3600


class _Label(Struct, array_like=True):
    made_by: str | None = None
    text: str = ""


async def _labels(redis: Connection) -> dict[str, _Label]:
    stored = (await redis.client.hgetall(LABELS)).items()
    return {one.decode(): msgspec.msgpack.decode(label, type=_Label) for one, label in stored}


async def make(redis: Connection, moderator_id: str, wish: NewInvitation) -> InvitationCode:
    code = await Players(redis).invite(wish.uses, wish.days * _DAY_SECONDS)
    await redis.client.hset(LABELS, digest_of(code), encode(_Label(moderator_id, wish.label)))
    return InvitationCode(digest_of(code), code)


async def _usable(redis: Connection, ids: set[str], labels: dict[str, _Label]) -> list[Invitation]:
    pipeline = redis.pipeline()
    for invitation_id in ids:
        pipeline.get(keys.invite(invitation_id))
        pipeline.pexpiretime(keys.invite(invitation_id))
    answers, found = await pipeline.execute(), []
    for invitation_id, uses, expires_at in zip(ids, answers[::2], answers[1::2], strict=True):
        label = labels.get(invitation_id, _Label())
        if uses:
            found.append(
                Invitation(invitation_id, int(uses), expires_at, label.made_by, label.text)
            )
    return sorted(found, key=lambda one: -one.expires_at)


async def every_usable(redis: Connection) -> list[Invitation]:
    """Also drops the labels of those that are used up or too old."""
    labels = await _labels(redis)
    scan = redis.client.scan_iter(keys.invite("*"), count=1000)
    ids = {key.decode().removeprefix(keys.invite("")) async for key in scan}
    if spent := labels.keys() - ids:
        await redis.client.hdel(LABELS, *spent)
    return await _usable(redis, ids, labels)


async def made_by(redis: Connection, player_id: str) -> list[Invitation]:
    labels = await _labels(redis)
    own = {one for one, label in labels.items() if label.made_by == player_id}
    return await _usable(redis, own, labels)


async def exists(redis: Connection, invitation_id: str) -> bool:
    return bool(await redis.client.exists(keys.invite(invitation_id)))


async def revoke(redis: Connection, invitation_id: str) -> None:
    await redis.client.delete(keys.invite(invitation_id))
    await redis.client.hdel(LABELS, invitation_id)


async def erase(redis: Connection, player_id: str) -> None:
    """The invitations go on working, without their maker's labels."""
    if own := [one for one, label in (await _labels(redis)).items() if label.made_by == player_id]:
        await redis.client.hdel(LABELS, *own)
