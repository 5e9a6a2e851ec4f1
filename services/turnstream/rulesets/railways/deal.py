"""Set-up (R1-R5)."""

from collections.abc import Sequence
from typing import TypeVar

from turnstream.engine import Rng
from turnstream.rulesets.railways.cards import Card, Kind, cities_in, companies_in, shares_in
from turnstream.rulesets.railways.events import (
    CitiesLaidOut,
    Event,
    RoundBegan,
    SharesLaidOut,
    SharesPutAway,
)
from turnstream.rulesets.railways.money import STARTING_CASH
from turnstream.rulesets.railways.state import Company, Options, State

COLUMNS = 4
PUT_AWAY = 2

T = TypeVar("T")


def before_the_deal(seats: int, options: Options) -> State:
    """R3, R4: companies with no director, their start cities, and the players' cash."""
    return State(
        preemption=options.preemption,
        open_cash=options.open_cash,
        cash=(STARTING_CASH[seats],) * seats,
        dividends=(0,) * seats,
        companies=tuple(Company(name, (0,) * seats) for name in companies_in(options.cards)),
        start_cities=tuple(cities_in(options.cards, Kind.START)),
    )


def deal(seats: int, cards: Sequence[Card], rng: Rng) -> list[Event]:
    """R1, R2, R5: the shares, the cities and the first player."""
    shares = rng.shuffled(shares_in(cards))
    return [
        SharesPutAway(tuple(share.company for share in shares[:PUT_AWAY])),
        SharesLaidOut(_in_columns(shares[PUT_AWAY:])),
        CitiesLaidOut(_in_columns(rng.shuffled(cities_in(cards, Kind.CITY)))),
        RoundBegan(1, first=rng.below(seats)),
    ]


def _in_columns(pile: Sequence[T]) -> tuple[tuple[T, ...], ...]:
    return tuple(tuple(pile[column::COLUMNS]) for column in range(COLUMNS))
