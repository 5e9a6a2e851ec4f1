"""Dead letters: the messages that could not be dealt with, kept for an operator to see."""

from collections.abc import AsyncIterator

import msgspec

from turnstream.contracts.envelopes import DeadLetter
from turnstream.store import keys, leases
from turnstream.store.commit import FIELD, Commit
from turnstream.store.connection import Connection
from turnstream.store.messaging import encode

DEAD_LETTERS_KEPT = 10_000


def add(commit: Commit, partition: int, letter: DeadLetter) -> None:
    stream = keys.dead_letters(partition)
    commit.add("XADD", stream, "MAXLEN", "~", DEAD_LETTERS_KEPT, "*", FIELD, encode(letter))


async def dead_letters(redis: Connection) -> AsyncIterator[tuple[str, DeadLetter]]:
    """Yields every dead letter with its id, which has the form `PARTITION:ENTRY`."""
    for partition in range((await leases.roster(redis)).partitions):
        for entry_id, fields in await redis.client.xrange(keys.dead_letters(partition)):
            letter = msgspec.msgpack.decode(fields[FIELD], type=DeadLetter)
            yield f"{partition}:{entry_id.decode()}", letter


async def remove(redis: Connection, letter_id: str) -> None:
    partition, _, entry_id = letter_id.partition(":")
    await redis.client.xdel(keys.dead_letters(int(partition)), entry_id)
