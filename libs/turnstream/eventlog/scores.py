"""The stream of rated results, and the ratings and totals that are derived."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import msgspec

from turnstream.contracts.results import Standing
from turnstream.contracts.scores import GameRecord, LeaderboardRow, RatedResult, Skill
from turnstream.eventlog import derived
from turnstream.eventlog.commit import FIELD, Commit
from turnstream.eventlog.connection import Connection, Script
from turnstream.eventlog.derived import Generation
from turnstream.eventlog.messaging import encode
from turnstream.eventlog.players import Players
from turnstream.eventlog.topics import PAGE, SCORES, START, read_page

# In the slot of the ratings, so that a failover cannot leave those ahead of their results.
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
_SOURCE = "source:"
_skill = msgspec.msgpack.Decoder(Skill).decode

Contestant = tuple[str, str]
"""A ruleset and a player's id."""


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


def _skills(generation: Generation, ruleset: str) -> str:
    return generation.key(f"skills:{ruleset}")


def _board(generation: Generation, ruleset: str) -> str:
    return generation.key(f"board:{ruleset}")


def _totals(generation: Generation, player_id: str) -> str:
    return generation.key(f"totals:{player_id}")


async def skills(generation: Generation, wanted: Iterable[Contestant]) -> dict[Contestant, Skill]:
    contestants, pipeline = list(set(wanted)), generation.redis.pipeline()
    for ruleset, player_id in contestants:
        pipeline.hget(_skills(generation, ruleset), player_id)
    stored = zip(contestants, await pipeline.execute(), strict=True)
    return {contestant: _skill(value) for contestant, value in stored if value}


async def set_skills(
    generation: Generation, commit: Commit, changed: Mapping[Contestant, Skill]
) -> None:
    """An erased player keeps a skill, on which others' ratings rest, but gets no place."""
    names = await Players(generation.redis).names(player_id for _, player_id in changed)
    for (ruleset, player_id), skill in changed.items():
        commit.add("HSET", _skills(generation, ruleset), player_id, encode(skill))
        if player_id in names:
            commit.add("ZADD", _board(generation, ruleset), skill.rating, player_id)


def count_game(
    generation: Generation, commit: Commit, contestant: Contestant, standing: Standing
) -> None:
    ruleset, player_id = contestant
    amounts = {"games": 1, "wins": int(standing.rank == 1), "score": standing.score}
    amounts |= {_SOURCE + source: points for source, points in standing.sources.items()}
    for name, amount in amounts.items():
        # The float command cannot overflow, and is exact for any real score.
        commit.add("HINCRBYFLOAT", _totals(generation, player_id), f"{ruleset} {name}", amount)


async def _totals_by_game(generation: Generation, player_id: str) -> dict[str, dict[str, float]]:
    stored = await generation.redis.client.hgetall(_totals(generation, player_id))
    totals: dict[str, dict[str, float]] = defaultdict(dict)
    for field, value in sorted(stored.items()):
        ruleset, _, name = field.decode().partition(" ")
        totals[ruleset][name] = float(value)
    return totals


def _game_record(ruleset: str, totals: dict[str, float], skill: Skill | None) -> GameRecord:
    games = int(totals.get("games", 0))
    averages = {name: round(total / max(games, 1), 2) for name, total in totals.items()}
    return GameRecord(
        ruleset,
        rating=round(skill.rating) if skill else None,
        rated_games=skill.games if skill else 0,
        games=games,
        wins=int(totals.get("wins", 0)),
        average_score=averages.get("score", 0),
        average_sources={
            name.removeprefix(_SOURCE): average
            for name, average in averages.items()
            if name.startswith(_SOURCE)
        },
    )


async def game_records(redis: Connection, player_id: str) -> list[GameRecord]:
    async def look(generation: Generation) -> list[GameRecord]:
        totals = await _totals_by_game(generation, player_id)
        known = await skills(generation, ((ruleset, player_id) for ruleset in totals))
        return [_game_record(one, totals[one], known.get((one, player_id))) for one in totals]

    return await derived.read(redis, SCORES, look)


async def leaderboard(redis: Connection, ruleset: str, limit: int) -> list[LeaderboardRow]:
    async def look(generation: Generation) -> list[LeaderboardRow]:
        best = await redis.client.zrevrange(_board(generation, ruleset), 0, limit - 1)
        ids = [player_id.decode() for player_id in best]
        names = await Players(redis).names(ids)
        known = await skills(generation, ((ruleset, player_id) for player_id in ids))
        return [
            LeaderboardRow(player_id, names[player_id], round(skill.rating), skill.games)
            for player_id in ids
            if player_id in names and (skill := known.get((ruleset, player_id)))
        ]

    return await derived.read(redis, SCORES, look)


async def drop_from_leaderboards(redis: Connection, player_id: str) -> None:
    generation = await Generation.current(redis, SCORES)
    for ruleset in await _totals_by_game(generation, player_id):
        await redis.client.zrem(_board(generation, ruleset), player_id)
