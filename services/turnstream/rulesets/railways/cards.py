"""The card set: shares, start cities and cities (R1-R3)."""

from collections import Counter
from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import Annotated

from msgspec import Meta, Struct

from turnstream.engine.cards import CardFault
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
    yield from _misplaced_values(cards)
    yield from _namesakes(cards)
    yield from _wrong_companies(cards)
    yield from _wrong_counts(cards)


_LEFT_BLANK = {
    Kind.SHARE: ("cost", "income", "symbols"),
    Kind.START: ("cost", "minimum"),
    Kind.CITY: ("minimum",),
}


def _misplaced_values(cards: Sequence[Card]) -> Iterator[str]:
    for at, card in enumerate(cards):
        for column in _LEFT_BLANK[card.kind]:
            if getattr(card, column):
                sentence = f"{card.name}: a {card.kind} card has no {column}; leave it blank or 0"
                yield CardFault(sentence, "unused", card=at, column=column, kind=card.kind)


def _namesakes(cards: Sequence[Card]) -> Iterator[str]:
    # Views and moves know a city by its name alone.
    versions = Counter((card.kind, card.name) for card in set(cards))
    firsts: dict[tuple[Kind, str], int] = {}
    for at, card in enumerate(cards):
        first = firsts.setdefault((card.kind, card.name), at)
        if card.kind is not Kind.SHARE and card != cards[first]:
            sentence = (
                f"{card.name}: {versions[card.kind, card.name]} {card.kind} cards have this name"
                " but different values; rename one"
            )
            yield CardFault(
                sentence, "namesake", card=at, column="name", other=first, name=card.name
            )


def _wrong_companies(cards: Sequence[Card]) -> Iterator[str]:
    companies = companies_in(cards)
    count, names = len(companies), ", ".join(companies[: 2 * COMPANIES]) or "none"
    sentence = f"the shares must name {COMPANIES} companies, not {count}: {names}"
    if count < COMPANIES:
        yield CardFault(sentence, "few_companies", needed=COMPANIES, count=count)
    # Of too many companies, those with the fewest shares are the likeliest to be slips.
    usual = dict(Counter(share.company for share in shares_in(cards)).most_common(COMPANIES))
    for at, card in enumerate(cards):
        if card.kind is Kind.SHARE and card.name not in usual:
            yield CardFault(
                f"{sentence}; is {card.name!r} mistyped?",
                "odd_company",
                card=at,
                column="name",
                name=card.name,
                companies=", ".join(usual),
            )


def _wrong_counts(cards: Sequence[Card]) -> Iterator[str]:
    count = Counter(card.kind for card in cards)
    shares, starts, cities = count[Kind.SHARE], count[Kind.START], count[Kind.CITY]
    if shares != SHARES:
        sentence = f"there must be {SHARES} shares, one row each, not {shares}"
        yield CardFault(sentence, "share_count", needed=SHARES, count=shares)
    if not COMPANIES <= starts <= MOST_START_CITIES:
        sentence = (
            f"there must be {COMPANIES} to {MOST_START_CITIES} start cities, so that every "
            f"company gets one, not {starts}"
        )
        yield CardFault(
            sentence, "start_count", least=COMPANIES, most=MOST_START_CITIES, count=starts
        )
    if cities != CITIES:
        sentence = f"there must be {CITIES} cities, one row each, not {cities}"
        at, first = _doubled_city(cards) if cities > CITIES else (None, None)
        yield CardFault(sentence, "city_count", card=at, other=first, needed=CITIES, count=cities)


def _doubled_city(cards: Sequence[Card]) -> tuple[int, int] | tuple[None, None]:
    """Where a city's row is repeated, and where it first stands."""
    firsts: dict[Card, int] = {}
    for at, card in enumerate(cards):
        if card.kind is Kind.CITY and firsts.setdefault(card, at) != at:
            return at, firsts[card]
    return None, None
