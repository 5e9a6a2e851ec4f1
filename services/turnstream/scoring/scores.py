"""From finished tables to totals and rated results, and from those to ratings."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

import msgspec
import structlog

from turnstream.contracts.scores import RatedResult
from turnstream.contracts.tables import TableInfo
from turnstream.eventlog import scores
from turnstream.eventlog.commit import Commit, Fenced
from turnstream.eventlog.connection import Connection
from turnstream.eventlog.derived import Generation, Row
from turnstream.eventlog.logs import Logs
from turnstream.eventlog.topics import SCORES, UNREADABLE
from turnstream.runtime.projection import Projection
from turnstream.scoring.ratings import own_standings, rate, rated_result

log = structlog.get_logger()


def _results(messages: list[bytes]) -> Iterator[RatedResult]:
    for message in messages:
        try:
            result = msgspec.msgpack.decode(message, type=RatedResult)
            if len(dict(result.ranks)) < max(2, len(result.ranks)):
                raise ValueError("it needs two or more players, each once")
            yield result
        except UNREADABLE as error:
            log.error("a rated result cannot be read, and is passed over", error=str(error))


class Scores(Projection):
    name = SCORES

    def __init__(self, redis: Connection, logs: Logs) -> None:
        super().__init__(redis, logs)
        self._found_in_logs: list[RatedResult] = []

    def concerns(self, info: TableInfo) -> bool:
        return info.status == "finished"

    async def project(
        self, generation: Generation, infos: Sequence[TableInfo], commit: Commit
    ) -> dict[str, list[Row]]:
        for info in infos:
            for player_id, standing in own_standings(info).items():
                scores.count_game(generation, commit, (info.ruleset, player_id), standing)
        results = [result for result in map(rated_result, infos) if result]
        if generation.draft:
            # Logs come partition by partition, so these wait to be put in order of time.
            self._found_in_logs += await scores.unrecorded(self.redis, results)
        else:
            await scores.record(self.redis, _in_order(results))
        return {}

    async def settle(self, generation: Generation) -> None:
        if generation.draft:
            await scores.record(self.redis, _in_order(self._found_in_logs))
            self._found_in_logs.clear()
        while (unrated := await scores.next_unrated(generation)).messages:
            if not generation.draft and not await generation.is_current():
                return
            results = list(_results(unrated.messages))
            wanted = ((one.ruleset, player_id) for one in results for player_id, _ in one.ranks)
            skills = await scores.skills(generation, wanted)
            for result in results:
                skills |= rate(result, skills)
            await scores.set_skills(generation, unrated.commit, skills)
            with suppress(Fenced):
                await unrated.commit.run(self.redis)


def _in_order(results: list[RatedResult]) -> list[RatedResult]:
    return sorted(results, key=lambda result: (result.ended_at, result.table_id))
