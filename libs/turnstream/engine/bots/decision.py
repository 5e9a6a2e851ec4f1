"""What both searches share: the decision to be made, and what an ending is worth."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from turnstream.engine.bots.playout import PlayoutEnd
from turnstream.engine.rng import Rng
from turnstream.engine.ruleset import AnyRuleset, Ruleset, Seat


class Decision(NamedTuple):
    """All that a search knows. There is no real state here, only a seat's view of it."""

    rules: AnyRuleset
    seats: int
    options: Any
    view: Any
    seat: Seat
    rng: Rng

    def imagine(self) -> Any:
        """A world that fits the view."""
        return self.rules.sample(self.view, self.seat, self.options, self.rng)

    def candidates(self, world: Any, seat: Seat) -> Sequence[Any]:
        rules = self.rules
        if defines(rules, "candidates"):
            return rules.candidates(world, seat) or rules.legal(world, seat)
        # The order of `legal` means nothing, and must not decide ties or who gets a try.
        return self.rng.shuffled(rules.legal(world, seat))


def defines(rules: AnyRuleset, hook: str) -> bool:
    """Whether the game has its own version of an optional method."""
    return getattr(type(rules), hook) is not getattr(Ruleset, hook)


def lead(ending: PlayoutEnd, seat: Seat) -> float:
    """The seat's points above its rivals'."""
    rivals = [score for other, score in enumerate(ending.scores) if other != seat] or [0]
    # The leader is the one to beat, but a play-out is unsure of who that will be.
    return ending.scores[seat] - (max(rivals) + sum(rivals) / len(rivals)) / 2


def worth(ending: PlayoutEnd, seat: Seat, usual_lead: float) -> float:
    """From 0 to 1: half for the lead, and half for the win itself if the game got that far.

    Games score on any scale, so a lead is measured against the mean size of those seen.
    """
    points = lead(ending, seat)
    ahead = 0.5 + 0.5 * points / (abs(points) + (2 * usual_lead or 1.0))
    return (ahead + ending.shares[seat]) / 2 if ending.shares else ahead
