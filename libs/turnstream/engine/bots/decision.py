"""What both searches share: the decision to be made, and what an ending is worth."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from turnstream.engine.bots.playout import PlayoutEnd
from turnstream.engine.rng import Rng
from turnstream.engine.ruleset import AnyRuleset, Seat
from turnstream.engine.ruleset import defines as defines


class Decision(NamedTuple):
    """All that a search knows. There is no real state here, only a seat's view of it."""

    rules: AnyRuleset
    seats: int
    options: Any
    view: Any
    seat: Seat
    rng: Rng

    def imagine(self) -> Any:
        """Samples a world: a complete state that agrees with what the seat can see."""
        return self.rules.sample(self.view, self.seat, self.options, self.rng)

    def candidates(self, world: Any, seat: Seat) -> Sequence[Any]:
        rules = self.rules
        if defines(rules, "candidates"):
            return rules.candidates(world, seat) or rules.legal(world, seat)
        # The order of `legal` means nothing, and must not decide ties or who gets a try.
        return self.rng.shuffled(rules.legal(world, seat))


def lead(ending: PlayoutEnd, seat: Seat) -> float:
    """The seat's points above its rivals'."""
    rivals = [score for other, score in enumerate(ending.scores) if other != seat] or [0]
    # The best rival is the one to beat, but one play-out says little about who that will be. So
    # compare with a score halfway between the best rival's and the rivals' mean.
    return ending.scores[seat] - (max(rivals) + sum(rivals) / len(rivals)) / 2


def worth(ending: PlayoutEnd, seat: Seat, usual_lead: float) -> float:
    """Rates an ending from 0 to 1: half by the seat's lead, and half by its share of the win.

    A play-out that stopped before the end of the game is rated by the lead alone.

    Games score on any scale, so the lead is measured against `usual_lead`, the mean size of the
    leads that the search has seen.
    """
    points = lead(ending, seat)
    ahead = 0.5 + 0.5 * points / (abs(points) + (2 * usual_lead or 1.0))
    return (ahead + ending.shares[seat]) / 2 if ending.shares else ahead
