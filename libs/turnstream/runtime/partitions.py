"""Sharing a service's partitions evenly among its live workers."""

import asyncio
import time
import zlib
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any

import structlog

from turnstream.runtime import metrics
from turnstream.runtime.service import BEAT_SECONDS, Service
from turnstream.runtime.tasks import every, together
from turnstream.store import leases
from turnstream.store.commit import Fenced
from turnstream.store.connection import OUTAGE, describe
from turnstream.store.leases import Lease, Roster

log = structlog.get_logger()

Serve = Callable[[Lease], Coroutine[Any, Any, None]]

_REBALANCE_SECONDS = 0.2
_AFTER_BUG_SECONDS = 2


def share_of(worker: str, service: str, roster: Roster) -> set[int]:
    """The partitions that fall to a worker. Every worker works out the same split."""
    workers = roster.workers.get(service, [])
    if worker not in workers:
        return set()
    offset = zlib.crc32(service.encode())
    return {p for p in range(roster.partitions) if workers[(p + offset) % len(workers)] == worker}


async def share_partitions(service: Service, name: str, serve: Serve) -> None:
    """Runs `serve` for each partition that this process holds under `name`, until cancelled.

    `serve` is cancelled when its partition moves. If it raises, the partition is taken up afresh
    under a new fencing token, so it may keep in memory whatever it can read again from Redis.
    """
    held: dict[int, asyncio.Task[None]] = {}
    gauge = metrics.PARTITIONS_HELD.labels(name)

    async def rebalance() -> None:
        mine = share_of(service.process, name, await leases.roster(service.redis))
        for partition, task in list(held.items()):
            if task.done():
                del held[partition]
            elif partition not in mine and not task.cancelling():
                task.cancel()
        for partition in mine - held.keys():
            if lease := await leases.acquire(service.redis, partition, name, service.process):
                held[partition] = asyncio.create_task(_hold(service, lease, serve))
        gauge.set(len(held))

    try:
        await together(service.be_present(name), every(_REBALANCE_SECONDS, rebalance))
    finally:
        for task in held.values():
            if not task.cancelling():
                task.cancel()
        await asyncio.gather(*held.values(), return_exceptions=True)


async def _hold(service: Service, lease: Lease, serve: Serve) -> None:
    async def renew() -> None:
        while True:
            # Renew at the same moments as the other leases, so that all share one write to disk.
            await asyncio.sleep(BEAT_SECONDS - time.time() % BEAT_SECONDS + 0.002)
            if not await leases.renew(service.redis, lease):
                raise Fenced

    where = {"partition": lease.partition, "lease": lease.service}
    log.debug("partition taken", **where)
    try:
        await together(serve(lease), renew())
    except Fenced:
        log.info("partition lost", **where)
    except OUTAGE as error:
        log.warning("partition interrupted", error=describe(error), **where)
    except Exception:
        log.exception("partition failed", **where)
        await asyncio.sleep(_AFTER_BUG_SECONDS)
    finally:
        with suppress(*OUTAGE):
            await asyncio.wait_for(leases.release(service.redis, lease), 1)
