"""Standings for the kinds of game that `rank` does not suit. See docs/kinds.md."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from turnstream.contracts.results import Standing
from turnstream.engine.ruleset import Seat


def rank_lowest(
    sources: Sequence[Mapping[str, int]], tiebreak: Callable[[Seat], Any] = lambda seat: 0
) -> tuple[Standing, ...]:
    """Like `rank`, but the lowest score ranks first. The higher `tiebreak` still wins a tie."""
    ranks = _ranks(sources, tiebreak, lowest_wins=True)
    return _best_first(
        [Standing(seat, ranks[seat], sum(p.values()), dict(p)) for seat, p in enumerate(sources)]
    )


def rank_teams(
    teams: Sequence[Sequence[Seat]],
    sources: Sequence[Mapping[str, int]],
    tiebreak: Callable[[int], Any] = lambda team: 0,
    *,
    lowest_wins: bool = False,
) -> tuple[Standing, ...]:
    """Standings from each team's points by source. Every seat gets its team's rank and score."""
    ranks = _ranks(sources, tiebreak, lowest_wins)
    return _best_first(
        [
            Standing(seat, ranks[team], sum(points.values()), dict(points), team=team)
            for team, (seats, points) in enumerate(zip(teams, sources, strict=True))
            for seat in seats
        ]
    )


def rank_together(
    seats: int, sources: Mapping[str, int], *, won: bool | None
) -> tuple[Standing, ...]:
    """The standings of a co-operative or solo game, in which all seats share one score.

    `won` is None only in a solo game that is played for its score alone.
    """
    score = sum(sources.values())
    return tuple(Standing(seat, 1, score, dict(sources), won=won) for seat in range(seats))


def _ranks(
    sources: Sequence[Mapping[str, int]], tiebreak: Callable[[int], Any], lowest_wins: bool
) -> list[int]:
    sign = -1 if lowest_wins else 1
    keys = [(sign * sum(points.values()), tiebreak(at)) for at, points in enumerate(sources)]
    return [1 + sum(other > key for other in keys) for key in keys]


def _best_first(standings: Sequence[Standing]) -> tuple[Standing, ...]:
    return tuple(sorted(standings, key=lambda one: (one.rank, one.seat)))
