"""Reading and clearing the messages that could not be dealt with. `append.bury` writes them."""

from collections.abc import AsyncIterator

import msgspec

from turnstream.contracts.envelopes import DeadLetter
from turnstream.eventlog import keys, leases
from turnstream.eventlog.commit import FIELD
from turnstream.eventlog.connection import Connection


async def dead_letters(redis: Connection) -> AsyncIterator[tuple[str, DeadLetter]]:
    """Each with its id, `PARTITION:ENTRY`."""
    for partition in range((await leases.roster(redis)).partitions):
        for entry_id, fields in await redis.client.xrange(keys.dead_letters(partition)):
            letter = msgspec.msgpack.decode(fields[FIELD], type=DeadLetter)
            yield f"{partition}:{entry_id.decode()}", letter


async def remove(redis: Connection, letter_id: str) -> None:
    partition, _, entry_id = letter_id.partition(":")
    await redis.client.xdel(keys.dead_letters(int(partition)), entry_id)
