"""The streams that several consumers read, each trimmed behind its slowest reader."""

from collections.abc import Callable
from typing import NamedTuple

import msgspec

from turnstream.contracts.services import FEED_READERS, OUTBOX
from turnstream.contracts.tables import TableInfo, Turn
from turnstream.store import keys
from turnstream.store.commit import FIELD
from turnstream.store.connection import Connection, Script

START = "0-0"
PAGE = 500
UNREADABLE = (msgspec.DecodeError, ValueError, RecursionError)
"""What decoding a damaged message raises."""


# KEYS: the stream, its readers, how far it has been trimmed.
# ARGV: a reader, its position (empty to leave), its lifetime in seconds (0 for ever), and then
# the readers that count as being at the start until they have said otherwise.
_HOLD = Script("""#!lua flags=allow-oom
local now = tonumber(redis.call('TIME')[1])
if ARGV[2] == '' then
  redis.call('HDEL', KEYS[2], ARGV[1])
else
  redis.call('HSET', KEYS[2], ARGV[1], ARGV[2] .. ' ' .. (ARGV[3] == '0' and 0 or now + ARGV[3]))
end
local trimmed = redis.call('GET', KEYS[3]) or '0-0'
for i = 4, #ARGV do
  if redis.call('HEXISTS', KEYS[2], ARGV[i]) == 0 then return trimmed end
end
local function before(a, b)
  local a_time, a_count = string.match(a, '(%d+)-(%d+)')
  local b_time, b_count = string.match(b, '(%d+)-(%d+)')
  if a_time ~= b_time then return tonumber(a_time) < tonumber(b_time) end
  return tonumber(a_count) < tonumber(b_count)
end
local readers, slowest = redis.call('HGETALL', KEYS[2]), nil
for i = 1, #readers, 2 do
  local position, ends = string.match(readers[i + 1], '(%S+) (%d+)')
  if ends ~= '0' and tonumber(ends) < now then
    redis.call('HDEL', KEYS[2], readers[i])
  elseif not slowest or before(position, slowest) then
    slowest = position
  end
end
if not slowest or not before(trimmed, slowest) then return trimmed end
local time, count = string.match(slowest, '(%d+)-(%d+)')
redis.call('XTRIM', KEYS[1], 'MINID', time .. '-' .. (count + 1))
redis.call('SET', KEYS[3], slowest)
return slowest
""")


def _order(position: str) -> tuple[int, ...]:
    return tuple(map(int, position.split("-")))


class Page(NamedTuple):
    messages: list[bytes]
    position: str
    """Where the next page begins."""


async def read_page(redis: Connection, stream: str, after: str, until: int | str = "+") -> Page:
    entries = await redis.client.xrange(stream, f"({after}", until, count=PAGE)
    messages = [fields.get(FIELD, b"") for _, fields in entries]
    return Page(messages, entries[-1][0].decode() if entries else after)


class Topic:
    """A stream in each partition, with a record of how far each of its readers has got."""

    def __init__(self, stream: Callable[[int], str], *always_read_by: str) -> None:
        self.stream = stream
        self.always_read_by = always_read_by

    def _keys(self, partition: int) -> tuple[str, str, str]:
        stream = self.stream(partition)
        return stream, f"{stream}:readers", f"{stream}:trimmed"

    async def hold(
        self, redis: Connection, partition: int, reader: str, position: str, seconds: int = 0
    ) -> bool:
        """Keeps the entries after `position` for a reader, and trims what no reader needs.

        The hold lasts for `seconds`, or for ever if that is 0.

        Returns False if some of those entries have been trimmed already.
        """
        arguments = (reader, position, seconds, *self.always_read_by)
        trimmed = await redis.run(_HOLD, self._keys(partition), arguments)
        return _order(trimmed.decode()) <= _order(position)

    async def release(self, redis: Connection, partition: int, reader: str) -> None:
        await redis.run(_HOLD, self._keys(partition), (reader, "", 0, *self.always_read_by))

    async def readers(self, redis: Connection, partition: int) -> dict[str, str]:
        """The position that each reader has last reported."""
        stored = await redis.client.hgetall(self._keys(partition)[1])
        return {name.decode(): value.decode().split()[0] for name, value in stored.items()}

    async def end(self, redis: Connection, partition: int) -> str:
        """The position of a reader that has read everything."""
        stream, _, trimmed = self._keys(partition)
        if last := await redis.client.xrevrange(stream, count=1):
            return str(last[0][0].decode())
        return str((await redis.client.get(trimmed) or START.encode()).decode())

    async def read(
        self, redis: Connection, partition: int, after: str, until: int | str = "+"
    ) -> Page:
        return await read_page(redis, self.stream(partition), after, until)


FEED = Topic(keys.feed, *FEED_READERS)
TURNS = Topic(keys.turns, OUTBOX)


async def count_tables(redis: Connection, partitions: int) -> int:
    return sum([await redis.client.xlen(keys.index(one)) for one in range(partitions)])


_infos = msgspec.msgpack.Decoder(list[TableInfo]).decode
_turns = msgspec.msgpack.Decoder(list[Turn]).decode


def _check_id(table_id: str, partition: int) -> None:
    if not keys.is_table_id(table_id) or keys.partition_of(table_id) != partition:
        raise ValueError(f"{table_id[:40]!r} is no table of partition {partition}")


def decode_infos(message: bytes, partition: int) -> list[TableInfo]:
    """Decodes one message of the feed. Raises one of `UNREADABLE`."""
    infos = _infos(message)
    for info in infos:
        _check_id(info.table_id, partition)
        ranked = sorted(one.seat for one in info.result.standings) if info.result else None
        if ranked != (list(range(len(info.players))) if info.status == "finished" else None):
            raise ValueError(f"the result of {info.table_id} does not fit its seats and status")
    return infos


def decode_turns(message: bytes, partition: int) -> list[Turn]:
    """Decodes one message of the stream of turns. Raises one of `UNREADABLE`."""
    turns = _turns(message)
    for table_id in {turn.table_id for turn in turns}:
        _check_id(table_id, partition)
    return turns
