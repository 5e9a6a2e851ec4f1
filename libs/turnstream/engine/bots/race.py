"""Successive halving: try every move in the same sampled worlds, drop the worse half, repeat."""

from collections.abc import Iterator, Sequence
from math import sqrt
from statistics import fmean
from typing import Any, NamedTuple

from turnstream.engine.bots.aim import Aim
from turnstream.engine.bots.decision import Decision, defines
from turnstream.engine.bots.effort import cost_of
from turnstream.engine.bots.playout import PlayoutEnd, play_out, step
from turnstream.engine.rng import QuickRng, Rng
from turnstream.engine.ruleset import Effort, Seat

PRIOR = 1.0
"""The head start of the first candidate, in standard deviations of one play-out's worth."""
CLEAR = 3.0
"""A long race drops a move at once when it trails the leader by so many standard errors."""
NEGLIGIBLE = 0.002
"""It also drops one that could at best be worth this much more than the leader."""
LONG_RACE = 128
WORLDS_PER_LOOK = 16


class _Line(NamedTuple):
    """A play-out as the next step of the same turn can use it."""

    world: Any
    luck: int
    depth: int | None
    move: Any
    ending: PlayoutEnd


class _Runner:
    """A move, and how its play-outs ended, world by world."""

    __slots__ = ("endings", "lines", "move", "prior")

    def __init__(self, move: Any, prior: float) -> None:
        self.move = move
        self.prior = prior
        self.endings: list[PlayoutEnd] = []
        self.lines: list[_Line] = []


def race(decision: Decision, moves: Sequence[Any], effort: Effort) -> Any:
    """Returns the best move. All moves get the same luck, so few play-outs tell them apart."""
    seat, aim = decision.seat, decision.aim
    prior = PRIOR if defines(decision.rules, "candidates") else 0.0
    # A race needs about two play-outs per move, so enter only as many moves as the budget allows.
    entered = moves[: max(1, effort.playouts // 2)]
    runners = [_Runner(move, prior / place) for place, move in enumerate(entered, 1)]
    worlds, left = _worlds(decision, effort), float(effort.playouts)
    is_long = effort.playouts >= LONG_RACE
    while len(runners) > 1:
        kept = (len(runners) + 1) // 2
        floor = left - left // (len(runners) - 1).bit_length()
        while len(runners) > kept:
            world = next(worlds)
            cost = sum(_run(decision, one, world, effort) for one in runners)
            left -= cost
            if left - cost < floor:
                runners = _best_first(runners, seat, aim)[:kept]
            elif is_long and len(runners[0].endings) % WORLDS_PER_LOOK == 0:
                runners = _still_in_it(runners, seat, aim)
    if decision.notebook:
        decision.notebook.lines = runners[0].lines
    return runners[0].move


def _worlds(decision: Decision, effort: Effort) -> Iterator[_Line]:
    """First those of the turn's last step that fit the view, in which one move has been tried."""
    rules, seat = decision.rules, decision.seat
    for line in decision.notebook.lines if decision.notebook else ():
        if rules.view(line.world, seat) == decision.view:
            yield line
    untried = PlayoutEnd((), None, 0)
    while True:
        yield _Line(decision.imagine(), decision.rng.below(2**52), effort.depth, None, untried)


def _run(decision: Decision, runner: _Runner, line: _Line, effort: Effort) -> float:
    """Adds a play-out in the line's world, and returns how much of the budget that took."""
    if runner.move == line.move:
        runner.endings.append(line.ending)
        return 0
    rules, seat = decision.rules, decision.seat
    chance, whim = QuickRng(line.luck), QuickRng(line.luck + 1)
    after = step(rules, line.world, seat, runner.move, chance)
    others, own_next = effort.policy or rules.playout_move, []
    own, is_noting = effort.own_policy or others, decision.notebook and not chance.draws

    def by_seat(state: Any, mover: Seat, rng: Rng) -> Any:
        if mover != seat:
            return others(state, mover, rng)
        move = own(state, mover, rng)
        if is_noting and state is after:
            own_next.append(move)
        return move

    policy = by_seat if is_noting or effort.own_policy else effort.policy
    ending = play_out(
        rules, decision.seats, after, line.depth, chance, whim, policy, effort.evaluate
    )
    runner.endings.append(ending)
    if own_next:
        runner.lines.append(
            _Line(after, line.luck, line.depth and line.depth - 1, own_next[0], ending)
        )
    return cost_of(ending, effort)


def _worths(runners: list[_Runner], seat: Seat, aim: Aim) -> list[list[float]]:
    usual_lead = fmean(abs(aim.lead(ending, seat)) for one in runners for ending in one.endings)
    return [[aim.worth(ending, seat, usual_lead) for ending in one.endings] for one in runners]


def _best_first(runners: list[_Runner], seat: Seat, aim: Aim) -> list[_Runner]:
    worths = _worths(runners, seat, aim)
    world_means = [fmean(world) for world in zip(*worths, strict=True)]
    gaps = [value - mean for row in worths for value, mean in zip(row, world_means, strict=True)]
    noise = sqrt(fmean(gap * gap for gap in gaps))
    totals = {one: sum(row) + one.prior * noise for one, row in zip(runners, worths, strict=True)}
    return sorted(runners, key=lambda one: (-totals[one], -one.prior))


def _still_in_it(runners: list[_Runner], seat: Seat, aim: Aim) -> list[_Runner]:
    """Leaves out the moves that have no real chance left of being better than the leader."""
    worths = _worths(runners, seat, aim)
    best = max(worths, key=sum)

    def may_win(row: list[float]) -> bool:
        gaps = [ahead - behind for ahead, behind in zip(best, row, strict=True)]
        mean = fmean(gaps)
        variance = fmean((gap - mean) ** 2 for gap in gaps)
        return CLEAR * sqrt(variance / (len(gaps) - 1)) - mean > NEGLIGIBLE

    return [one for one, row in zip(runners, worths, strict=True) if row is best or may_win(row)]
