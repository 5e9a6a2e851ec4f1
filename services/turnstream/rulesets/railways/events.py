"""What has happened. Whatever part of a price an event gives to nobody went to the bank."""

from typing import TypeAlias

from msgspec import Struct

from turnstream.engine import Seat
from turnstream.rulesets.railways.cards import City, Share
from turnstream.rulesets.railways.state import Ending


class SharesPutAway(Struct, frozen=True, tag=True):
    companies: tuple[str, ...]


class SharesLaidOut(Struct, frozen=True, tag=True):
    columns: tuple[tuple[Share, ...], ...]


class CitiesLaidOut(Struct, frozen=True, tag=True):
    columns: tuple[tuple[City, ...], ...]


class RoundBegan(Struct, frozen=True, tag=True):
    round: int
    first: Seat


class TurnBegan(Struct, frozen=True, tag=True):
    seat: Seat


class CompanyFounded(Struct, frozen=True, tag=True):
    seat: Seat
    company: str
    column: int
    price: int


class StartCityChosen(Struct, frozen=True, tag=True):
    company: str
    city: str


class DirectorBought(Struct, frozen=True, tag=True):
    seat: Seat
    company: str
    column: int
    price: int
    to_treasury: int
    secret: bool = False
    """Whether cash is hidden, and with it this price, which may be all of it (R11)."""


class DirectorBoughtUnseen(Struct, frozen=True, tag=True):
    """What the others are told of a secret `DirectorBought`. Never in the log."""

    seat: Seat
    company: str
    column: int


class PriceProposed(Struct, frozen=True, tag=True):
    seat: Seat
    company: str
    column: int
    price: int
    director: Seat


class OfferAllowed(Struct, frozen=True, tag=True):
    director: Seat


class OfferUnmatched(Struct, frozen=True, tag=True):
    """The director's open cash fell short of the price, so they were not asked."""

    director: Seat


class ShareBought(Struct, frozen=True, tag=True):
    seat: Seat
    company: str
    column: int
    price: int
    to_treasury: int


class SharePreempted(Struct, frozen=True, tag=True):
    director: Seat
    company: str
    column: int
    price: int
    proposer: Seat
    to_proposer: int
    to_treasury: int


class DirectorChanged(Struct, frozen=True, tag=True):
    seat: Seat
    company: str


class AidTaken(Struct, frozen=True, tag=True):
    seat: Seat
    amount: int


class Passed(Struct, frozen=True, tag=True):
    seat: Seat


class CityPhaseBegan(Struct, frozen=True, tag=True):
    pass


class CityBought(Struct, frozen=True, tag=True):
    seat: Seat
    company: str
    column: int
    city: str
    cost: int


class IncomePhaseBegan(Struct, frozen=True, tag=True):
    pass


class IncomePaid(Struct, frozen=True, tag=True):
    company: str
    income: int
    per_share: int
    paid: tuple[int, ...]
    """By seat, with the director's part of what was left over."""
    to_treasury: int


class LastRoundCalled(Struct, frozen=True, tag=True):
    cause: Ending


class CoastToCoastPaid(Struct, frozen=True, tag=True):
    company: str
    symbols: int
    paid: tuple[int, ...]


class GameEnded(Struct, frozen=True, tag=True):
    pass


Event: TypeAlias = (
    SharesPutAway
    | SharesLaidOut
    | CitiesLaidOut
    | RoundBegan
    | TurnBegan
    | CompanyFounded
    | StartCityChosen
    | DirectorBought
    | PriceProposed
    | OfferAllowed
    | OfferUnmatched
    | ShareBought
    | SharePreempted
    | DirectorChanged
    | AidTaken
    | Passed
    | CityPhaseBegan
    | CityBought
    | IncomePhaseBegan
    | IncomePaid
    | LastRoundCalled
    | CoastToCoastPaid
    | GameEnded
)
