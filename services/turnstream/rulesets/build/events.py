"""What happens in a game. `land` is a place among a player's lands, `land_card` its name."""

from typing import TypeAlias

from msgspec import UNSET, Struct, UnsetType

from turnstream.engine import Seat, Unfolding
from turnstream.rulesets.build.cards import Effect, Name
from turnstream.rulesets.build.state import State


class Fact(Struct, frozen=True, tag=True):
    """The base of every event."""


class DeckShuffled(Fact, frozen=True):
    """The whole set at the deal; the discards at the last round."""

    cards: tuple[Name, ...]


class CardsDrawn(Fact, frozen=True):
    seat: Seat
    cards: tuple[Name, ...]


class TurnBegan(Fact, frozen=True):
    seat: Seat


class TurnMissed(Fact, frozen=True):
    seat: Seat


class LandLaid(Fact, frozen=True):
    seat: Seat
    card: Name


class BuildingBuilt(Fact, frozen=True):
    seat: Seat
    card: Name
    land: int
    land_card: Name


class AttackPlayed(Fact, frozen=True, omit_defaults=True):
    seat: Seat
    card: Name
    effect: Effect
    target: Seat
    land: int | None = None
    land_card: Name | None = None
    building: Name | None = None
    onto: int | None = None


class CatastrophePlayed(Fact, frozen=True):
    seat: Seat
    card: Name
    hit: tuple[Seat, ...]


class DefencePlayed(Fact, frozen=True):
    """For its cards alone, on its owner's turn."""

    seat: Seat
    card: Name


class HitBlocked(Fact, frozen=True):
    seat: Seat
    card: Name
    threat: Name


class HitTaken(Fact, frozen=True):
    seat: Seat
    threat: Name


class BuildingsDestroyed(Fact, frozen=True):
    seat: Seat
    land: int
    land_card: Name
    buildings: tuple[Name, ...]


class LandDestroyed(Fact, frozen=True):
    seat: Seat
    land: int
    land_card: Name
    buildings: tuple[Name, ...]


class BuildingStolen(Fact, frozen=True):
    seat: Seat
    victim: Seat
    land: int
    building: Name
    onto: int


class CardStolen(Fact, frozen=True):
    seat: Seat
    victim: Seat
    card: Name


class PlayerDelayed(Fact, frozen=True):
    seat: Seat


class CardInvested(Fact, frozen=True):
    seat: Seat
    card: Name


class InvestmentClosed(Fact, frozen=True):
    seat: Seat


class InvestmentReturned(Fact, frozen=True):
    seat: Seat
    cards: tuple[Name, ...]


class LandSold(Fact, frozen=True):
    seat: Seat
    land: int
    land_card: Name
    points: int
    markers: tuple[Name, ...]
    discarded: tuple[Name, ...]
    worth: int | UnsetType = UNSET
    """The points that stood on the land. It is set only where the markers lie face down."""


class DiscardingBegan(Fact, frozen=True):
    seat: Seat


class CardDiscarded(Fact, frozen=True):
    seat: Seat
    card: Name


class LastRoundBegan(Fact, frozen=True):
    final_seat: Seat


class LastRoundEnded(Fact, frozen=True):
    pass


Event: TypeAlias = (
    DeckShuffled
    | CardsDrawn
    | TurnBegan
    | TurnMissed
    | LandLaid
    | BuildingBuilt
    | AttackPlayed
    | CatastrophePlayed
    | DefencePlayed
    | HitBlocked
    | HitTaken
    | BuildingsDestroyed
    | LandDestroyed
    | BuildingStolen
    | CardStolen
    | PlayerDelayed
    | CardInvested
    | InvestmentClosed
    | InvestmentReturned
    | LandSold
    | DiscardingBegan
    | CardDiscarded
    | LastRoundBegan
    | LastRoundEnded
)

Story: TypeAlias = Unfolding[State, Event]
"""The events of one move so far, with the state that they lead to."""
