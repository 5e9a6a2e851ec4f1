"""From finished tables to totals and rated results, and from those to ratings."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from turnstream.contracts.scores import RatedResult
from turnstream.contracts.tables import TableInfo
from turnstream.eventlog.logs import Logs
from turnstream.eventlog.voids import VOIDED_TABLES
from turnstream.readmodels.generations import Generation, Row
from turnstream.readmodels.projection import Projection
from turnstream.readmodels.scores import SCORES
from turnstream.scoring import best_scores, rater, results, writes
from turnstream.scoring.ratings import own_standings, rated_result
from turnstream.store.commit import Commit, Fenced
from turnstream.store.connection import Connection


def _count(generation: Generation, commit: Commit, info: TableInfo, times: int) -> None:
    scored = info.ending != "claimed"
    for player_id, standing in own_standings(info).items():
        contestant = (info.ruleset, player_id)
        writes.count_game(generation, commit, contestant, standing, scored, info.seats, times)


class Scores(Projection):
    name = SCORES

    def __init__(self, redis: Connection, logs: Logs) -> None:
        super().__init__(redis, logs)
        self._found_in_logs: list[RatedResult] = []
        self._settling = asyncio.Lock()

    def concerns(self, info: TableInfo) -> bool:
        return info.status == "finished"

    async def project(
        self, generation: Generation, infos: Sequence[TableInfo], commit: Commit
    ) -> dict[str, list[Row]]:
        for info in infos:
            _count(generation, commit, info, times=1)
        await best_scores.enter(generation, commit, infos)
        rated = [result for result in map(rated_result, infos) if result]
        if generation.draft:
            # Logs come partition by partition, so these wait to be put in order of time.
            self._found_in_logs += await results.unrecorded(self.redis, rated)
        else:
            await results.record(self.redis, _in_order(rated))
        return {}

    async def erase(self, player_id: str) -> None:
        """The player's skill stays, since their opponents' ratings rest on it."""
        await writes.drop_from_leaderboards(self.redis, player_id)

    async def settle(self, generation: Generation) -> None:
        if generation.draft:
            await results.record(self.redis, _in_order(self._found_in_logs))
            self._found_in_logs.clear()
        # The partitions of one worker take turns, or each would rate everything again after a void.
        async with self._settling:
            await self._take_back_voids(generation)
            await rater.catch_up(generation)

    async def _take_back_voids(self, generation: Generation) -> None:
        """Takes void games out of the totals and best scores, each once, after it was counted.

        `project` counts them like any other. If it left them out, it could race with a new void.
        """
        taken_back = generation.key("taken-back")
        waiting = [one.decode() for one in await self.redis.client.sdiff(VOIDED_TABLES, taken_back)]
        counted = await generation.marks(waiting)
        for table_id, info in (await self.logs.infos(counted, partial=True)).items():
            await best_scores.take_back(generation, info)
            guard = f"{taken_back}:{table_id}"
            commit = Commit(guard, "")
            commit.add("SET", guard, 1)
            commit.add("SADD", taken_back, table_id)
            _count(generation, commit, info, times=-1)
            with suppress(Fenced):
                await commit.run(self.redis)


def _in_order(rated: list[RatedResult]) -> list[RatedResult]:
    return sorted(rated, key=lambda result: (result.ended_at, result.table_id))
