"""Writing ratings, leaderboards and players' totals."""

from collections.abc import Mapping

from turnstream.contracts.results import Standing, is_win
from turnstream.contracts.scores import Skill
from turnstream.players.records import Players
from turnstream.readmodels.generations import Generation
from turnstream.readmodels.scores import (
    SCORES,
    SOURCE_PREFIX,
    Contestant,
    leaderboard_key,
    skills_key,
    totals_by_game,
    totals_key,
)
from turnstream.scoring import best_scores
from turnstream.store.commit import Commit
from turnstream.store.connection import Connection
from turnstream.store.messaging import encode


async def set_skills(
    generation: Generation, commit: Commit, changed: Mapping[Contestant, Skill]
) -> None:
    """An erased player keeps a skill, on which others' ratings rest, but gets no place."""
    names = await Players(generation.redis).names(player_id for _, player_id in changed)
    for (ruleset, player_id), skill in changed.items():
        commit.add("HSET", skills_key(generation, ruleset), player_id, encode(skill))
        if player_id in names:
            commit.add("ZADD", leaderboard_key(generation, ruleset), skill.rating, player_id)


def count_game(
    generation: Generation,
    commit: Commit,
    contestant: Contestant,
    standing: Standing,
    scored: bool = True,
    seats: int = 2,
    times: int = 1,
) -> None:
    """A game that was not played out is not `scored`, and stays out of the averages.

    Counting a game -1 `times` takes it back.
    """
    ruleset, player_id = contestant
    amounts = {"games": 1, "wins": int(is_win(standing, seats)), "score": standing.score}
    if not scored:
        amounts["unscored"] = 1
    amounts |= {SOURCE_PREFIX + source: points for source, points in standing.sources.items()}
    for name, amount in amounts.items():
        # The float command cannot overflow, and is exact for any real score.
        field = f"{ruleset} {name}"
        commit.add("HINCRBYFLOAT", totals_key(generation, player_id), field, times * amount)


async def drop_from_leaderboards(redis: Connection, player_id: str) -> None:
    generation = await Generation.current(redis, SCORES)
    for ruleset in await totals_by_game(generation, player_id):
        await redis.client.zrem(leaderboard_key(generation, ruleset), player_id)
        await best_scores.drop(generation, ruleset, player_id)
