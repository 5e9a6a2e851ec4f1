"""Moving one partition's sealed tables out of Redis."""

import asyncio

import structlog

from turnstream.eventlog import eviction
from turnstream.eventlog.archive import Archive, Archived
from turnstream.runtime.clock import now_ms
from turnstream.runtime.service import Service
from turnstream.store import troubles
from turnstream.store.disk import is_no_room
from turnstream.store.full import is_full
from turnstream.store.leases import Lease

log = structlog.get_logger()

_TABLES_AT_ONCE = 8
_SHORTEST_PAUSE_SECONDS = 0.5
_IDLE_PAUSE_SECONDS = 2
_LONGEST_PAUSE_SECONDS = 30


async def archive_ended(service: Service, lease: Lease) -> None:
    archive, seconds = service.logs.archive, service.settings.archive_after
    assert archive
    pause = min(max(seconds / 4, _SHORTEST_PAUSE_SECONDS), _IDLE_PAUSE_SECONDS)
    after_failure = pause
    while True:
        # Archiving is what makes room in a full Redis, so then no ended table waits for its time.
        waiting = 0 if await is_full(service.redis, lease.partition) else seconds
        cutoff = now_ms() - round(1000 * waiting)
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
    failures = await asyncio.gather(
        *(_store(archive, *pair) for pair in zip(table_ids, copies, strict=True))
    )
    commit = lease.commit()
    for table_id, failure in zip(table_ids, failures, strict=True):
        if failure:
            eviction.postpone(commit, table_id, cutoff)
        else:
            eviction.remove(commit, table_id)
    await commit.run(service.redis)
    if cause := next(filter(None, failures), None):
        text = f"Ended tables stay in Redis and are not archived: {cause}."
        await troubles.note(service.redis, "archive", text, 2 * _LONGEST_PAUSE_SECONDS)
    else:
        await troubles.clear(service.redis, "archive")
    return not all(failures)


async def _store(archive: Archive, table_id: str, copy: Archived | None) -> str | None:
    """Returns what went wrong, if anything did."""
    if copy is None:
        log.error("a sealed table is incomplete in Redis, and stays there", table_id=table_id)
        return f"the log of {table_id} is incomplete"
    try:
        await archive.store(copy)
    except OSError as error:
        where = {"table_id": table_id, "archive": archive.location}
        cause = "the archive's disk is full" if is_no_room(error) else repr(error)
        log.warning("a table cannot be archived, and stays in Redis", error=cause, **where)
        return cause
    return None
