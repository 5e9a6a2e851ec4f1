"""Moving one partition's sealed tables out of Redis."""

import asyncio

import structlog

from turnstream.eventlog import eviction
from turnstream.eventlog.archive import Archive, Archived
from turnstream.runtime.clock import now_ms
from turnstream.runtime.service import Service
from turnstream.store.leases import Lease

log = structlog.get_logger()

_TABLES_AT_ONCE = 8
_SHORTEST_PAUSE_SECONDS = 0.5
_LONGEST_PAUSE_SECONDS = 30


async def archive_ended(service: Service, lease: Lease) -> None:
    archive, seconds = service.logs.archive, service.settings.archive_after
    assert archive
    pause = min(max(seconds / 4, _SHORTEST_PAUSE_SECONDS), _LONGEST_PAUSE_SECONDS)
    after_failure = pause
    while True:
        cutoff = now_ms() - round(1000 * seconds)
        due = await eviction.sealed_before(service.redis, lease.partition, cutoff, _TABLES_AT_ONCE)
        if not due:
            await asyncio.sleep(pause)
        elif await _move(service, lease, archive, due, cutoff):
            after_failure = pause
        else:
            await asyncio.sleep(after_failure)
            after_failure = min(2 * after_failure, _LONGEST_PAUSE_SECONDS)


async def _move(
    service: Service, lease: Lease, archive: Archive, table_ids: list[str], cutoff: int
) -> bool:
    """Returns whether any of the tables has left Redis."""
    copies = [await eviction.copy_of(service.redis, table_id) for table_id in table_ids]
    outcomes = await asyncio.gather(
        *(_store(archive, *pair) for pair in zip(table_ids, copies, strict=True))
    )
    commit = lease.commit()
    for table_id, stored in zip(table_ids, outcomes, strict=True):
        if stored:
            eviction.remove(commit, table_id)
        else:
            eviction.postpone(commit, table_id, cutoff)
    await commit.run(service.redis, frees_memory=True)
    return any(outcomes)


async def _store(archive: Archive, table_id: str, copy: Archived | None) -> bool:
    if copy is None:
        log.error("a sealed table is incomplete in Redis, and stays there", table_id=table_id)
        return False
    try:
        await archive.store(copy)
    except OSError as error:
        where = {"table_id": table_id, "archive": archive.location}
        log.warning("a table cannot be archived, and stays in Redis", error=repr(error), **where)
        return False
    return True
