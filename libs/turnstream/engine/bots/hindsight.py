"""Each seat's chance of winning through a finished game, and the moves where it turned."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import exp
from typing import Any

from msgspec import Struct

from turnstream.contracts.log import Log
from turnstream.engine.bots.effort import SET_UP_COST, strong_budget
from turnstream.engine.bots.playout import PlayoutEnd, play_out, win_shares
from turnstream.engine.history import unfold
from turnstream.engine.rng import QuickRng, Rng
from turnstream.engine.ruleset import AnyRuleset, Seat

IMAGINED_MOVES = 50_000
"""How many moves one review may simulate. In our games this takes about three seconds."""

MOST_DECISIONS_WORTH = 10
"""A review costs at most this many decisions of the strong bot, which bounds it in a slow game."""

SURVEY_PLAYOUTS = 300
"""The first pass cuts its play-outs short rather than make fewer than this."""

CLOSER_LOOKS = 8
TURNS_SHOWN = 3
SMALLEST_SWING = 0.05

SLIP_ONE_IN = 12
"""One simulated move in this many is a random candidate, and not the policy's choice.

Otherwise, in a game without luck, every play-out from a position would end the same way.
"""


class Point(Struct, frozen=True):
    version: int
    chances: list[float]
    """Each seat's chance of winning. The chances add up to 1."""


class TurningPoint(Struct, frozen=True):
    version: int
    seat: Seat
    swing: float
    """How much the turn raised the seat's own chance of winning; negative if it lowered it."""


class Review(Struct, frozen=True):
    points: list[Point]
    """There is a point after the deal, and one after each run of moves by one seat."""
    turns: list[TurningPoint]


class _Stop(Struct):
    """A position on the chart, with the play-outs from it so far."""

    version: int
    mover: Seat | None
    state: Any
    moves_made: int
    wins: list[float]
    playouts: int = 0
    certain: bool = False

    def variance(self) -> float:
        """The variance of the share of play-outs won."""
        if self.certain:
            return 0.0
        hedged = [(wins + 1) / (self.playouts + len(self.wins)) for wins in self.wins]
        return (1 - sum(share * share for share in hedged)) / self.playouts


def review(rules: AnyRuleset, log: Log) -> Review:
    """Estimates each seat's chances through an ended game, with every card known.

    The same log always gives the same review.
    """
    stops = _stops(rules, log)
    seats = log.header.seats
    if not stops or seats == 1:
        return Review([Point(stop.version, [1.0]) for stop in stops], [])
    length = stops[-1].moves_made
    strong = strong_budget(rules, seats, stops[0].state, length)
    budget = min(IMAGINED_MOVES, MOST_DECISIONS_WORTH * strong)
    survey = budget * 2 // 3
    depth = None if length / 2 < survey / SURVEY_PLAYOUTS else survey // SURVEY_PLAYOUTS
    open_stops = [stop for stop in stops if not stop.certain]
    if open_stops:
        _run_playouts(rules, _spread(open_stops), survey, depth)
        looked_at: set[int] = set()
        for _ in range(CLOSER_LOOKS):
            for index, _swing in _swings(stops, _smoothed(stops), looked_at)[:1]:
                looked_at.add(index)
                pair = [stop for stop in stops[index - 1 : index + 1] if not stop.certain]
                _run_playouts(rules, pair, (budget - survey) // CLOSER_LOOKS, depth)
    chances = _smoothed(stops)
    points = [
        Point(stop.version, [round(chance, 4) for chance in row])
        for stop, row in zip(stops, chances, strict=True)
    ]
    return Review(points, sorted(_turns(stops, chances), key=lambda turn: turn.version))


def _stops(rules: AnyRuleset, log: Log) -> list[_Stop]:
    seats = log.header.seats
    line: list[_Stop] = []
    for record, game in unfold(rules, log):
        cause = record.facts[0]
        if cause.type == "Undone":
            line = [stop for stop in line if stop.version <= cause.data["to_version"]]
        elif cause.type in ("TableDealt", "PositionDealt", "MoveMade"):
            mover = cause.data.get("seat")
            line.append(_Stop(record.version, mover, game.state, len(line), [0.0] * seats))
        if line and (result := game.table.result):
            if cause.type == "WinClaimed":
                line.append(_Stop(record.version, None, game.state, len(line), []))
            last = line[-1]
            last.wins, last.playouts, last.certain = win_shares(result.standings), 1, True
    return [stop for stop, after in pairwise(line) if stop.mover != after.mover] + line[-1:]


def _spread(stops: list[_Stop]) -> list[_Stop]:
    """Orders the stops so that, wherever the budget runs out, those visited are evenly spread."""
    golden = (5**0.5 - 1) / 2
    return [stops[at] for at in sorted(range(len(stops)), key=lambda at: at * golden % 1)]


def _run_playouts(rules: AnyRuleset, stops: list[_Stop], moves: int, depth: int | None) -> None:
    """Spends a budget of moves on play-outs from these stops, in turn."""

    def fallible(state: Any, seat: Seat, policy_rng: Rng) -> Any:
        if policy_rng.below(SLIP_ONE_IN):
            return rules.playout_move(state, seat, policy_rng)
        return policy_rng.choice(rules.candidates(state, seat) or rules.legal(state, seat))

    while True:
        for stop in stops:
            # Every stop's nth play-out has the same luck, which keeps luck out of the swings.
            chance, policy_rng = QuickRng(2 * stop.playouts), QuickRng(2 * stop.playouts + 1)
            ending = play_out(
                rules, len(stop.wins), stop.state, depth, chance, policy_rng, fallible
            )
            stop.wins = [won + share for won, share in zip(stop.wins, _shares(ending), strict=True)]
            stop.playouts += 1
            moves -= ending.moves + SET_UP_COST
            if moves <= 0:
                return


def _shares(ending: PlayoutEnd) -> Sequence[float]:
    if ending.shares:
        return ending.shares
    # A play-out that was cut short has no winner, so its scores are turned into chances. A lead of
    # a fifth of the top score counts as odds of e to 1.
    best = max(ending.scores)
    scale = max(map(abs, ending.scores)) / 5 or 1
    odds = [exp((score - best) / scale) for score in ending.scores]
    return [one / sum(odds) for one in odds]


def _smoothed(stops: list[_Stop]) -> list[list[float]]:
    """Applies a Kalman smoother, so that a stop with few play-outs borrows from its neighbours.

    A chance is modelled as a random walk from an even share to 0 or 1 over the whole game. `drift`
    is the variance that this walk adds at each stop.
    """
    seats = len(stops[0].wins)
    drift = (1 - 1 / seats) / len(stops)
    mean, variance = [1 / seats] * seats, 1.0
    means, variances = [], []
    for stop in stops:
        variance += drift
        if stop.playouts:
            gain = variance / (variance + stop.variance())
            mean = _towards(mean, [wins / stop.playouts for wins in stop.wins], gain)
            variance *= 1 - gain
        means.append(mean)
        variances.append(variance)
    for at in reversed(range(len(stops) - 1)):
        means[at] = _towards(means[at], means[at + 1], variances[at] / (variances[at] + drift))
    return means


def _towards(start: list[float], goal: list[float], part: float) -> list[float]:
    return [one + part * (other - one) for one, other in zip(start, goal, strict=True)]


def _swings(
    stops: list[_Stop], chances: list[list[float]], excluded: set[int]
) -> list[tuple[int, float]]:
    """Pairs each stop's index with the change in its mover's chance, the largest change first."""
    swings = [
        (at, chances[at][stop.mover] - chances[at - 1][stop.mover])
        for at, stop in enumerate(stops)
        if stop.mover is not None and at not in excluded
    ]
    return sorted(swings, key=lambda swing: -abs(swing[1]))


def _turns(stops: list[_Stop], chances: list[list[float]]) -> Iterator[TurningPoint]:
    for at, swing in _swings(stops, chances, set())[:TURNS_SHOWN]:
        stop = stops[at]
        if stop.mover is not None and abs(swing) >= SMALLEST_SWING:
            yield TurningPoint(stop.version, stop.mover, round(swing, 4))
