"""Successive halving: try every move in the same sampled worlds, drop the worse half, repeat."""

from collections.abc import Sequence
from math import sqrt
from statistics import fmean
from typing import Any

from turnstream.engine.bots.aim import Aim
from turnstream.engine.bots.decision import Decision, defines
from turnstream.engine.bots.playout import PlayoutEnd, play_out, step
from turnstream.engine.rng import QuickRng
from turnstream.engine.ruleset import Effort, Seat

PRIOR = 1.0
"""The head start of the first candidate, in standard deviations of one play-out's worth."""


class _Runner:
    """A move, and how its play-outs ended, world by world."""

    __slots__ = ("endings", "move", "prior")

    def __init__(self, move: Any, prior: float) -> None:
        self.move = move
        self.prior = prior
        self.endings: list[PlayoutEnd] = []


def race(decision: Decision, moves: Sequence[Any], effort: Effort) -> Any:
    """Returns the best move. All moves get the same luck, so few play-outs tell them apart."""
    rules, seats, seat = decision.rules, decision.seats, decision.seat
    prior = PRIOR if defines(rules, "candidates") else 0.0
    # A race needs about two play-outs per move, so enter only as many moves as the budget allows.
    entered = moves[: max(1, effort.playouts // 2)]
    runners = [_Runner(move, prior / place) for place, move in enumerate(entered, 1)]
    left = effort.playouts
    while len(runners) > 1:
        rounds = (len(runners) - 1).bit_length()
        worlds = max(1, left // (rounds * len(runners)))
        for _ in range(worlds):
            world, luck = decision.imagine(), decision.rng.below(2**52)
            for one in runners:
                chance, policy_rng = QuickRng(luck), QuickRng(luck + 1)
                after = step(rules, world, seat, one.move, chance)
                one.endings.append(play_out(rules, seats, after, effort.depth, chance, policy_rng))
        left -= worlds * len(runners)
        runners = _best_first(runners, seat, decision.aim)[: (len(runners) + 1) // 2]
    return runners[0].move


def _best_first(runners: list[_Runner], seat: Seat, aim: Aim) -> list[_Runner]:
    usual_lead = fmean(abs(aim.lead(ending, seat)) for one in runners for ending in one.endings)
    worths = [[aim.worth(ending, seat, usual_lead) for ending in one.endings] for one in runners]
    world_means = [fmean(world) for world in zip(*worths, strict=True)]
    gaps = [value - mean for row in worths for value, mean in zip(row, world_means, strict=True)]
    noise = sqrt(fmean(gap * gap for gap in gaps))
    totals = {one: sum(row) + one.prior * noise for one, row in zip(runners, worths, strict=True)}
    return sorted(runners, key=lambda one: (-totals[one], -one.prior))
