"""The functions that the engine calls."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, ClassVar

from msgspec import Struct
from msgspec.structs import replace

from turnstream.engine import CardSet, Effort, Refusal, Rng, Ruleset, Seat, Standing
from turnstream.rulesets.railways import outlook, rounds, strategy
from turnstream.rulesets.railways.cards import Card, check
from turnstream.rulesets.railways.deal import before_the_deal, deal
from turnstream.rulesets.railways.ending import standings
from turnstream.rulesets.railways.events import (
    CityPhaseBegan,
    Event,
    IncomePhaseBegan,
)
from turnstream.rulesets.railways.evolve import evolve
from turnstream.rulesets.railways.habits import SHARP
from turnstream.rulesets.railways.memory import with_cash_counted
from turnstream.rulesets.railways.moves import Move, Pass
from turnstream.rulesets.railways.state import Halves, Options, Phase, Preemption, State
from turnstream.rulesets.railways.view import (
    View,
    face_up,
    hints_at_cash,
    imagine,
    seen_by,
    told_to,
)

PASS_PHASE = "pass_phase"


class Railways(Ruleset[Options, State, Move, Event, View]):
    id = "railways"
    name = "North American Railways"
    version = 2
    min_seats = 3
    max_seats = 5
    cards = CardSet(Card, check, stand_in=True)
    standing_orders = (PASS_PHASE,)
    efforts: ClassVar[Mapping[str, Effort]] = {
        "easy": Effort(playouts=6, depth=6, overlooks=35),
        "normal": Effort(playouts=64, depth=12),
        "strong": Effort(
            playouts=2000,
            moves=24_000,
            policy=strategy.rivals_move,
            own_policy=partial(strategy.quick_move, habits=SHARP),
            candidates=partial(strategy.worth_searching, habits=SHARP),
        ),
    }

    def initial(self, seats: int, options: Options) -> State:
        return self._with_rules(before_the_deal(seats, options), options)

    def _with_rules(self, state: State, options: Options) -> State:
        # With hidden cash, the limit of R9b would show what the director has.
        caps_offers = options.preemption is Preemption.PUBLISHED and options.open_cash
        return replace(state, halves=options.halves, caps_offers=caps_offers)

    def setup(self, seats: int, options: Options, rng: Rng) -> Sequence[Event]:
        return rounds.until_a_choice(self.initial(seats, options), deal(seats, options.cards, rng))

    def to_move(self, state: State, seats: int) -> tuple[Seat, ...]:
        seat = state.to_move
        return () if seat is None else (seat,)

    def legal(self, state: State, seat: Seat) -> Sequence[Move]:
        return rounds.choices(state, seat) if seat == state.to_move else ()

    def decide(self, state: State, seat: Seat, move: Move, rng: Rng) -> Sequence[Event] | Refusal:
        made = rounds.make(state, seat, move)
        return made if isinstance(made, Refusal) else rounds.until_a_choice(state, made)

    def evolve(self, state: State, event: Event) -> State:
        return evolve(state, event)

    def result(self, state: State) -> Sequence[Standing] | None:
        return standings(state) if state.phase is Phase.OVER else None

    def tie_break(self, state: State, ahead: Seat, behind: Seat) -> str:
        return "first_player"

    def view(self, state: State, seat: Seat | None) -> View:
        return seen_by(state, seat)

    def open_view(self, state: State) -> View:
        return face_up(state)

    def redact(self, event: Event, seat: Seat | None) -> Struct | None:
        return told_to(event, seat)

    def sample(self, view: View, seat: Seat | None, options: Options, rng: Rng) -> State:
        return self._with_rules(imagine(view, options, rng), options)

    def recall(self, view: View, seat: Seat, options: Options, seen: Sequence[Any]) -> View:
        return with_cash_counted(view, options, seen)

    def redeal(self, state: State, rng: Rng) -> State:
        # Hidden cash follows from the open payments, and the shares put away from the rest.
        return state

    def reveals(self, event: Event) -> bool:
        return hints_at_cash(event)

    def ordered_move(self, state: State, seat: Seat, order: str) -> Move | None:
        return Pass() if order == PASS_PHASE and Pass() in self.legal(state, seat) else None

    def order_lapses(self, order: str, event: Event) -> bool:
        # These end the two phases in which players move.
        return isinstance(event, CityPhaseBegan | IncomePhaseBegan)

    def evaluate(self, state: State) -> Sequence[float]:
        return outlook.final_cash(state)

    def playout_move(self, state: State, seat: Seat, rng: Rng) -> Move:
        return strategy.quick_move(state, seat, rng)

    def candidates(self, state: State, seat: Seat) -> Sequence[Move]:
        return strategy.worth_searching(state, seat)


class Version1(Railways):
    """Halves are in whole hundreds (R5, R20), and there is no R9b."""

    version = 1
    pinned: ClassVar[Mapping[str, Any]] = {"halves": Halves.HUNDREDS}

    def _with_rules(self, state: State, options: Options) -> State:
        return state
