"""Sharing a service's partitions evenly among its live workers."""

import asyncio
import zlib
from collections import defaultdict
from collections.abc import Callable, Coroutine, Mapping
from contextlib import suppress
from typing import Any

import structlog

from turnstream.runtime import metrics
from turnstream.runtime.renewals import Renewals
from turnstream.runtime.service import Service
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
    await share_all(service, {name: serve})


async def share_all(service: Service, serving: Mapping[str, Serve]) -> None:
    """`share_partitions` for several names, with one heartbeat and one look at the roster."""
    held: dict[str, dict[int, asyncio.Task[None]]] = {name: {} for name in serving}
    renewals: dict[int, Renewals] = defaultdict(lambda: Renewals(service.redis))
    for name, tasks in held.items():
        metrics.PARTITIONS_HELD.labels(name).set_function(tasks.__len__)

    async def rebalance() -> None:
        roster = await leases.roster(service.redis)
        for name, tasks in held.items():
            mine = share_of(service.process, name, roster)
            _let_go(tasks, mine)
            for partition in mine - tasks.keys():
                if lease := await leases.acquire(service.redis, partition, name, service.process):
                    holding = _hold(service, lease, serving[name], renewals[partition])
                    tasks[partition] = asyncio.create_task(holding)

    try:
        await together(service.be_present(*serving), every(_REBALANCE_SECONDS, rebalance))
    finally:
        left = [task for tasks in held.values() for task in tasks.values()]
        for task in left:
            if not task.cancelling():
                task.cancel()
        await asyncio.gather(*left, return_exceptions=True)


def _let_go(tasks: dict[int, asyncio.Task[None]], mine: set[int]) -> None:
    for partition, task in list(tasks.items()):
        if task.done():
            del tasks[partition]
        elif partition not in mine and not task.cancelling():
            task.cancel()


async def _hold(service: Service, lease: Lease, serve: Serve, renewals: Renewals) -> None:
    where = {"partition": lease.partition, "lease": lease.service}
    log.debug("partition taken", **where)
    try:
        await together(serve(lease), renewals.keep(lease))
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
