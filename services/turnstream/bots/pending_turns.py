"""The turns that the bots service has read from its stream and not yet played."""

from collections.abc import Iterable

import msgspec

from turnstream.contracts.tables import BotTurn
from turnstream.store import keys
from turnstream.store.commit import Commit
from turnstream.store.connection import Connection
from turnstream.store.messaging import encode


def name_of(turn: BotTurn) -> str:
    return f"{turn.table_id} {turn.seat} {turn.version}"


def add(commit: Commit, partition: int, turns: Iterable[BotTurn]) -> None:
    commit.set_fields(keys.pending_bot_turns(partition), {name_of(t): encode(t) for t in turns})


def remove(commit: Commit, partition: int, turn: BotTurn) -> None:
    commit.add("HDEL", keys.pending_bot_turns(partition), name_of(turn))


async def pending(redis: Connection, partition: int) -> list[BotTurn]:
    stored = await redis.client.hvals(keys.pending_bot_turns(partition))
    return [msgspec.msgpack.decode(value, type=BotTurn) for value in stored]
