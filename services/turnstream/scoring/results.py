"""The stream of rated results, which fixes the order in which games are rated."""

from collections.abc import Sequence
from typing import NamedTuple

from turnstream.contracts.scores import RatedResult
from turnstream.eventlog.topics import PAGE, START, read_page
from turnstream.readmodels.generations import Generation
from turnstream.readmodels.scores import RATED_TABLES, SCORES, among_rated
from turnstream.store.commit import FIELD, Commit
from turnstream.store.connection import Connection, Script
from turnstream.store.messaging import encode

# The stream shares the ratings' hash slot, so a failover cannot leave them ahead of it.
RESULTS = f"ts:{{{SCORES}}}:results"
"""Never trimmed, and not derived: the logs do not say in which order games were rated."""
RECORDED = RATED_TABLES
_RECORD = Script(f"""#!lua flags=allow-oom
for i = 1, #ARGV, 2 do
  if redis.call('SADD', KEYS[2], ARGV[i]) == 1 then
    redis.call('XADD', KEYS[1], '*', '{FIELD.decode()}', ARGV[i + 1])
  end
end
""")


class Progress(NamedTuple):
    """How far a generation's ratings have come."""

    position: str
    """The last result that is rated. It is empty before the first."""
    voids: int
    """How many voids the ratings respect."""

    def as_stored(self) -> str:
        """Until the first void it is the position alone, which older releases can read."""
        return f"{self.position} {self.voids}" if self.voids else self.position


class Unrated(NamedTuple):
    messages: list[bytes]
    commit: Commit
    """Counts these results as rated. Fenced if another worker has rated them first."""


async def record(redis: Connection, results: Sequence[RatedResult]) -> None:
    """Appends those results that the stream does not have yet."""
    for start in range(0, len(results), PAGE):
        page = results[start : start + PAGE]
        arguments = [part for one in page for part in (one.table_id, encode(one))]
        await redis.run(_RECORD, (RESULTS, RECORDED), arguments)


async def unrecorded(redis: Connection, results: Sequence[RatedResult]) -> list[RatedResult]:
    known = await among_rated(redis, [result.table_id for result in results])
    return [result for result in results if result.table_id not in known]


def _progress_key(generation: Generation) -> str:
    return generation.key("rated-up-to")


async def progress(generation: Generation) -> Progress:
    stored = await generation.redis.client.get(_progress_key(generation))
    position, _, voids = (stored or b"").decode().partition(" ")
    return Progress(position, int(voids or 0))


def advance(generation: Generation, before: Progress, after: Progress) -> Commit:
    """Starts a commit that is fenced if another worker has got further meanwhile."""
    commit = Commit(_progress_key(generation), before.as_stored())
    commit.add("SET", _progress_key(generation), after.as_stored())
    return commit


async def next_unrated(generation: Generation, before: Progress | None = None) -> Unrated:
    before = before or await progress(generation)
    page = await read_page(generation.redis, RESULTS, before.position or START)
    return Unrated(
        page.messages, advance(generation, before, Progress(page.position, before.voids))
    )
