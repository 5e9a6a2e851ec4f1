"""Writes to one hash slot that happen all together or not at all."""

from collections.abc import Mapping
from itertools import chain
from typing import Any

from turnstream.store.connection import Connection, Script

FIELD = b"m"
"""Every stream entry of ours has this one field, which holds MessagePack."""

OFF_THE_DISK = "redis.set_repl(redis.REPL_REPLICA)"
"""A script's later writes reach the replicas, but not the append-only file, and so cost no sync."""

_FIELDS_PER_CALL = 1000  # Lua's `unpack` stops at 8,000 values.

# A script that fails halfway is not rolled back, so every check comes before the first write.
_SOURCE = """
if (redis.call('GET', KEYS[1]) or '') ~= ARGV[1] then return 'fenced' end
local at = 3 + 2 * tonumber(ARGV[2])
for i = 3, at - 1, 2 do
  local head = redis.call('HGET', KEYS[2], ARGV[i])
  if (head and cmsgpack.unpack(head)[1] or 0) ~= tonumber(ARGV[i + 1]) then return 'conflict' end
end
while at <= #ARGV do
  local last = at + 2 + tonumber(ARGV[at + 2])
  redis.call(ARGV[at], KEYS[tonumber(ARGV[at + 1])], unpack(ARGV, at + 3, last))
  at = last + 1
end
return 'ok'
"""
# A script that starts with `#!lua` is refused before it runs if Redis is out of memory, so it
# cannot fail halfway for that reason. The flag `allow-oom` lets it run all the same.
_COMMIT = Script(f"#!lua{_SOURCE}")
_COMMIT_EVEN_IF_FULL = Script(f"#!lua flags=allow-oom{_SOURCE}")
_COMMIT_IN_MEMORY = Script(f"#!lua flags=allow-oom\n{OFF_THE_DISK}{_SOURCE}")


class Fenced(Exception):
    """The guard no longer holds: another worker has taken over. Nothing was written."""


class Conflict(Exception):
    """A table is not at the version that was expected. Nothing was written."""


class Commit:
    """Commands that run only while the key `guard` holds `value` (empty: while it is absent).

    The guard is a lease, or a consumer's position that the commit itself moves on.
    """

    def __init__(self, guard: str, value: str) -> None:
        self._value = value
        self._keys = {guard: 1}
        self._expected: list[str | int] = []
        self._calls: list[Any] = []
        self._script = _COMMIT_EVEN_IF_FULL

    def require_room(self) -> None:
        """Makes a full Redis refuse this commit. Others finish work that has been accepted."""
        self._script = _COMMIT

    def keep_off_the_disk(self) -> None:
        """Saves the sync, for a commit that a restart of Redis may undo."""
        self._script = _COMMIT_IN_MEMORY

    def expect(self, heads: str, versions: Mapping[str, int]) -> None:
        """Also requires these versions in a hash of `Head`s. Call it before any `add`."""
        assert len(self._keys) == 1
        self._keys[heads] = 2
        self._expected = list(chain.from_iterable(versions.items()))

    def add(self, command: str, key: str, *args: str | bytes | float) -> None:
        number = self._keys.setdefault(key, len(self._keys) + 1)
        self._calls += (command, number, len(args), *args)

    def append(self, stream: str, message: bytes, entry_id: str = "*") -> None:
        self.add("XADD", stream, entry_id, FIELD, message)

    def set_fields(self, key: str, fields: Mapping[str, bytes | str]) -> None:
        flat = list(chain.from_iterable(fields.items()))
        for start in range(0, len(flat), 2 * _FIELDS_PER_CALL):
            self.add("HSET", key, *flat[start : start + 2 * _FIELDS_PER_CALL])

    async def run(self, redis: Connection, frees_memory: bool = False) -> None:
        """Returns once the replicas have it too. `frees_memory` overrides `require_room`."""
        script = _COMMIT_EVEN_IF_FULL if frees_memory else self._script
        args = [self._value, len(self._expected) // 2, *self._expected, *self._calls]
        outcome = await redis.write(script, list(self._keys), args)
        if outcome == b"fenced":
            raise Fenced
        if outcome == b"conflict":
            raise Conflict
