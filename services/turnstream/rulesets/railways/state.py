"""The options, and all that there is to know about a game."""

from enum import StrEnum
from typing import Annotated

from msgspec import UNSET, Meta, Struct, UnsetType

from turnstream.engine import Seat
from turnstream.rulesets.railways.cards import Card, City, Share


class Preemption(StrEnum):
    SHEET = "sheet"
    PUBLISHED = "published"


class Halves(StrEnum):
    EXACT = "exact"
    HUNDREDS = "hundreds"


class Options(Struct, frozen=True):
    preemption: Annotated[
        Preemption,
        Meta(description="Half of a pre-emption goes to the bank (sheet) or the treasury."),
    ] = Preemption.SHEET
    open_cash: Annotated[bool, Meta(description="Whether players see each other's cash.")] = True
    cards: tuple[Card, ...] = ()
    halves: Annotated[
        Halves, Meta(description="Half of a sum is exact, or is rounded to whole hundreds.")
    ] = Halves.EXACT


class Phase(StrEnum):
    SHARES = "shares"
    CITIES = "cities"
    INCOME = "income"
    OVER = "over"


class Ending(StrEnum):
    """R19: why a round is the last."""

    FEW_SHARES = "few_shares"
    FEW_CITIES = "few_cities"
    NO_CITIES = "no_cities"


class Company(Struct, frozen=True):
    name: str
    holdings: tuple[int, ...]
    """Shares held, by seat."""
    director: Seat | None = None
    treasury: int = 0
    cities: tuple[City, ...] = ()
    """The start city, then those bought."""
    income: int = 0
    symbols: int = 0
    buyers: tuple[Seat, ...] = ()
    """R15: who has bought it a city in this phase."""


class Offer(Struct, frozen=True):
    """R8: a price that the seat on turn has proposed, and the director must answer."""

    column: int
    company: str
    price: int
    director: Seat


class State(Struct, frozen=True):
    preemption: Preemption
    open_cash: bool
    cash: tuple[int, ...]
    dividends: tuple[int, ...]
    """Income received so far, by seat. It is part of `cash`, and kept for the standings."""
    companies: tuple[Company, ...]
    start_cities: tuple[City, ...]
    share_columns: tuple[tuple[Share, ...], ...] = ()
    """Each from top to bottom: the last card is the available one."""
    city_columns: tuple[tuple[City, ...], ...] = ()
    put_away: tuple[str, ...] = ()
    round: int = 0
    first: Seat = 0
    phase: Phase = Phase.SHARES
    turn: Seat | None = None
    """None until the phase's first turn."""
    offer: Offer | None = None
    founding: str | None = None
    """The company whose start city is being chosen."""
    preempted: bool = False
    passed: tuple[Seat, ...] = ()
    last_round: Ending | None = None
    # Version 1 leaves these two unset, since its logs hold whole states without them.
    halves: Halves | UnsetType = UNSET
    caps_offers: bool | UnsetType = UNSET
    """Whether R9b applies."""

    @property
    def exact_halves(self) -> bool:
        return self.halves is Halves.EXACT

    @property
    def seats(self) -> int:
        return len(self.cash)

    @property
    def shares_left(self) -> int:
        return sum(map(len, self.share_columns))

    @property
    def cities_left(self) -> int:
        return sum(map(len, self.city_columns))

    @property
    def to_move(self) -> Seat | None:
        """R8: the director answers an offer out of turn."""
        return self.offer.director if self.offer else self.turn

    def company(self, name: str) -> Company:
        for company in self.companies:
            if company.name == name:
                return company
        raise KeyError(name)
