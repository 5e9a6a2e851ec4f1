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
from turnstream.engine.table_rules.results import Credit, credits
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
    teams = tuple(credit.standing.team for credit in counted.values() if info.kind.teams)
    if not info.rated or len(set(teams or counted)) < 2:
        return None
    ranks = tuple((player_id, credit.rated_rank) for player_id, credit in counted.items())
    no_gain = tuple(player_id for player_id, credit in counted.items() if not credit.may_gain)
    gave_up = tuple(player_id for player_id, credit in counted.items() if _gave_up(credit))
    # The results of release 0.1.0 keep their ratings, also when they are found again in the logs.
    limited = gave_up if info.table_rules > 1 else None
    ended_at = info.ended_at or 0
    return RatedResult(info.table_id, info.ruleset, ended_at, ranks, no_gain, teams, limited)


def _gave_up(credit: Credit) -> bool:
    return credit.standing.resigned or credit.standing.timed_out or not credit.may_gain


def rate(result: RatedResult, skills: Mapping[Contestant, Skill]) -> dict[Contestant, Skill]:
    """The skills of the game's players after it."""
    ranks = dict(result.ranks)
    before = {player_id: skills.get((result.ruleset, player_id), NEWCOMER) for player_id in ranks}
    side_of = dict(zip(ranks, result.teams or range(len(ranks)), strict=True))
    sides = {side: [one for one in ranks if side_of[one] == side] for side in side_of.values()}
    after = {}
    for player_id, old in before.items():
        # The player's own rank stands for their team's, so one who resigned loses even if it won.
        own = (ranks[player_id], side_of[player_id])
        entries = [
            (own[0] if side == own[1] else min(ranks[one] for one in members), side)
            for side, members in sides.items()
        ]
        entries.sort(key=lambda entry: entry[0])
        teams = [[before[one] for one in sides[side]] for _, side in entries]
        new = _updated(old, entries.index(own), teams, [rank for rank, _ in entries])
        is_capped = player_id in result.no_gain and new.rating > old.rating
        after[result.ruleset, player_id] = Skill(old.mu, old.sigma, new.games) if is_capped else new
    return after


def _updated(
    skill: Skill, own: int, teams: Sequence[Sequence[Skill]], ranks: Sequence[int]
) -> Skill:
    """The new skill of a member of `teams[own]`. Both lists are in order of rank.

    A player alone is a team of one. A smaller team counts as if average members filled it up.
    """
    size = max(map(len, teams))
    means = [_total([one.mu for one in team]) * (size / len(team)) for team in teams]
    variances = [_total([_sigma(one) ** 2 for one in team]) * (size / len(team)) for team in teams]
    spread = math.sqrt(_total([variance + BETA**2 for variance in variances]))
    strengths = [math.exp(mu / spread) for mu in means]
    surprise = information = 0.0
    for place_rank, tied, share_left, field in _places(strengths, ranks):
        if place_rank <= ranks[own]:
            chance = strengths[own] / field
            won, present = (1 / tied, share_left) if place_rank == ranks[own] else (0, 1)
            surprise += won - present * chance
            information += present * chance * (1 - chance)
    variance = _sigma(skill) ** 2
    shrink = information * (variance / spread**2) * (math.sqrt(variances[own]) / spread)
    mu = skill.mu + surprise * (variance / spread)
    return Skill(mu, _sigma(skill) * math.sqrt(max(1 - shrink, KAPPA)), skill.games + 1)


def _sigma(skill: Skill) -> float:
    return math.sqrt(skill.sigma * skill.sigma + TAU * TAU)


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
