"""One step of a game under test: the deal, or a move."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from turnstream.engine.blanks import blanks_of, fits
from turnstream.engine.conformance.findings import Case
from turnstream.engine.options import resolve_options
from turnstream.engine.rng import Rng
from turnstream.engine.ruleset import AnyRuleset, Refusal, advance


@dataclass(frozen=True, slots=True)
class Subject:
    """The game under test, at one table."""

    rules: AnyRuleset
    seats: int
    options: Any
    seed: int

    @classmethod
    def of(cls, rules: AnyRuleset, case: Case) -> "Subject":
        return cls(rules, case.seats, resolve_options(rules, case.options), case.seed)

    @property
    def observers(self) -> list[int | None]:
        return [*range(self.seats), None]

    def rng(self, draws: int) -> Rng:
        return Rng(str(self.seed).encode(), draws)

    def allows(self, state: Any, seat: int, move: Any) -> bool:
        """Whether the move is listed, or else fills in a blank in a way that the rules accept."""
        rules = self.rules
        return move in rules.legal(state, seat) or (
            any(fits(blank, move) for blank in blanks_of(rules, state, seat))
            and not isinstance(self.step(state, seat, move, self.rng(0)), Refusal)
        )

    def step(self, state: Any, seat: int | None, move: Any, rng: Rng) -> "Step | Refusal":
        """Plays a move, or deals if `seat` is None."""
        rules, draws = self.rules, rng.draws
        try:
            if seat is None:
                events = rules.setup(self.seats, self.options, rng)
            elif isinstance(answer := rules.decide(state, seat, move, rng), Refusal):
                return answer
            else:
                events = answer
            after = advance(rules, state, events)
        except Exception as error:
            error.add_note(f"on {describe(seat, move)}")
            raise
        return Step(state, seat, move, list(events), after, range(draws, rng.draws))


@dataclass(frozen=True, slots=True)
class Step:
    before: Any
    seat: int | None
    move: Any
    events: list[Any]
    after: Any
    draws: range

    def __str__(self) -> str:
        return describe(self.seat, self.move)


def replay(rules: AnyRuleset, case: Case) -> Iterator[Step]:
    """The deal, then each of the case's moves."""
    game = Subject.of(rules, case)
    state, rng = rules.initial(game.seats, game.options), game.rng(0)
    for seat, move in ((None, None), *case.moves):
        step = game.step(state, seat, move, rng)
        if isinstance(step, Refusal):
            raise AssertionError(f"{describe(seat, move)} was refused: {step!r}")
        yield step
        state = step.after


def describe(seat: int | None, move: Any) -> str:
    return "the deal" if seat is None else f"{move!r} by seat {seat}"


def who(observer: int | None) -> str:
    return "a spectator" if observer is None else f"seat {observer}"
