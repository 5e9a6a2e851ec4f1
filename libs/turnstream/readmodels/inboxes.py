"""The layout of players' inboxes, and how they are read."""

from typing import NamedTuple

from msgspec.structs import replace

from turnstream.contracts.notices import NOTICE_KINDS, Notice, NoticeType
from turnstream.contracts.tables import TableInfo
from turnstream.readmodels import generations
from turnstream.readmodels.generations import Generation, Row
from turnstream.store.connection import Connection

INBOXES = "inboxes"
SHOWN = 50


class Addressed(NamedTuple):
    player_id: str
    notice: Notice


def notice_about(kind: NoticeType, info: TableInfo, occasion: int, at: int) -> Notice:
    """Makes a notice. `occasion` is a number that tells it from others of its kind at the table."""
    if kind not in NOTICE_KINDS:
        raise LookupError(f"{kind!r} is not in NOTICE_KINDS")
    return Notice(f"{kind}:{info.table_id}:{occasion}", kind, info.table_id, info.ruleset, at)


def addressed(player_id: str, notice: Notice, info: TableInfo) -> Addressed:
    company = dict.fromkeys((*(who.player_id for who in info.players), *info.offered_to))
    others = tuple(one for one in company if one and one != player_id)
    return Addressed(player_id, replace(notice, opponent_ids=others))


def row(player_id: str, notice: Notice) -> Row:
    return Row(player_id, " ".join((notice.id, notice.ruleset, *notice.opponent_ids)), notice.at)


def _notice_in(member: bytes, at: float) -> Notice:
    notice_id, ruleset, *opponent_ids = member.decode().split(" ")
    kind, table_id, _ = notice_id.split(":")
    return Notice(notice_id, kind, table_id, ruleset, int(at), tuple(opponent_ids))


async def read(redis: Connection, player_id: str) -> list[Notice]:
    """A player's stored notices, newest first, without kinds that a later release has added."""

    async def look(generation: Generation) -> list[Notice]:
        key = generation.key(player_id)
        newest = await redis.client.zrevrange(key, 0, SHOWN - 1, withscores=True)
        notices = (_notice_in(member, at) for member, at in newest)
        return [notice for notice in notices if notice.type in NOTICE_KINDS]

    return await generations.read(redis, INBOXES, look)
