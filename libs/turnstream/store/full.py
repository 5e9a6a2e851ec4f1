"""What still works while Redis has reached `maxmemory`.

New work is refused where it enters. What was accepted earlier is finished, and whatever reads or
leads to free memory is let in, since otherwise a full Redis could never be emptied.
"""

from typing import Any

import msgspec
from redis.exceptions import OutOfMemoryError

from turnstream.contracts import commands as c
from turnstream.contracts.envelopes import Batch, Request
from turnstream.store import keys
from turnstream.store.commit import FIELD
from turnstream.store.connection import Connection, Script

RedisFull = OutOfMemoryError

_READS = frozenset(c.Query.__args__) - {c.Think}  # A bot could not make the move that it chose.
_ENDINGS = frozenset({c.Resign, c.ClaimWin, c.Leave, c.Cancel, c.Abandon})
_LET_IN = _READS | _ENDINGS

_CALL = Script("""#!lua flags=allow-oom
return redis.call(ARGV[1], KEYS[1], unpack(ARGV, 2))
""")


class NoRoomFor(OutOfMemoryError):
    """These requests of a batch were not sent, because Redis is full. The others were."""

    def __init__(self, requests: list[Request]) -> None:
        super().__init__("Redis has reached maxmemory")
        self.requests = requests


async def call_even_if_full(redis: Connection, command: str, key: str, *args: Any) -> Any:
    """Runs one command, which must not make Redis grow without bound when it is repeated."""
    return await redis.run(_CALL, (key,), (command, *args))


async def send_what_is_let_in(redis: Connection, stream: str, batch: Batch) -> None:
    """Sends the reads and the endings of a batch to a full Redis. Raises `NoRoomFor` the rest."""
    if let_in := [one for one in batch.requests if type(one.command) in _LET_IN]:
        message = msgspec.msgpack.encode(msgspec.structs.replace(batch, requests=let_in))
        await call_even_if_full(redis, "XADD", stream, "*", FIELD, message)
    if refused := [one for one in batch.requests if type(one.command) not in _LET_IN]:
        raise NoRoomFor(refused)


async def is_full(redis: Connection, partition: int) -> bool:
    """Whether the server that holds this partition refuses new data."""
    return await redis.is_full(keys.fence(partition))
