"""Briscola: a trick-taking game for two teams, with hidden hands and a hidden stock."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Struct
from msgspec.structs import replace

from turnstream.engine import (
    Hand,
    NoOptions,
    PerSeat,
    Pile,
    Refusal,
    Rng,
    Ruleset,
    Seat,
    Standing,
    Trick,
    Undrawn,
    Unfolding,
    rank_teams,
)

RANKS = "24567JQK3A"  # From the weakest to the strongest.
DECK = tuple(rank + suit for suit in "SHDC" for rank in RANKS)
POINTS = {"A": 11, "3": 10, "K": 4, "Q": 3, "J": 2}
TEAMS = ((0, 2), (1, 3))

Cards = tuple[str, ...]


class Play(Struct, frozen=True, tag=True):
    card: str


class Shuffled(Struct, frozen=True, tag=True):
    stock: Cards
    """Its last card is the one that is turned up. Players are told only that card."""
    leader: Seat


class Drew(Struct, frozen=True, tag=True):
    seat: Seat
    card: str | None
    """The other seats are told None."""


class Played(Struct, frozen=True, tag=True):
    seat: Seat
    card: str


class TrickWon(Struct, frozen=True, tag=True):
    seat: Seat
    points: int


Event = Shuffled | Drew | Played | TrickWon


class State(Struct, frozen=True):
    hands: tuple[Cards, ...] = ((),) * 4
    stock: Cards = ()
    trump: str = ""
    trump_holder: Seat | None = None
    leader: Seat = 0
    trick: Cards = ()
    seen: Cards = ()
    points: tuple[int, ...] = (0, 0)

    @property
    def turn(self) -> Seat:
        return (self.leader + len(self.trick)) % 4


class View(Struct, frozen=True):
    trick: Annotated[Cards, Trick(leader="leader")]
    trump: Annotated[str, Pile()]
    stock: Annotated[int, Pile()]
    hands: Annotated[tuple[tuple[str | None, ...], ...], PerSeat(Hand(card="Play.card"))]
    """A card that the seat may not see is None."""
    points: Annotated[tuple[int, ...], PerSeat()]
    """By seat, the points of its team."""
    leader: Annotated[Seat, Undrawn()]
    # A player could remember these two, so `sample` needs them.
    seen: Annotated[Cards, Undrawn()]
    trump_holder: Annotated[Seat | None, Undrawn()]


def trick_won(state: State) -> TrickWon:
    def strength(card: str) -> tuple[bool, bool, int]:
        return card[1] == state.trump[1], card[1] == state.trick[0][1], RANKS.index(card[0])

    place = state.trick.index(max(state.trick, key=strength))
    return TrickWon((state.leader + place) % 4, sum(POINTS.get(c[0], 0) for c in state.trick))


def with_hand(state: State, seat: Seat, hand: Sequence[str]) -> State:
    hands = (*state.hands[:seat], tuple(sorted(hand, key=DECK.index)), *state.hands[seat + 1 :])
    return replace(state, hands=hands)


class Briscola(Ruleset[NoOptions, State, Play, Event, View]):
    id = "briscola"
    name = "Briscola"
    min_seats = 4
    max_seats = 4

    def teams(self, seats: int, options: NoOptions) -> Sequence[Sequence[Seat]]:
        return TEAMS

    def initial(self, seats: int, options: NoOptions) -> State:
        return State()

    def setup(self, seats: int, options: NoOptions, rng: Rng) -> Sequence[Event]:
        stock = tuple(rng.shuffled(DECK))
        return [Shuffled(stock, rng.below(4)), *(Drew(n % 4, stock[n]) for n in range(12))]

    def legal(self, state: State, seat: Seat) -> Sequence[Play]:
        return [Play(card) for card in state.hands[seat]] if seat == state.turn else []

    def decide(self, state: State, seat: Seat, move: Play, rng: Rng) -> Sequence[Event] | Refusal:
        if move.card not in state.hands[seat]:
            return Refusal("2", "you can play only a card from your hand")
        events: Unfolding[State, Event] = Unfolding(state, self.evolve)
        events.emit(Played(seat, move.card))
        if len(events.state.trick) == 4:
            events.emit(won := trick_won(events.state))
            events.emit(*(Drew((won.seat + n) % 4, card) for n, card in enumerate(state.stock[:4])))
        return events

    def evolve(self, state: State, event: Event) -> State:
        match event:
            case Shuffled(stock, leader):
                return replace(state, stock=stock, trump=stock[-1], leader=leader)
            case Drew(seat):
                state = with_hand(state, seat, [*state.hands[seat], state.stock[0]])
                holder = seat if len(state.stock) == 1 else None
                return replace(state, stock=state.stock[1:], trump_holder=holder)
            case Played(seat, card):
                state = with_hand(state, seat, [one for one in state.hands[seat] if one != card])
                return replace(state, trick=(*state.trick, card), seen=(*state.seen, card))
            case TrickWon(seat, won):
                points = [old + won * (seat in TEAMS[n]) for n, old in enumerate(state.points)]
                return replace(state, trick=(), leader=seat, points=tuple(points))

    def result(self, state: State) -> Sequence[Standing] | None:
        if len(state.seen) < len(DECK):
            return None
        return rank_teams(TEAMS, [{"cards": points} for points in state.points])

    # What is hidden: the other hands, and the order of the stock.

    def view(self, state: State, seat: Seat | None) -> View:
        hands = (h if owner == seat else (None,) * len(h) for owner, h in enumerate(state.hands))
        return replace(self.open_view(state), hands=tuple(hands))

    def open_view(self, state: State) -> View:
        return View(
            trick=state.trick,
            trump=state.trump,
            stock=len(state.stock),
            hands=state.hands,
            points=state.points * 2,
            leader=state.leader,
            seen=state.seen,
            trump_holder=state.trump_holder,
        )

    def redact(self, event: Event, seat: Seat | None) -> Event:
        if isinstance(event, Shuffled):
            return replace(event, stock=event.stock[-1:])
        if isinstance(event, Drew) and event.seat != seat:
            return replace(event, card=None)
        return event

    def reveals(self, event: Event) -> bool:
        return isinstance(event, Drew | Played)

    def sample(self, view: View, seat: Seat | None, options: NoOptions, rng: Rng) -> State:
        """Deals the cards that the seat has not seen into the places that it cannot see."""
        hands = [[card for card in hand if card] for hand in view.hands]
        if view.trump_holder not in (None, seat) and view.trump not in view.seen:
            hands[view.trump_holder].append(view.trump)
        placed = {view.trump, *view.seen, *(card for hand in hands for card in hand)}
        unseen = rng.shuffled(card for card in DECK if card not in placed)
        for hand, shown in zip(hands, view.hands, strict=True):
            hand.extend(unseen.pop() for _ in range(len(shown) - len(hand)))
        return State(
            hands=tuple(tuple(sorted(hand, key=DECK.index)) for hand in hands),
            stock=(*unseen, view.trump) if view.stock else (),
            trump=view.trump,
            trump_holder=view.trump_holder,
            leader=view.leader,
            trick=view.trick,
            seen=view.seen,
            points=view.points[:2],
        )

    def redeal(self, state: State, rng: Rng) -> State:
        """Everyone keeps their hand. Only the face-down part of the stock is known to nobody."""
        return replace(state, stock=(*rng.shuffled(state.stock[:-1]), *state.stock[-1:]))
