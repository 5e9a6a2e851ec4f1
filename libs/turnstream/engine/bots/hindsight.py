"""Each seat's chance of winning through a finished game, and the moves where it turned."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import exp
from typing import Any

from msgspec import Struct

from turnstream.contracts.log import Log
from turnstream.contracts.tables import Kind
from turnstream.engine.bots.decision import worth_trying
from turnstream.engine.bots.effort import SET_UP_COST, strong_budget
from turnstream.engine.bots.playout import PlayoutEnd, is_for_score_alone, play_out, win_shares
from turnstream.engine.history import unfold
from turnstream.engine.rng import QuickRng, Rng
from turnstream.engine.ruleset import AnyRuleset, Seat, defines

IMAGINED_MOVES = 50_000
"""How many moves one review may simulate. In our games this takes about three seconds."""

MOST_DECISIONS_WORTH = 10
"""A review costs at most this many decisions of the strong bot, which bounds it in a slow game."""

MOST_GUESSES = 10_000
"""How often a review may ask a game's own `win_chances`, which takes the place of a play-out."""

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
    """Each seat's chance of winning, which in a team or co-operative game is its side's."""


class TurningPoint(Struct, frozen=True):
    version: int
    seat: Seat
    swing: float
    """How much the turn raised the seat's own chance of winning; negative if it lowered it."""


class Review(Struct, frozen=True):
    points: list[Point]
    """There is a point after the deal, and one after each run of moves by one seat.

    A solo game has one after each move.
    """
    turns: list[TurningPoint]


class _Stop(Struct):
    """A position on the chart, with the play-outs from it so far."""

    version: int
    mover: Seat | None
    state: Any
    moves_made: int
    wins: list[float]
    """By outcome."""
    playouts: int = 0
    certain: bool = False

    def variance(self) -> float:
        """The variance of the share of play-outs won."""
        if self.certain:
            return 0.0
        hedged = [(wins + 1) / (self.playouts + len(self.wins)) for wins in self.wins]
        return (1 - sum(share * share for share in hedged)) / self.playouts


class _Outcomes:
    """Who can win: each side, and where there is only one, the game that it plays against."""

    def __init__(self, kind: Kind, seats: int) -> None:
        self.kind, self.seats, self.sides = kind, seats, kind.sides(seats)
        self.count = max(2, len(self.sides))
        self.of_seat = [self.sides.index(kind.side_of(seat, seats)) for seat in range(seats)]

    def shares(self, by_seat: Sequence[float]) -> list[float]:
        shares = [sum(by_seat[seat] for seat in side) for side in self.sides]
        return shares if len(shares) > 1 else [shares[0], 1 - shares[0]]

    def chances(self, ending: PlayoutEnd) -> list[float]:
        if ending.shares:
            return self.shares(ending.shares)
        if len(self.sides) == 1:
            return [0.5, 0.5]
        # A play-out that was cut short has no winner, so its scores are turned into chances. A lead
        # of a fifth of the top score counts as odds of e to 1.
        scores = [self.kind.sign * ending.scores[side[0]] for side in self.sides]
        best, scale = max(scores), max(map(abs, scores)) / 5 or 1
        odds = [exp((score - best) / scale) for score in scores]
        return [one / sum(odds) for one in odds]

    def by_seat(self, rows: list[list[float]]) -> list[list[float]]:
        return [[row[outcome] for outcome in self.of_seat] for row in rows]


def review(rules: AnyRuleset, log: Log) -> Review:
    """Estimates each seat's chances through an ended game, with every card known.

    The same log always gives the same review.
    """
    seats = log.header.seats
    outcomes = _Outcomes(log.header.kind or Kind(), seats)
    stops = _stops(rules, log, outcomes)
    if not stops or is_for_score_alone(rules.result(stops[-1].state) or ()):
        return Review([Point(stop.version, [1.0]) for stop in stops[:1] + stops[1:][-1:]], [])
    length = stops[-1].moves_made
    strong = strong_budget(rules, seats, stops[0].state, length)
    budget = min(IMAGINED_MOVES, MOST_DECISIONS_WORTH * strong)
    if defines(rules, "win_chances"):
        effort = rules.efforts.get("strong")
        budget = min(MOST_GUESSES, 2 * effort.playouts) if effort else MOST_GUESSES
    survey = budget * 2 // 3
    # With no rival, a score says nothing about the chance of winning, so only the end will do.
    to_the_end = len(outcomes.sides) == 1 or length / 2 < survey / SURVEY_PLAYOUTS
    depth = None if to_the_end else survey // SURVEY_PLAYOUTS
    open_stops = [stop for stop in stops if not stop.certain]
    if open_stops:
        _run_playouts(rules, outcomes, _spread(open_stops), survey, depth)
        looked_at: set[int] = set()
        for _ in range(CLOSER_LOOKS):
            for index, _swing in _swings(stops, outcomes.by_seat(_smoothed(stops)), looked_at)[:1]:
                looked_at.add(index)
                pair = [stop for stop in stops[index - 1 : index + 1] if not stop.certain]
                _run_playouts(rules, outcomes, pair, (budget - survey) // CLOSER_LOOKS, depth)
    chances = outcomes.by_seat(_smoothed(stops))
    points = [
        Point(stop.version, [round(chance, 4) for chance in row])
        for stop, row in zip(stops, chances, strict=True)
    ]
    return Review(points, sorted(_turns(stops, chances), key=lambda turn: turn.version))


def _stops(rules: AnyRuleset, log: Log, outcomes: _Outcomes) -> list[_Stop]:
    line: list[_Stop] = []
    for record, game in unfold(rules, log):
        cause = record.facts[0]
        if cause.type == "Undone":
            line = [stop for stop in line if stop.version <= cause.data["to_version"]]
        elif cause.type in ("TableDealt", "PositionDealt", "MoveMade"):
            mover = cause.data.get("seat")
            line.append(_Stop(record.version, mover, game.state, len(line), [0.0] * outcomes.count))
        if line and (result := game.table.result):
            if cause.type == "WinClaimed":
                line.append(_Stop(record.version, None, game.state, len(line), []))
            last = line[-1]
            last.wins = outcomes.shares(win_shares(result.standings))
            last.playouts, last.certain = 1, True
    if outcomes.seats == 1:
        return line
    return [stop for stop, after in pairwise(line) if stop.mover != after.mover] + line[-1:]


def _spread(stops: list[_Stop]) -> list[_Stop]:
    """Orders the stops so that, wherever the budget runs out, those visited are evenly spread."""
    golden = (5**0.5 - 1) / 2
    return [stops[at] for at in sorted(range(len(stops)), key=lambda at: at * golden % 1)]


def _run_playouts(
    rules: AnyRuleset, outcomes: _Outcomes, stops: list[_Stop], moves: int, depth: int | None
) -> None:
    """Spends a budget of moves on play-outs from these stops, in turn."""

    def fallible(state: Any, seat: Seat, policy_rng: Rng) -> Any:
        if policy_rng.below(SLIP_ONE_IN):
            return rules.playout_move(state, seat, policy_rng)
        return policy_rng.choice(worth_trying(rules, state, seat, policy_rng))

    while True:
        for stop in stops:
            # Every stop's nth play-out has the same luck, which keeps luck out of the swings.
            chance, policy_rng = QuickRng(2 * stop.playouts), QuickRng(2 * stop.playouts + 1)
            if guessed := rules.win_chances(stop.state, chance):
                shares, cost = outcomes.shares(guessed), 1
            else:
                seats = outcomes.seats
                ending = play_out(rules, seats, stop.state, depth, chance, policy_rng, fallible)
                shares, cost = outcomes.chances(ending), ending.moves + SET_UP_COST
            stop.wins = [won + share for won, share in zip(stop.wins, shares, strict=True)]
            stop.playouts += 1
            moves -= cost
            if moves <= 0:
                return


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
