"""Given events, when a move, then events: the test helper for rules."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from turnstream.contracts.views import Blank
from turnstream.engine.blanks import blanks_of, fits
from turnstream.engine.options import resolve_options
from turnstream.engine.rng import Rng
from turnstream.engine.ruleset import AnyRuleset, Refusal, Seat, advance


class Position:
    """A game at some point. `when` leaves it as it is, so one position serves many moves."""

    def __init__(self, rules: AnyRuleset, seats: int, state: Any, draws: int = 0) -> None:
        self.rules = rules
        self.seats = seats
        self.state = state
        self.draws = draws

    def after(self, *events: Struct) -> "Position":
        """This position with more past events."""
        state = advance(self.rules, self.state, events)
        return Position(self.rules, self.seats, state, self.draws)

    def legal(self, seat: Seat) -> list[Any]:
        return list(self.rules.legal(self.state, seat))

    def blanks(self, seat: Seat) -> list[Blank]:
        return blanks_of(self.rules, self.state, seat)

    def when(self, seat: Seat, move: Struct) -> "Outcome":
        """Asks the real `decide`, and checks that `legal` and `blanks` agree with it."""
        to_move = self.rules.to_move(self.state, self.seats)
        if seat not in to_move:
            raise AssertionError(f"seat {seat} is not to move; these are: {to_move}")
        rng = Rng(b"given", self.draws)
        answer = self.rules.decide(self.state, seat, move, rng)
        is_listed = move in self.legal(seat)
        is_open = not is_listed and any(fits(blank, move) for blank in self.blanks(seat))
        if isinstance(answer, Refusal) == is_listed and not is_open:
            raise AssertionError(f"legal and decide disagree on {move!r}: decide gave {answer!r}")
        return Outcome(self, answer, rng.draws)


class Outcome(Position):
    """What a move gave. It is also the next position, so calls chain."""

    def __init__(self, before: Position, answer: Sequence[Struct] | Refusal, draws: int) -> None:
        self.refusal = answer if isinstance(answer, Refusal) else None
        self.events = [] if isinstance(answer, Refusal) else list(answer)
        super().__init__(before.rules, before.seats, before.after(*self.events).state, draws)

    def when(self, seat: Seat, move: Struct) -> "Outcome":
        self._accepted()
        return super().when(seat, move)

    def then(self, *expected: Struct) -> "Outcome":
        """Asserts that the move gave exactly these events, in this order."""
        self._accepted()
        if self.events != list(expected):
            raise AssertionError(f"expected {list(expected)!r}\n     got {self.events!r}")
        return self

    def then_includes(self, *expected: Struct) -> "Outcome":
        """Asserts that the move gave these events in this order, perhaps among others."""
        self._accepted()
        remaining = iter(self.events)
        for event in expected:
            if event not in remaining:
                raise AssertionError(f"expected {event!r}, in order, among {self.events!r}")
        return self

    def then_refused(self, rule: str) -> Refusal:
        """Asserts that the move was refused under this rule."""
        if self.refusal is None or self.refusal.rule != rule:
            got = self.refusal or self.events
            raise AssertionError(f"expected a refusal under {rule}, got {got!r}")
        return self.refusal

    def _accepted(self) -> None:
        if self.refusal:
            raise AssertionError(f"the move was refused: {self.refusal!r}")


def given(rules: AnyRuleset, *events: Struct, seats: int, **options: Any) -> Position:
    """The position after these past events, counted from before the deal."""
    state = rules.initial(seats, resolve_options(rules, options))
    return Position(rules, seats, state).after(*events)


def dealt(rules: AnyRuleset, *, seats: int, seed: int = 0, **options: Any) -> Position:
    """The position after a real deal."""
    events = rules.setup(seats, resolve_options(rules, options), Rng(str(seed).encode()))
    return given(rules, *events, seats=seats, **options)
