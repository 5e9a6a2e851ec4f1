"""The layout of the best scores of solo games, and how they are read.

Scores compare only under the same rules, so a game has a list for each version and set of options.
"""

import hashlib
from typing import Any

import msgspec
from msgspec import Struct

from turnstream.contracts.scores import BestScore, ScoreList
from turnstream.players.records import Players
from turnstream.readmodels import generations
from turnstream.readmodels.generations import Generation
from turnstream.readmodels.scores import SCORES
from turnstream.store.connection import Connection

LISTS_SHOWN = 12
ROWS_SHOWN = 50


class Terms(Struct, array_like=True):
    """What the games on one list have in common."""

    ruleset_version: int
    options: dict[str, Any]


class Run(Struct, array_like=True):
    """One game. The time comes first, so that the earlier of two equal scores sorts first."""

    at: int
    score: int
    table_id: str | None


def lists_key(generation: Generation, ruleset: str) -> str:
    """A sorted set of encoded `Terms`, by their number of games."""
    return generation.key(f"best-lists:{ruleset}")


def list_key(generation: Generation, ruleset: str, terms: bytes) -> str:
    """A sorted set of players, by their best score, with its sign such that the best is lowest."""
    return generation.key(f"best:{ruleset}:{hashlib.sha256(terms).hexdigest()[:16]}")


def run_key(listing: str, player_id: str) -> str:
    """A sorted set of the player's encoded `Run`s on this list. The next best follows a void."""
    return f"{listing}:{player_id}"


async def score_lists(redis: Connection, ruleset: str) -> list[ScoreList]:
    """The lists that have been played for most often, the newest rules first."""

    async def look(generation: Generation) -> list[ScoreList]:
        found = []
        for one in await redis.client.zrevrange(lists_key(generation, ruleset), 0, LISTS_SHOWN - 1):
            terms = msgspec.json.decode(one, type=Terms)
            if rows := await _rows(redis, list_key(generation, ruleset, one)):
                found.append(ScoreList(terms.ruleset_version, terms.options, rows))
        return sorted(found, key=lambda one: -one.ruleset_version)

    return await generations.read(redis, SCORES, look)


async def _rows(redis: Connection, listing: str) -> list[BestScore]:
    ids = [one.decode() for one in await redis.client.zrange(listing, 0, ROWS_SHOWN - 1)]
    names, pipeline = await Players(redis).names(ids), redis.pipeline()
    for player_id in ids:
        pipeline.zrange(run_key(listing, player_id), 0, 0, withscores=True)
    rows = []
    for player_id, best in zip(ids, await pipeline.execute(), strict=True):
        if best and player_id in names:
            run, place = msgspec.json.decode(best[0][0], type=Run), best[0][1]
            row = BestScore(player_id, names[player_id], run.score, run.at, run.table_id)
            rows.append((place, row))
    return [row for _, row in sorted(rows, key=lambda pair: (pair[0], pair[1].at))]
