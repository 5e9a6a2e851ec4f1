"""A projection: a fold over tables' snapshots, which can be thrown away and built again."""

import asyncio
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import ClassVar

from turnstream.contracts.tables import TableInfo
from turnstream.eventlog.logs import Logs
from turnstream.eventlog.topics import FEED
from turnstream.readmodels import generations
from turnstream.readmodels.generations import Generation, Mark, Row
from turnstream.runtime.history import History
from turnstream.runtime.tasks import every, task_group
from turnstream.store.commit import Commit, Fenced
from turnstream.store.connection import OUTAGE, Connection


class Projection:
    """The code that keeps one read model. A subclass sets `name`, and defines `project` and
    `erase`.

    What it stores must follow from each table's latest snapshot, since a rebuild sees no other.
    """

    name: ClassVar[str]

    def __init__(self, redis: Connection, logs: Logs) -> None:
        self.redis = redis
        self.logs = logs

    def concerns(self, info: TableInfo) -> bool:
        """Whether to project a snapshot. Once this is true of a table, it must stay true."""
        return True

    async def project(
        self, generation: Generation, infos: Sequence[TableInfo], commit: Commit
    ) -> dict[str, list[Row]]:
        """Returns the rows that replace each table's old ones. Other writes go in `commit`."""
        raise NotImplementedError

    async def erase(self, player_id: str) -> None:
        """Removes from the current generation what must not outlive an erased player.

        It may be called twice. `project` must not bring that data back in a rebuild.
        """
        raise NotImplementedError

    async def settle(self, generation: Generation) -> None:
        """Does work that spans partitions, such as rating games in order. Optional.

        Several workers may call it at once, and at any time.
        """

    async def apply(
        self, generation: Generation, infos: Iterable[TableInfo], commit: Commit
    ) -> None:
        """Adds the effect of those snapshots that are newer than what the generation has."""
        in_order = sorted(filter(self.concerns, infos), key=lambda info: info.version)
        latest = {info.table_id: info for info in in_order}
        marks = dict.fromkeys(latest, Mark(0)) | await generation.marks(list(latest))
        fresh = [info for info in latest.values() if info.version > marks[info.table_id].version]
        rows = await self.project(generation, fresh, commit) if fresh else {}
        new_marks = {}
        for info in fresh:
            own = rows.get(info.table_id, [])
            generation.replace_rows(commit, marks[info.table_id].rows, own)
            new_marks[info.table_id] = Mark(info.version, () if info.ended_at else tuple(own))
        generation.set_marks(commit, new_marks)


async def rebuild(
    projections: Sequence[Projection],
    skip_damaged: bool,
    progress: Callable[[History], None] = lambda _: None,
) -> History:
    """Builds a new generation of each from the logs, beside the one in use, and switches to it.

    If a log cannot be read, nothing is switched unless `skip_damaged`.
    """
    while True:
        with suppress(Fenced):  # Someone deleted a draft while it was being built.
            history = await _build(projections, skip_damaged, progress)
            break
    for projection in projections:
        await generations.sweep(projection.redis, projection.name)
    return history


async def _build(
    projections: Sequence[Projection], skip_damaged: bool, progress: Callable[[History], None]
) -> History:
    redis, logs = projections[0].redis, projections[0].logs
    drafts = {one: await Generation.begin(redis, one.name) for one in projections}

    async def keep_drafts() -> None:
        for draft in drafts.values():
            await draft.keep_draft()

    async def catch_up(history: History) -> None:
        async for infos in history.catch_up():
            for projection, draft in drafts.items():
                commit = draft.draft_commit()
                await projection.apply(draft, infos, commit)
                await commit.run(redis)
            progress(history)

    async def settle() -> None:
        for projection, draft in drafts.items():
            await projection.settle(draft)

    async def switch(positions: dict[int, str]) -> None:
        for draft in drafts.values():
            await draft.publish(positions)
            for partition, position in positions.items():
                await FEED.hold(redis, partition, draft.projection, position)

    try:
        async with History(redis, logs) as history, task_group() as group:
            keeping = group.create_task(every(generations.DRAFT_SECONDS / 6, keep_drafts))
            await catch_up(history)
            if skip_damaged or not history.damaged:
                await settle()
                # Catch up with what happened while settling. Otherwise readers would see older data
                # after the switch than before it.
                await catch_up(history)
                await settle()
                await switch(history.positions)
            keeping.cancel()
    finally:
        with suppress(*OUTAGE):
            for draft in drafts.values():
                await asyncio.wait_for(draft.discard(), 1)
    return history
