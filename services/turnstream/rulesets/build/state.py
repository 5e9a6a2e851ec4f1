"""The options, and everything on and around the table."""

from enum import StrEnum

from msgspec import UNSET, Struct, UnsetType

from turnstream.engine import Seat
from turnstream.rulesets.build.cards import Card, Name


class Options(Struct, frozen=True):
    foreign_capital: bool = True
    fire_sale: bool = True
    cards: tuple[Card, ...] = ()


class Phase(StrEnum):
    PLAYING = "playing"
    INVESTING = "investing"
    """As `PLAYING`, but the last move was to invest a card, so another may join it (F1)."""
    ANSWERING = "answering"
    DISCARDING = "discarding"
    OVER = "over"


class Land(Struct, frozen=True):
    card: Name
    buildings: tuple[Name, ...] = ()


class Player(Struct, frozen=True):
    hand: tuple[Name, ...] = ()
    """Sorted, like `invested`, so that its order tells nothing."""
    lands: tuple[Land, ...] = ()
    """Oldest first. Moves and events name a land by its place here, from 0."""
    invested: tuple[Name, ...] = ()
    markers: tuple[Name, ...] = ()
    turns_to_miss: int = 0


class Threat(Struct, frozen=True):
    """An attack or a catastrophe that awaits answers. Its card is already in the discards."""

    card: Name
    waiting: tuple[Seat, ...]
    land: int | None = None
    building: Name | None = None
    onto: int | None = None


class State(Struct, frozen=True):
    foreign_capital: bool
    fire_sale: bool
    cards: dict[Name, Card]
    players: tuple[Player, ...]
    deck: tuple[Name, ...] = ()
    """The top card is first."""
    discards: tuple[Name, ...] = ()
    """The top card is last."""
    turn: Seat = 0
    phase: Phase = Phase.PLAYING
    sold_this_turn: bool = False
    threat: Threat | None = None
    final_seat: Seat | None = None
    """Who has the game's final turn; None until the last round."""
    # Version 1 leaves these two unset, since its logs hold whole states without them.
    markers_face_down: bool | UnsetType = UNSET
    guarded_last_round: bool | UnsetType = UNSET

    @property
    def last_round(self) -> bool:
        return self.final_seat is not None

    @property
    def bars_thefts(self) -> bool:
        """B9: nothing is stolen in the last round."""
        return self.last_round and bool(self.guarded_last_round)

    @property
    def mover(self) -> Seat | None:
        if self.threat:
            return self.threat.waiting[0]
        return None if self.phase is Phase.OVER else self.turn

    def clockwise_from(self, first: Seat) -> list[Seat]:
        seats = len(self.players)
        return [(first + step) % seats for step in range(seats)]

    def is_safe(self, seat: Seat) -> bool:
        """B9: once a player's last turn is over, nothing can hit them."""
        if self.final_seat is None or not self.guarded_last_round:
            return False
        order = self.clockwise_from(self.final_seat + 1)
        return order.index(seat) < order.index(self.turn)

    def free_room(self, land: Land) -> int:
        return self.cards[land.card].room - len(land.buildings)

    def has_room(self, land: Land) -> bool:
        return len(land.buildings) < self.cards[land.card].room

    def points_on(self, land: Land) -> int:
        return sum([self.cards[name].points for name in land.buildings])
