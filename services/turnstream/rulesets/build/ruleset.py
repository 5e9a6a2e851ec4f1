"""The functions that the engine calls."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from msgspec import Struct
from msgspec.structs import replace

from turnstream.engine import CardSet, Effort, Refusal, Rng, Ruleset, Seat, Standing, Unfolding
from turnstream.rulesets.build import hidden, memory, sharp, strategy
from turnstream.rulesets.build.cards import MAX_SEATS, Card, check
from turnstream.rulesets.build.events import Event
from turnstream.rulesets.build.evolve import evolve
from turnstream.rulesets.build.hidden import View
from turnstream.rulesets.build.moves import ACCEPT, Move
from turnstream.rulesets.build.outlook import outlook, sharp_outlook
from turnstream.rulesets.build.play import broken_rule, choices, play
from turnstream.rulesets.build.scoring import standings, tie_break
from turnstream.rulesets.build.state import Options, Phase, Player, State
from turnstream.rulesets.build.turn import deal

ACCEPT_ATTACKS = "accept_attacks"


class BuildRules(Ruleset[Options, State, Move, Event, View]):
    id = "build"
    name = "BUILD!"
    version = 2
    min_seats = 2
    max_seats = MAX_SEATS
    cards = CardSet(Card, check, stand_in=True)
    standing_orders = (ACCEPT_ATTACKS,)
    efforts: ClassVar[Mapping[str, Effort]] = {
        "normal": Effort(playouts=8, depth=0),
        "strong": Effort(
            playouts=1000,
            depth=24,
            moves=12_000,
            own_policy=sharp.sharp_move,
            candidates=sharp.close_calls,
            evaluate=sharp_outlook,
        ),
    }

    def initial(self, seats: int, options: Options) -> State:
        cards = {card.name: card for card in options.cards}
        players = (Player(),) * seats
        return self._with_rules(State(options.foreign_capital, options.fire_sale, cards, players))

    def _with_rules(self, state: State) -> State:
        return replace(state, markers_face_down=True, guarded_last_round=True)

    def setup(self, seats: int, options: Options, rng: Rng) -> Sequence[Event]:
        story = Unfolding(self.initial(seats, options), evolve)
        deal(story, options.cards, rng)
        return story

    def to_move(self, state: State, seats: int) -> tuple[Seat, ...]:
        mover = state.mover
        return () if mover is None else (mover,)

    def legal(self, state: State, seat: Seat) -> Sequence[Move]:
        return choices(state, seat) if seat == state.mover else ()

    def decide(self, state: State, seat: Seat, move: Move, rng: Rng) -> Sequence[Event] | Refusal:
        if seat != state.mover:
            return Refusal("B3", "it is not your turn")
        if refusal := broken_rule(state, seat, move):
            return refusal
        story = Unfolding(state, evolve)
        play(story, seat, move, rng)
        return story

    def evolve(self, state: State, event: Event) -> State:
        return evolve(state, event)

    def result(self, state: State) -> Sequence[Standing] | None:
        return standings(state) if state.phase is Phase.OVER else None

    def tie_break(self, state: State, ahead: Seat, behind: Seat) -> str:
        return tie_break(state, ahead, behind)

    def view(self, state: State, seat: Seat | None) -> View:
        return hidden.view(state, open_seats=(seat,))

    def open_view(self, state: State) -> View:
        return hidden.view(state, open_seats=range(len(state.players)))

    def redact(self, event: Event, seat: Seat | None) -> Struct:
        return hidden.redact(event, seat)

    def sample(self, view: View, seat: Seat | None, options: Options, rng: Rng) -> State:
        return self._with_rules(hidden.sample(view, options, rng))

    def recall(self, view: View, seat: Seat, options: Options, seen: Sequence[Any]) -> View:
        return memory.recall(view, seat, options, seen)

    def redeal(self, state: State, rng: Rng) -> State:
        return replace(state, deck=tuple(rng.shuffled(state.deck)))

    def reveals(self, event: Event) -> bool:
        return isinstance(event, hidden.REVEALING)

    def ordered_move(self, state: State, seat: Seat, order: str) -> Move | None:
        # It accepts whatever the hand holds: an order that waited only when there was a defence
        # to play would tell the table so (B7).
        return ACCEPT if order == ACCEPT_ATTACKS and state.threat and seat == state.mover else None

    def evaluate(self, state: State) -> Sequence[float]:
        return outlook(state)

    def playout_move(self, state: State, seat: Seat, rng: Rng) -> Move:
        return strategy.first_thought(state, seat)

    def bot_move(self, state: State, seat: Seat, level: str, rng: Rng) -> Move | None:
        return strategy.beginners_move(state, seat, rng) if level == "easy" else None

    def candidates(self, state: State, seat: Seat) -> Sequence[Move]:
        return strategy.shortlist(state, seat)


class Version1(BuildRules):
    """Everyone is sent the markers (V3), and nothing evens out the last round (B9)."""

    version = 1

    def _with_rules(self, state: State) -> State:
        return state
