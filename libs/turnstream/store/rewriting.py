"""Having Redis write its files afresh, which is the only way for deleted data to leave them."""

import asyncio
import re
import time
from contextlib import AsyncExitStack
from typing import Any

import msgspec
from redis.exceptions import ResponseError

from turnstream.store.connection import OUTAGE, Connection, Script
from turnstream.store.durability import setting_of
from turnstream.store.full import call_even_if_full

KEY = "ts:{system}:rewrites"

_RETRY_SECONDS = 3600
_LONGEST_WAIT_SECONDS = 3600
_POLL_SECONDS = 0.2
_HOLDS_ONLY_IDS = re.compile(rb"ts:\{p\d+\}:(log:.*|index|feed|turns)").fullmatch

# Redis only marks a stream's deleted or trimmed entry, and copies its bytes into every snapshot for
# as long as a neighbour lives. So such a stream is made anew from the entries that are left. A very
# long one would hold Redis up, and is a backlog that its reader will soon have trimmed away.
_DROP_DELETED_ENTRIES = Script("""#!lua flags=allow-oom
if redis.call('TYPE', KEYS[1]).ok ~= 'stream' then return end
local pairs_of_info, info = redis.call('XINFO', 'STREAM', KEYS[1]), {}
for i = 1, #pairs_of_info, 2 do info[pairs_of_info[i]] = pairs_of_info[i + 1] end
local has_deleted_entries = info['length'] > 0 and info['entries-added'] > info['length']
if not has_deleted_entries or info['groups'] > 0 or info['length'] > 20000 then return end
local entries, expiry = redis.call('XRANGE', KEYS[1], '-', '+'), redis.call('PEXPIRETIME', KEYS[1])
redis.call('DEL', KEYS[1])
for _, entry in ipairs(entries) do redis.call('XADD', KEYS[1], entry[1], unpack(entry[2])) end
redis.call('XSETID', KEYS[1], info['last-generated-id'])
if expiry > 0 then redis.call('PEXPIREAT', KEYS[1], string.format('%d', expiry)) end
""")


class _LastRewrite(msgspec.Struct):
    at: float
    failure: str | None = None

    def is_stale(self, period: float) -> bool:
        return time.time() - self.at >= (min(period, _RETRY_SECONDS) if self.failure else period)


async def _attempts(redis: Connection) -> dict[str, _LastRewrite]:
    stored = await redis.client.hgetall(KEY)
    return {k.decode(): msgspec.msgpack.decode(v, type=_LastRewrite) for k, v in stored.items()}


async def failures(redis: Connection) -> list[str]:
    """A sentence for each server that did not rewrite its files when it was last asked to."""
    return [one.failure for one in (await _attempts(redis)).values() if one.failure]


async def rewrite_stale_files(redis: Connection, period: float) -> list[str]:
    """Rewrites the files of each master and replica whose last rewrite is `period` seconds old.

    The times are kept in Redis, so restarts do not put a rewrite off. Returns the new failures.
    """
    async with AsyncExitStack() as clients:
        servers, last = await _every_server(redis, clients), await _attempts(redis)
        if gone := last.keys() - servers.keys():
            await redis.client.hdel(KEY, *gone)
        stale = [name for name in servers if name not in last or last[name].is_stale(period)]
        began = time.time()
        if stale:
            await _drop_deleted_entries(redis)
        # The servers take turns, since several may share one machine's memory and disk.
        outcomes = [await _attempt(redis, name, servers[name], began) for name in stale]
    return [failure for failure in outcomes if failure]


async def _every_server(redis: Connection, clients: AsyncExitStack) -> dict[str, Any]:
    servers = await redis.masters()
    unasked = list(servers.values())
    while unasked:
        for host, port in await _replicas_of(unasked.pop()):
            if (name := f"the Redis replica at {host}:{port}") not in servers:
                servers[name] = redis.client_at(host, port)
                clients.push_async_callback(servers[name].aclose)
                unasked.append(servers[name])
    return servers


async def _replicas_of(server: Any) -> list[tuple[str, int]]:
    try:
        info = await server.info("replication")
    except OUTAGE:
        return []  # The rewrite of this server will fail too, and say why.
    replicas = (value for name, value in info.items() if re.fullmatch(r"slave\d+", name))
    return [(str(one["ip"]), one["port"]) for one in replicas]


async def _drop_deleted_entries(redis: Connection) -> None:
    async for key in redis.client.scan_iter("ts:*", count=1000, _type="stream"):
        if not _HOLDS_ONLY_IDS(key):
            await redis.run(_DROP_DELETED_ENTRIES, (key,))


async def _attempt(redis: Connection, name: str, server: Any, began: float) -> str | None:
    failure = None
    try:
        async with asyncio.timeout(_LONGEST_WAIT_SECONDS):
            await _rewrite(server)
    except OUTAGE as error:
        cause = str(error) or "it took too long"
        failure = f"{name} did not rewrite its files, so erased data may stay in them: {cause}"
    attempt = msgspec.msgpack.encode(_LastRewrite(began, failure))
    await call_even_if_full(redis, "HSET", KEY, name, attempt)
    return failure


async def _rewrite(server: Any) -> None:
    # A rewrite that is already under way may have begun before the latest erasure.
    info = await _once_idle(server)
    if info.get("aof_enabled"):
        await server.bgrewriteaof()
        _require_success(await _once_idle(server), "aof_last_bgrewrite_status")
    if await _may_have_a_snapshot(server, info):
        await server.bgsave()
        _require_success(await _once_idle(server), "rdb_last_bgsave_status")


async def _once_idle(server: Any) -> dict[str, Any]:
    """Waits until the server is writing no file in the background, and returns its INFO."""
    busy = ("aof_rewrite_in_progress", "aof_rewrite_scheduled", "rdb_bgsave_in_progress")
    while True:
        info: dict[str, Any] = await server.info()
        if not any(map(info.get, busy)):
            return info
        await asyncio.sleep(_POLL_SECONDS)


def _require_success(info: dict[str, Any], status: str) -> None:
    if info.get(status, "ok") != "ok":
        raise ResponseError("writing failed; its disk may be full, and its own log has the cause")


async def _may_have_a_snapshot(server: Any, info: dict[str, Any]) -> bool:
    """A server that has no `dump.rdb` is not made to write one."""
    takes_snapshots = await setting_of(server, "save") != "" or info.get("rdb_saves")
    started_from_one = not info.get("aof_enabled") and info.get("rdb_last_load_keys_loaded")
    # A replica's first copy of the data may pass through that file, at either end.
    replicates = info.get("role") != "master" or info.get("connected_slaves")
    return bool(takes_snapshots or started_from_one or replicates)
