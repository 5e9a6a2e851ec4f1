"""The settings of a Redis server with which it can lose what it has acknowledged."""

from contextlib import suppress
from typing import Any

from redis.exceptions import ResponseError

from turnstream.store.connection import OUTAGE, Connection


async def risks(redis: Connection) -> list[str]:
    """Describes each risky setting, except those that a server hides, as hosted ones do."""
    found = []
    for name, server in (await redis.masters()).items():
        with suppress(*OUTAGE):
            found += [f"{name} {risk}" for risk in await _risks_of(server, redis.replica_acks)]
    return found


async def _risks_of(server: Any, replica_acks: int) -> list[str]:
    info, found = await server.info(), []
    if (policy := info.get("maxmemory_policy", "noeviction")) != "noeviction":
        found.append(
            f"has the eviction policy {policy}, so it can drop data when it is full; "
            "set maxmemory-policy noeviction"
        )
    if not info.get("aof_enabled", True):
        found.append(
            "keeps no append-only file, so a crash loses every move since its last snapshot; "
            "set appendonly yes and appendfsync always"
        )
    elif (fsync := await setting_of(server, "appendfsync")) not in (None, "always"):
        found.append(
            f"has appendfsync {fsync}, so a power cut can lose acknowledged moves; "
            "set appendfsync always"
        )
    if (replicas := info.get("connected_slaves", replica_acks)) < replica_acks:
        found.append(
            f"has {replicas} of the {replica_acks} replicas that --replica-acks asks for; "
            "no move is acknowledged until it has them"
        )
    return found


async def setting_of(server: Any, name: str) -> str | None:
    """Returns None if the server hides it."""
    try:
        value: str | None = (await server.config_get(name)).get(name)
    except ResponseError:
        return None
    return value
