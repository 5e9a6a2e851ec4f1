"""The turns that the bots service has taken on and not yet played."""

from collections.abc import Iterable

import msgspec

from turnstream.contracts.tables import BotTurn
from turnstream.eventlog import keys
from turnstream.eventlog.commit import Commit
from turnstream.eventlog.connection import Connection
from turnstream.eventlog.messaging import encode


def name_of(turn: BotTurn) -> str:
    return f"{turn.table_id} {turn.seat} {turn.version}"


def take_on(commit: Commit, partition: int, turns: Iterable[BotTurn]) -> None:
    commit.set_fields(keys.pending_bot_turns(partition), {name_of(t): encode(t) for t in turns})


def strike(commit: Commit, partition: int, turn: BotTurn) -> None:
    commit.add("HDEL", keys.pending_bot_turns(partition), name_of(turn))


async def pending(redis: Connection, partition: int) -> list[BotTurn]:
    stored = await redis.client.hvals(keys.pending_bot_turns(partition))
    return [msgspec.msgpack.decode(value, type=BotTurn) for value in stored]
