"""The stream of rated results, which fixes the order in which games are rated."""

from collections.abc import Sequence
from typing import NamedTuple

from turnstream.contracts.scores import RatedResult
from turnstream.eventlog.topics import PAGE, START, read_page
from turnstream.readmodels.generations import Generation
from turnstream.readmodels.scores import SCORES
from turnstream.store.commit import FIELD, Commit
from turnstream.store.connection import Connection, Script
from turnstream.store.messaging import encode

# The stream shares the ratings' hash slot, so a failover cannot leave them ahead of it.
RESULTS = f"ts:{{{SCORES}}}:results"
"""Never trimmed, and not derived: the logs do not say in which order games were rated."""
RECORDED = f"{RESULTS}:tables"
_RECORD = Script(f"""#!lua
for i = 1, #ARGV, 2 do
  if redis.call('SADD', KEYS[2], ARGV[i]) == 1 then
    redis.call('XADD', KEYS[1], '*', '{FIELD.decode()}', ARGV[i + 1])
  end
end
""")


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
    ids = [result.table_id for result in results]
    known = await redis.client.smismember(RECORDED, ids) if ids else []
    return [result for result, recorded in zip(results, known, strict=True) if not recorded]


async def next_unrated(generation: Generation) -> Unrated:
    key = generation.key("rated-up-to")
    stored = (await generation.redis.client.get(key) or b"").decode()
    page = await read_page(generation.redis, RESULTS, stored or START)
    commit = Commit(key, stored)
    commit.add("SET", key, page.position)
    return Unrated(page.messages, commit)
