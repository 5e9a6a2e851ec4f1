"""Cairns: a co-operative game that can also be played solo."""

from collections.abc import Sequence
from typing import Annotated, ClassVar, Literal

from msgspec import Struct
from msgspec.structs import replace

from turnstream.engine import (
    Effort,
    Hand,
    PerSeat,
    Pile,
    Refusal,
    Rng,
    Ruleset,
    Seat,
    Standing,
    Undrawn,
    rank_together,
)

Stones = tuple[int, ...]


class Options(Struct, frozen=True):
    stones: Literal[24, 36] = 24


class Stack(Struct, frozen=True, tag=True):
    stone: int
    cairn: Literal["west", "east"]


class GiveUp(Struct, frozen=True, tag=True):
    pass


class Mixed(Struct, frozen=True, tag=True):
    bag: Stones


class Drew(Struct, frozen=True, tag=True):
    seat: Seat
    stone: int | None  # The other seats are told None.


class Stacked(Struct, frozen=True, tag=True):
    seat: Seat
    stone: int
    cairn: Literal["west", "east"]


class GaveUp(Struct, frozen=True, tag=True):
    seat: Seat


Move = Stack | GiveUp
Event = Mixed | Drew | Stacked | GaveUp


class State(Struct, frozen=True):
    hands: tuple[Stones, ...]
    bag: Stones = ()
    west: Stones = ()
    east: Stones = ()
    lost: bool = False

    @property
    def stacked(self) -> int:
        return len(self.west) + len(self.east)

    @property
    def turn(self) -> Seat:
        return self.stacked % len(self.hands)


class View(Struct, frozen=True):
    west: Annotated[Stones, Pile(move="Stack.cairn")]
    east: Annotated[Stones, Pile(move="Stack.cairn")]
    bag: Annotated[int, Pile()]
    # A stone that the seat may not see is None.
    hands: Annotated[tuple[tuple[int | None, ...], ...], PerSeat(Hand(card="Stack.stone"))]
    lost: Annotated[bool, Undrawn()]


def holds(cairn: Stones, stone: int) -> bool:
    return not cairn or stone < cairn[-1] or stone % 10 == cairn[-1] % 10


def stacks(state: State) -> list[Stack]:
    hand = state.hands[state.turn]
    return [
        *(Stack(stone, "west") for stone in hand if holds(state.west, stone)),
        *(Stack(stone, "east") for stone in hand if holds(state.east, stone)),
    ]


def with_hand(state: State, seat: Seat, hand: Sequence[int]) -> State:
    hands = (*state.hands[:seat], tuple(sorted(hand)), *state.hands[seat + 1 :])
    return replace(state, hands=hands)


class Cairns(Ruleset[Options, State, Move, Event, View]):
    id = "cairns"
    name = "Cairns"
    min_seats = 1
    max_seats = 4
    cooperative = True
    hand_size = 4
    efforts: ClassVar = {"normal": Effort(playouts=48), "strong": Effort(playouts=1000)}

    def initial(self, seats: int, options: Options) -> State:
        return State(((),) * seats)

    def setup(self, seats: int, options: Options, rng: Rng) -> Sequence[Event]:
        bag = tuple(rng.shuffled(range(1, options.stones + 1)))
        return [Mixed(bag), *(Drew(n % seats, bag[n]) for n in range(self.hand_size * seats))]

    def legal(self, state: State, seat: Seat) -> Sequence[Move]:
        if seat != state.turn or self.result(state):
            return []
        # A player who is stuck says so, since whose turn it is must not depend on a hidden hand.
        return stacks(state) or [GiveUp()]

    def decide(self, state: State, seat: Seat, move: Move, rng: Rng) -> Sequence[Event] | Refusal:
        if move not in self.legal(state, seat):
            return Refusal("2", "a stone of yours must be smaller, or end in the same digit")
        if isinstance(move, GiveUp):
            return [GaveUp(seat)]
        return [Stacked(seat, move.stone, move.cairn), *(Drew(seat, one) for one in state.bag[:1])]

    def evolve(self, state: State, event: Event) -> State:
        match event:
            case Mixed(bag):
                return replace(state, bag=bag)
            case Drew(seat):
                state = with_hand(state, seat, [*state.hands[seat], state.bag[0]])
                return replace(state, bag=state.bag[1:])
            case Stacked(seat, stone, cairn):
                state = with_hand(state, seat, [one for one in state.hands[seat] if one != stone])
                return replace(state, **{cairn: (*getattr(state, cairn), stone)})
            case GaveUp():
                return replace(state, lost=True)

    def result(self, state: State) -> Sequence[Standing] | None:
        if any(state.hands) and not state.lost:
            return None
        return rank_together(len(state.hands), {"stones": state.stacked}, won=not state.lost)

    def playout_move(self, state: State, seat: Seat, rng: Rng) -> Move:
        """In the bots' imagined games, everyone uses up as little room as they can."""
        tops = {"west": (99, *state.west)[-1], "east": (99, *state.east)[-1]}
        return min(stacks(state), key=lambda move: tops[move.cairn] - move.stone, default=GiveUp())

    # What is hidden: the other hands, and the order of the bag.

    def view(self, state: State, seat: Seat | None) -> View:
        hands = (h if owner == seat else (None,) * len(h) for owner, h in enumerate(state.hands))
        return replace(self.open_view(state), hands=tuple(hands))

    def open_view(self, state: State) -> View:
        return View(state.west, state.east, len(state.bag), state.hands, state.lost)

    def redact(self, event: Event, seat: Seat | None) -> Struct | None:
        if isinstance(event, Mixed):
            return Mixed(())
        if isinstance(event, Drew) and event.seat != seat:
            return replace(event, stone=None)
        return event

    def reveals(self, event: Event) -> bool:
        return isinstance(event, Drew | Stacked)

    def sample(self, view: View, seat: Seat | None, options: Options, rng: Rng) -> State:
        """Deals the stones that the seat has not seen into the other hands and the bag."""
        seen = {*view.west, *view.east, *(stone for hand in view.hands for stone in hand)}
        unseen = rng.shuffled(n for n in range(1, options.stones + 1) if n not in seen)
        hands = tuple(tuple(sorted(one or unseen.pop() for one in hand)) for hand in view.hands)
        return State(hands, tuple(unseen), view.west, view.east, view.lost)

    def redeal(self, state: State, rng: Rng) -> State:
        """Everyone keeps their hand. Only the order of the bag is known to nobody."""
        return replace(state, bag=tuple(rng.shuffled(state.bag)))
