"""Which processes are alive, and which of them holds each partition of a service."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from turnstream.store import keys
from turnstream.store.commit import Commit
from turnstream.store.connection import Connection, Script

TTL_MS = 3000
"""How long a lease or a heartbeat lasts without renewal."""
_REMEMBERED_MS = 10_000

# Times are Redis's own, so that the hosts' clocks need not agree.
_NOW = "local t = redis.call('TIME') local now = t[1] * 1000 + math.floor(t[2] / 1000)"
_TIME = Script(f"#!lua flags=no-writes\n{_NOW} return now")
_BEAT = Script(f"""#!lua flags=allow-oom
{_NOW}
for i = 2, #ARGV do redis.call('ZADD', KEYS[1], now, ARGV[i]) end
redis.call('ZREMRANGEBYSCORE', KEYS[1], 0, now - {_REMEMBERED_MS})
if tonumber(redis.call('GET', KEYS[2]) or 0) < tonumber(ARGV[1]) then
  redis.call('SET', KEYS[2], ARGV[1])
end
""")
_ROSTER = Script(f"""#!lua flags=no-writes
{_NOW}
return {{
  tonumber(redis.call('GET', KEYS[2]) or 0),
  redis.call('ZRANGE', KEYS[1], now - ARGV[1], '+inf', 'BYSCORE')
}}
""")
_ACQUIRE = Script(f"""#!lua flags=allow-oom
local held = redis.call('GET', KEYS[1])
if held and string.match(held, ' (.*)') ~= ARGV[1] then return false end
local token = redis.call('INCR', KEYS[2]) .. ' ' .. ARGV[1]
redis.call('SET', KEYS[1], token, 'PX', {TTL_MS})
return token
""")
_EXTEND = Script("""#!lua flags=allow-oom
local held = {}
for i, key in ipairs(KEYS) do
  held[i] = redis.call('GET', key) == ARGV[i + 1] and redis.call('PEXPIRE', key, ARGV[1]) or 0
end
return held
""")


class Roster(NamedTuple):
    partitions: int
    workers: dict[str, list[str]]
    """The live processes of each service, sorted."""


class Lease(NamedTuple):
    partition: int
    service: str
    token: str
    """A number that rises with every takeover, and the holder's name."""

    def commit(self) -> Commit:
        """Starts a commit to the partition, which succeeds only while this lease is held."""
        return Commit(keys.lease(self.partition, self.service), self.token)

    def commit_up_to(self, position: str, commit: Commit) -> None:
        """Makes the commit also store the position in the command stream, and trim behind it."""
        commit.add("HSET", keys.positions(self.partition), self.service, position)
        milliseconds, _, sequence = position.partition("-")
        following = f"{milliseconds}-{int(sequence) + 1}"
        commit.add("XTRIM", keys.commands(self.partition, self.service), "MINID", following)


async def heartbeat(
    redis: Connection, service: str, worker: str, partitions: int, *others: str
) -> None:
    """Marks a worker as alive, for a service and any others that it runs.

    It also raises the partition count to `partitions` if that is lower.
    """
    members = (f"{name} {worker}" for name in (service, *others))
    await redis.run(_BEAT, (keys.MEMBERS, keys.PARTITION_COUNT), (partitions, *members))


async def leave(redis: Connection, service: str, worker: str, *others: str) -> None:
    await redis.client.zrem(keys.MEMBERS, *(f"{name} {worker}" for name in (service, *others)))


async def roster(redis: Connection, patient: bool = False) -> Roster:
    """Lists the live workers. With `patient`, those that have only just gone silent count too."""
    partitions, members = await redis.run(
        _ROSTER, (keys.MEMBERS, keys.PARTITION_COUNT), (_REMEMBERED_MS if patient else TTL_MS,)
    )
    workers = defaultdict(list)
    for member in sorted(members):
        service, _, worker = member.decode().partition(" ")
        workers[service].append(worker)
    return Roster(partitions, dict(workers))


async def acquire(redis: Connection, partition: int, service: str, worker: str) -> Lease | None:
    """Takes the lease unless another worker holds it. This worker's earlier token stops working."""
    token = await redis.run(
        _ACQUIRE, (keys.lease(partition, service), keys.fence(partition)), (worker,)
    )
    return Lease(partition, service, token.decode()) if token else None


async def renew(redis: Connection, lease: Lease) -> bool:
    return not await renew_all(redis, [lease])


async def renew_all(redis: Connection, held: Sequence[Lease]) -> list[Lease]:
    """Renews leases of one partition in one call. Returns those that are lost."""
    return await _extend(redis, held, TTL_MS)


async def release(redis: Connection, lease: Lease) -> None:
    await _extend(redis, [lease], 0)


async def _extend(redis: Connection, held: Sequence[Lease], milliseconds: int) -> list[Lease]:
    names = [keys.lease(lease.partition, lease.service) for lease in held]
    kept = await redis.run(_EXTEND, names, (milliseconds, *(lease.token for lease in held)))
    return [lease for lease, is_kept in zip(held, kept, strict=True) if not is_kept]


async def holder(redis: Connection, partition: int, service: str) -> str | None:
    token = await redis.client.get(keys.lease(partition, service))
    return token.decode().partition(" ")[2] if token else None


async def position(redis: Connection, partition: int, service: str) -> str:
    """The id of the last entry of its command stream that a service has dealt with."""
    stored = await redis.client.hget(keys.positions(partition), service)
    return str(stored.decode()) if stored else "0-0"


async def redis_time(redis: Connection) -> int:
    """The time in milliseconds by Redis's clock, which also gives stream entries their ids."""
    return int(await redis.run(_TIME, (keys.MEMBERS,)))
