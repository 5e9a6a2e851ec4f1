"""The notices that are kept for each player."""

import msgspec

from turnstream.contracts.notices import Notice
from turnstream.eventlog import derived
from turnstream.eventlog.commit import Commit
from turnstream.eventlog.connection import Connection
from turnstream.eventlog.derived import Generation, Row
from turnstream.eventlog.topics import INBOXES

SHOWN = 50
_KEPT = 2 * SHOWN  # A notice can be taken back, and then an older one shows again.


def row(player_id: str, notice: Notice) -> Row:
    return Row(player_id, f"{notice.id} {notice.ruleset}", notice.at)


def _notice(member: bytes, at: float) -> Notice:
    notice_id, _, ruleset = member.decode().partition(" ")
    kind, table_id, _ = notice_id.split(":")
    fields = {"id": notice_id, "type": kind, "table_id": table_id, "ruleset": ruleset}
    return msgspec.convert({**fields, "at": int(at)}, Notice)


def trim(generation: Generation, commit: Commit, player_id: str) -> None:
    commit.add("ZREMRANGEBYRANK", generation.key(player_id), 0, -_KEPT - 1)


async def read(redis: Connection, player_id: str) -> list[Notice]:
    async def look(generation: Generation) -> list[Notice]:
        key = generation.key(player_id)
        newest = await redis.client.zrevrange(key, 0, SHOWN - 1, withscores=True)
        return [_notice(member, at) for member, at in newest]

    return await derived.read(redis, INBOXES, look)


async def drop(redis: Connection, player_id: str) -> None:
    await redis.client.delete((await Generation.current(redis, INBOXES)).key(player_id))
