"""The search: candidate moves race through the same imagined worlds, and half drop out a round."""

from collections.abc import Callable, Sequence
from math import sqrt
from statistics import fmean
from typing import Any

from turnstream.engine.bots.playout import Ending, play_out, step
from turnstream.engine.rng import QuickRng, Rng
from turnstream.engine.ruleset import AnyRuleset, Effort, Seat

PRIOR = 1.0
"""The head start of the first candidate, in standard deviations of one play-out's worth."""


class Contender:
    """A move, and how its play-outs ended, world by world."""

    __slots__ = ("leads", "move", "prior", "shares")

    def __init__(self, move: Any, prior: float) -> None:
        self.move = move
        self.prior = prior
        self.leads: list[float] = []
        self.shares: list[float | None] = []

    def record(self, ending: Ending, seat: Seat) -> None:
        rivals = [score for other, score in enumerate(ending.scores) if other != seat] or [0]
        # The leader is the one to beat, but a play-out is unsure of who that will be.
        self.leads.append(ending.scores[seat] - (max(rivals) + sum(rivals) / len(rivals)) / 2)
        self.shares.append(ending.shares[seat] if ending.shares else None)

    def worths(self, usual_lead: float) -> list[float]:
        """From 0 to 2 a play-out: one part for the lead in points, one for the win itself."""
        worths = []
        for lead, share in zip(self.leads, self.shares, strict=True):
            ahead = 0.5 + 0.5 * lead / (abs(lead) + usual_lead)
            worths.append(ahead + (ahead if share is None else share))
        return worths


def race(
    rules: AnyRuleset,
    seats: int,
    seat: Seat,
    imagine: Callable[[], Any],
    moves: Sequence[Any],
    ranked: bool,
    effort: Effort,
    rng: Rng,
) -> Any:
    """The best of the moves, by successive halving. `imagine` samples a world.

    Every move meets the same worlds and the same luck, so a few play-outs tell them apart.
    """
    field = [
        Contender(move, PRIOR / (1 + place) if ranked else 0.0)
        for place, move in enumerate(moves[: _room_for(effort.playouts)])
    ]
    left = effort.playouts
    while len(field) > 1:
        worlds = max(1, left // (_rounds(len(field)) * len(field)))
        for _ in range(worlds):
            world, luck = imagine(), rng.below(2**52)
            for one in field:
                chance, whim = QuickRng(luck), QuickRng(luck + 1)
                after = step(rules, world, seat, one.move, chance)
                one.record(play_out(rules, seats, after, effort.depth, chance, whim), seat)
        left -= worlds * len(field)
        field = _best_first(field)[: (len(field) + 1) // 2]
    return field[0].move


def _rounds(contenders: int) -> int:
    return (contenders - 1).bit_length()


def _room_for(playouts: int) -> int:
    """How many moves can race, when that takes at least two play-outs each on average."""
    return max(1, playouts // 2)


def _best_first(field: list[Contender]) -> list[Contender]:
    # Games score on any scale, so a lead is measured against the leads that were seen.
    usual_lead = 2 * fmean(abs(lead) for one in field for lead in one.leads) or 1.0
    worths = [one.worths(usual_lead) for one in field]
    par = [fmean(world) for world in zip(*worths, strict=True)]
    gaps = [worth - mean for row in worths for worth, mean in zip(row, par, strict=True)]
    noise = sqrt(fmean(gap * gap for gap in gaps))
    totals = {one: sum(row) + one.prior * noise for one, row in zip(field, worths, strict=True)}
    return sorted(field, key=lambda one: (-totals[one], -one.prior))
