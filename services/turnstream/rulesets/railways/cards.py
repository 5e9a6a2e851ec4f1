"""The card set: shares, start cities and cities (R1-R3)."""

from collections import Counter
from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import Annotated

from msgspec import Meta, Struct

from turnstream.rulesets.railways.money import HUNDRED

COMPANIES = 5
SHARES = 30
CITIES = 36
MOST_START_CITIES = 12

Dollars = Annotated[int, Meta(ge=0, le=5000, multiple_of=HUNDRED)]


class Kind(StrEnum):
    SHARE = "share"
    START = "start"
    CITY = "city"


class Card(Struct, frozen=True):
    """One row of the card file. A share's name is its company's."""

    kind: Kind
    name: Annotated[str, Meta(min_length=1, max_length=40)]
    cost: Dollars = 0
    income: Dollars = 0
    symbols: Annotated[int, Meta(ge=0, le=5)] = 0
    minimum: Dollars = 0


class Share(Struct, frozen=True, omit_defaults=True):
    company: str
    minimum: int = HUNDRED
    """R6: the least that founds the company with this share."""


class City(Struct, frozen=True):
    name: str
    cost: int
    income: int
    symbols: int = 0


def shares_in(cards: Sequence[Card]) -> list[Share]:
    return [
        Share(card.name, max(card.minimum, HUNDRED)) for card in cards if card.kind is Kind.SHARE
    ]


def companies_in(cards: Sequence[Card]) -> list[str]:
    return list(dict.fromkeys(share.company for share in shares_in(cards)))


def cities_in(cards: Sequence[Card], kind: Kind) -> list[City]:
    return [
        City(card.name, card.cost, card.income, card.symbols) for card in cards if card.kind is kind
    ]


def check(cards: Sequence[Card]) -> Iterator[str]:
    """Each reason why a game could not be played with these cards."""
    count = Counter(card.kind for card in cards)
    if count[Kind.SHARE] != SHARES:
        yield f"there must be {SHARES} shares, one row each, not {count[Kind.SHARE]}"
    if len(companies := companies_in(cards)) != COMPANIES:
        yield (
            f"the shares must name {COMPANIES} companies, not {len(companies)}: "
            + (", ".join(companies[: 2 * COMPANIES]) or "none")
        )
    if not COMPANIES <= count[Kind.START] <= MOST_START_CITIES:
        yield (
            f"there must be {COMPANIES} to {MOST_START_CITIES} start cities, so that every "
            f"company gets one, not {count[Kind.START]}"
        )
    if count[Kind.CITY] != CITIES:
        yield f"there must be {CITIES} cities, one row each, not {count[Kind.CITY]}"
    yield from _misplaced_values(cards)
    yield from _namesakes(cards)


_LEFT_BLANK = {
    Kind.SHARE: ("cost", "income", "symbols"),
    Kind.START: ("cost", "minimum"),
    Kind.CITY: ("minimum",),
}


def _misplaced_values(cards: Sequence[Card]) -> Iterator[str]:
    for card in dict.fromkeys(cards):
        for column in _LEFT_BLANK[card.kind]:
            if getattr(card, column):
                yield f"{card.name}: a {card.kind} card has no {column}; leave it blank or 0"


def _namesakes(cards: Sequence[Card]) -> Iterator[str]:
    # Views and moves know a city by its name alone.
    versions = Counter((card.kind, card.name) for card in dict.fromkeys(cards))
    for (kind, name), count in versions.items():
        if count > 1 and kind is not Kind.SHARE:
            yield f"{name}: {count} {kind} cards have this name but different values; rename one"
