"""Which processes are alive, and which of them holds each partition of a service."""

from collections import defaultdict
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
redis.call('ZADD', KEYS[1], now, ARGV[1])
redis.call('ZREMRANGEBYSCORE', KEYS[1], 0, now - {_REMEMBERED_MS})
if tonumber(redis.call('GET', KEYS[2]) or 0) < tonumber(ARGV[2]) then
  redis.call('SET', KEYS[2], ARGV[2])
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
if redis.call('GET', KEYS[1]) ~= ARGV[1] then return 0 end
return redis.call('PEXPIRE', KEYS[1], ARGV[2])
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


async def heartbeat(redis: Connection, service: str, worker: str, partitions: int) -> None:
    """Marks a worker as alive, and raises the partition count to `partitions` if it is lower."""
    await redis.run(
        _BEAT, (keys.MEMBERS, keys.PARTITION_COUNT), (f"{service} {worker}", partitions)
    )


async def leave(redis: Connection, service: str, worker: str) -> None:
    await redis.client.zrem(keys.MEMBERS, f"{service} {worker}")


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
    return await _extend(redis, lease, TTL_MS)


async def release(redis: Connection, lease: Lease) -> None:
    await _extend(redis, lease, 0)


async def _extend(redis: Connection, lease: Lease, milliseconds: int) -> bool:
    key = keys.lease(lease.partition, lease.service)
    return bool(await redis.run(_EXTEND, (key,), (lease.token, milliseconds)))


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
