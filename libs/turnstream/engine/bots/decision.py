"""What both searches share: the decision to be made."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from turnstream.engine.bots.aim import Aim
from turnstream.engine.bots.notebook import Notebook
from turnstream.engine.rng import Rng
from turnstream.engine.ruleset import AnyRuleset, Seat, some_moves
from turnstream.engine.ruleset import defines as defines


class Decision(NamedTuple):
    """All that a search knows. There is no real state here, only a seat's view of it."""

    rules: AnyRuleset
    seats: int
    options: Any
    view: Any
    seat: Seat
    rng: Rng
    aim: Aim = Aim()
    recalled: Any = None
    """The view as the game's `recall` has filled it in."""
    notebook: Notebook | None = None

    def imagine(self) -> Any:
        """Samples a world: a complete state that agrees with all that the seat has seen."""
        known = self.view if self.recalled is None else self.recalled
        return self.rules.sample(known, self.seat, self.options, self.rng)

    def candidates(self, world: Any, seat: Seat) -> Sequence[Any]:
        if defines(self.rules, "candidates"):
            return worth_trying(self.rules, world, seat, self.rng)
        # The order of `legal` means nothing, and must not decide ties or who gets a try.
        return self.rng.shuffled(some_moves(self.rules, world, seat, self.rng))


def worth_trying(rules: AnyRuleset, state: Any, seat: Seat, rng: Rng) -> Sequence[Any]:
    """The game's candidates, and then what it proposes for the seat's blanks."""
    moves = rules.candidates(state, seat) or rules.legal(state, seat)
    return [*moves, *rules.propose(state, seat, rng)] if rules.blanks(state, seat) else moves


# These rate an ending of a game in which everyone plays for themselves, for the highest score.
lead, worth = Aim().lead, Aim().worth
