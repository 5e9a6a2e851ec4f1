"""From finished tables to totals and rated results, and from those to ratings."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

import msgspec
import structlog

from turnstream.contracts.scores import RatedResult
from turnstream.contracts.tables import TableInfo
from turnstream.eventlog.logs import Logs
from turnstream.eventlog.topics import UNREADABLE
from turnstream.readmodels import scores
from turnstream.readmodels.generations import Generation, Row
from turnstream.readmodels.projection import Projection
from turnstream.readmodels.scores import SCORES
from turnstream.scoring import best_scores, results, writes
from turnstream.scoring.ratings import own_standings, rate, rated_result
from turnstream.store.commit import Commit, Fenced
from turnstream.store.connection import Connection

log = structlog.get_logger()


def _results(messages: list[bytes]) -> Iterator[RatedResult]:
    for message in messages:
        try:
            result = msgspec.msgpack.decode(message, type=RatedResult)
            if len(dict(result.ranks)) < max(2, len(result.ranks)):
                raise ValueError("it needs two or more players, each once")
            if len(result.teams) not in (0, len(result.ranks)):
                raise ValueError("it needs a team for every player, or for none")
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
                writes.count_game(
                    generation,
                    commit,
                    (info.ruleset, player_id),
                    standing,
                    scored=info.ending != "claimed",
                    seats=info.seats,
                )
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
        while (unrated := await results.next_unrated(generation)).messages:
            if not generation.draft and not await generation.is_current():
                return
            rated = list(_results(unrated.messages))
            wanted = ((one.ruleset, player_id) for one in rated for player_id, _ in one.ranks)
            skills = await scores.skills(generation, wanted)
            for result in rated:
                skills |= rate(result, skills)
            await writes.set_skills(generation, unrated.commit, skills)
            with suppress(Fenced):
                await unrated.commit.run(self.redis)


def _in_order(rated: list[RatedResult]) -> list[RatedResult]:
    return sorted(rated, key=lambda result: (result.ended_at, result.table_id))
