"""The functions that the engine calls."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from msgspec import Struct
from msgspec.structs import replace

from turnstream.engine import CardSet, Effort, Refusal, Rng, Ruleset, Seat, Standing, Unfolding
from turnstream.rulesets.dragon import duties, estimate, month, scoring, strategy
from turnstream.rulesets.dragon.components import Card, check_cards
from turnstream.rulesets.dragon.events import Event, SuperEventBegan, SuperEventLaidFaceDown
from turnstream.rulesets.dragon.evolve import evolve
from turnstream.rulesets.dragon.moves import Move
from turnstream.rulesets.dragon.state import Options, State
from turnstream.rulesets.dragon.view import View, sample, view


class Dragon(Ruleset[Options, State, Move, Event, View]):
    id = "dragon"
    name = "In the Year of the Dragon"
    version = 2
    min_seats = 2
    max_seats = 5
    cards = CardSet(Card, check_cards)
    efforts: ClassVar[Mapping[str, Effort]] = {
        "easy": Effort(playouts=16, depth=9, overlooks=15),
        "normal": Effort(playouts=48, depth=12),
        "strong": Effort(playouts=800, depth=48, moves=15_000, policy=strategy.varied_move),
    }

    def initial(self, seats: int, options: Options) -> State:
        return self._with_rules(month.before_the_deal(seats, options))

    def _with_rules(self, state: State) -> State:
        return replace(state, charter_counts_floors=True)

    def setup(self, seats: int, options: Options, rng: Rng) -> Sequence[Event]:
        return month.deal(seats, options, rng)

    def to_move(self, state: State, seats: int) -> tuple[Seat, ...]:
        return (state.duties[0].seat,) if state.duties else ()

    def legal(self, state: State, seat: Seat) -> Sequence[Move]:
        if state.duties and state.duties[0].seat == seat:
            return duties.answers(state, state.duties[0])
        return ()

    def decide(self, state: State, seat: Seat, move: Move, rng: Rng) -> Sequence[Event] | Refusal:
        if not state.duties or state.duties[0].seat != seat:
            return Refusal("D5", "it is not your turn")
        played = duties.play(state, state.duties[0], move)
        if isinstance(played, Refusal):
            return played
        game = Unfolding(state, evolve)
        game.emit(*played)
        month.run_until_a_choice(game, rng)
        return game

    def evolve(self, state: State, event: Event) -> State:
        return evolve(state, event)

    def result(self, state: State) -> Sequence[Standing] | None:
        return scoring.standings(state) if state.phase == "over" else None

    def tie_break(self, state: State, ahead: Seat, behind: Seat) -> str:
        return "turn_order"

    def view(self, state: State, seat: Seat | None) -> View:
        return view(state, seat)

    def open_view(self, state: State) -> View:
        return replace(view(state, None), super_event=state.super_event or state.face_down)

    def redact(self, event: Event, seat: Seat | None) -> Struct:
        return SuperEventLaidFaceDown(None) if isinstance(event, SuperEventLaidFaceDown) else event

    def sample(self, view: View, seat: Seat | None, options: Options, rng: Rng) -> State:
        return self._with_rules(sample(view, options, rng))

    def reveals(self, event: Event) -> bool:
        return isinstance(event, SuperEventBegan) and event.revealed

    def evaluate(self, state: State) -> Sequence[float]:
        return estimate.final_scores(state)

    def playout_move(self, state: State, seat: Seat, rng: Rng) -> Move:
        return strategy.playout_move(state)

    def candidates(self, state: State, seat: Seat) -> Sequence[Move]:
        return strategy.candidates(state)


class Version1(Dragon):
    """The Charter gives monks their Buddhas alone (S1)."""

    version = 1

    def _with_rules(self, state: State) -> State:
        return state
