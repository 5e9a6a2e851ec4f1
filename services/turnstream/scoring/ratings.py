"""What a game does to its players' ratings. docs/ratings.md describes the model.

It is Weng and Lin's update for the Plackett-Luce model (2011, algorithm 4). The arithmetic is
written out here, in a fixed order, so that a rebuild gives the same ratings in every later release.
"""

import math
import operator
from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from itertools import groupby

from turnstream.contracts.results import Standing
from turnstream.contracts.scores import RatedResult, Skill
from turnstream.contracts.tables import TableInfo
from turnstream.engine.table_rules.results import credits
from turnstream.readmodels.scores import Contestant

NEWCOMER = Skill(mu=25, sigma=25 / 3, games=0)
BETA = 25 / 6
"""How much a player's performance varies from one game to the next."""
TAU = 25 / 300
"""How much less certain a skill becomes with each game, so that it can always still change."""
KAPPA = 1e-4
"""One game leaves at least this share of a skill's variance."""


def own_standings(info: TableInfo) -> dict[str, Standing]:
    """By player, in order of seats, the standings that count in players' totals."""
    return {player_id: credit.standing for player_id, credit in credits(info).items()}


def rated_result(info: TableInfo) -> RatedResult | None:
    counted = credits(info)
    if not info.rated or len(counted) < 2:
        return None
    ranks = tuple((player_id, credit.rated_rank) for player_id, credit in counted.items())
    no_gain = tuple(player_id for player_id, credit in counted.items() if not credit.may_gain)
    return RatedResult(info.table_id, info.ruleset, info.ended_at or 0, ranks, no_gain)


def rate(result: RatedResult, skills: Mapping[Contestant, Skill]) -> dict[Contestant, Skill]:
    """The skills of the game's players after it."""
    best_first = sorted(result.ranks, key=lambda pair: pair[1])
    before = [skills.get((result.ruleset, player_id), NEWCOMER) for player_id, _ in best_first]
    updated = _updated(before, [rank for _, rank in best_first])
    after = {}
    for (player_id, _), old, new in zip(best_first, before, updated, strict=True):
        is_capped = player_id in result.no_gain and new.rating > old.rating
        after[player_id] = Skill(old.mu, old.sigma, new.games) if is_capped else new
    return {(result.ruleset, player_id): after[player_id] for player_id, _ in result.ranks}


def _updated(skills: Sequence[Skill], ranks: Sequence[int]) -> Iterator[Skill]:
    """Both are in order of rank."""
    sigmas = [math.sqrt(one.sigma * one.sigma + TAU * TAU) for one in skills]
    spread = math.sqrt(_total([sigma**2 + BETA**2 for sigma in sigmas]))
    strengths = [math.exp(one.mu / spread) for one in skills]
    places = list(_places(strengths, ranks))
    for skill, sigma, strength, rank in zip(skills, sigmas, strengths, ranks, strict=True):
        surprise = information = 0.0
        for place_rank, tied, share_left, field in places:
            if place_rank <= rank:
                chance = strength / field
                won, present = (1 / tied, share_left) if place_rank == rank else (0, 1)
                surprise += won - present * chance
                information += present * chance * (1 - chance)
        variance = sigma**2
        shrink = information * (variance / spread**2) * (math.sqrt(variance) / spread)
        mu = skill.mu + surprise * (variance / spread)
        yield Skill(mu, sigma * math.sqrt(max(1 - shrink, KAPPA)), skill.games + 1)


def _places(
    strengths: Sequence[float], ranks: Sequence[int]
) -> Iterator[tuple[int, int, float, float]]:
    """For each place: its rank, how many share that, what part of them is left to take this place,
    and the strength of all who are left.

    Tied players take their places in an unknown order, so each is partly still in the field for
    the later ones (Efron, 1977). Among equals, that gives each the mean of what those places earn.
    """
    first = 0
    for rank, group in groupby(ranks):
        tied = len(list(group))
        for taken in range(tied):
            share_left = 1 - taken / tied
            own = [share_left * one for one in strengths[first : first + tied]]
            yield rank, tied, share_left, _total([*own, *strengths[first + tied :]])
        first += tied


def _total(numbers: Sequence[float]) -> float:
    """Adds from left to right. `sum` rounds differently from Python 3.12 on."""
    return reduce(operator.add, numbers, 0.0)
