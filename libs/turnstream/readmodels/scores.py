"""The layout of ratings, leaderboards and players' totals, and how they are read."""

from collections import defaultdict
from collections.abc import Iterable

import msgspec

from turnstream.contracts.scores import GameRecord, LeaderboardRow, Skill
from turnstream.players.records import Players
from turnstream.readmodels import generations
from turnstream.readmodels.generations import Generation
from turnstream.store.connection import Connection

SCORES = "scores"
RATED_TABLES = f"ts:{{{SCORES}}}:results:tables"
"""The ids of the tables in the stream of rated results."""
SOURCE_PREFIX = "source:"
"""Among a player's totals, this marks the points from one of the game's score sources."""
_skill = msgspec.msgpack.Decoder(Skill).decode

Contestant = tuple[str, str]
"""A ruleset and a player's id."""


def skills_key(generation: Generation, ruleset: str) -> str:
    return generation.key(f"skills:{ruleset}")


def leaderboard_key(generation: Generation, ruleset: str) -> str:
    return generation.key(f"board:{ruleset}")


def totals_key(generation: Generation, player_id: str) -> str:
    return generation.key(f"totals:{player_id}")


async def among_rated(redis: Connection, table_ids: list[str]) -> set[str]:
    """Those of these tables that have a rated result, void or not."""
    found = await redis.client.smismember(RATED_TABLES, table_ids) if table_ids else []
    return {table_id for table_id, is_rated in zip(table_ids, found, strict=True) if is_rated}


async def skills(generation: Generation, wanted: Iterable[Contestant]) -> dict[Contestant, Skill]:
    contestants, pipeline = list(set(wanted)), generation.redis.pipeline()
    for ruleset, player_id in contestants:
        pipeline.hget(skills_key(generation, ruleset), player_id)
    stored = zip(contestants, await pipeline.execute(), strict=True)
    return {contestant: _skill(value) for contestant, value in stored if value}


async def totals_by_game(generation: Generation, player_id: str) -> dict[str, dict[str, float]]:
    stored = await generation.redis.client.hgetall(totals_key(generation, player_id))
    totals: dict[str, dict[str, float]] = defaultdict(dict)
    for field, value in sorted(stored.items()):
        ruleset, _, name = field.decode().partition(" ")
        totals[ruleset][name] = float(value)
    return totals


def _game_record(ruleset: str, totals: dict[str, float], skill: Skill | None) -> GameRecord:
    games = int(totals.get("games", 0))
    scored = games - totals.get("unscored", 0)
    averages = {name: round(total / max(scored, 1), 2) for name, total in totals.items()}
    return GameRecord(
        ruleset,
        rating=round(skill.rating) if skill else None,
        rated_games=skill.games if skill else 0,
        games=games,
        wins=int(totals.get("wins", 0)),
        average_score=averages.get("score", 0),
        average_sources={
            name.removeprefix(SOURCE_PREFIX): average
            for name, average in averages.items()
            if name.startswith(SOURCE_PREFIX)
        },
    )


async def game_records(redis: Connection, player_id: str) -> list[GameRecord]:
    async def look(generation: Generation) -> list[GameRecord]:
        totals = await totals_by_game(generation, player_id)
        known = await skills(generation, ((ruleset, player_id) for ruleset in totals))
        records = (_game_record(one, totals[one], known.get((one, player_id))) for one in totals)
        # A player has totals but no games if all of those were voided.
        return [record for record in records if record.games]

    return await generations.read(redis, SCORES, look)


async def leaderboard(redis: Connection, ruleset: str, limit: int) -> list[LeaderboardRow]:
    async def look(generation: Generation) -> list[LeaderboardRow]:
        best = await redis.client.zrevrange(leaderboard_key(generation, ruleset), 0, limit - 1)
        ids = [player_id.decode() for player_id in best]
        names = await Players(redis).names(ids)
        known = await skills(generation, ((ruleset, player_id) for player_id in ids))
        return [
            LeaderboardRow(player_id, names[player_id], round(skill.rating), skill.games)
            for player_id in ids
            if player_id in names and (skill := known.get((ruleset, player_id)))
        ]

    return await generations.read(redis, SCORES, look)
