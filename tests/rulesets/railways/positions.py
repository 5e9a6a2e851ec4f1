"""Positions for the rules' tests. Seat A is on turn unless a test says otherwise."""

from msgspec.structs import replace

from turnstream.engine.testing import Position, given
from turnstream.rulesets.railways import RULES
from turnstream.rulesets.railways.cards import City, Share
from turnstream.rulesets.railways.events import (
    CitiesLaidOut,
    CityPhaseBegan,
    RoundBegan,
    SharesLaidOut,
    TurnBegan,
)
from turnstream.rulesets.railways.state import Company

(VERSION_1,) = RULES.earlier
ROUNDED = ({"halves": "hundreds"}, {"rules": VERSION_1})
"""The two kinds of table at which halves are whole hundreds."""

A, B, C = range(3)
ATLANTIC, BOREALIS, CANYON, DELTA = "Atlantic", "Borealis", "Canyon", "Delta"
TOWN = City("Town", cost=300, income=100)

PLENTY_OF_SHARES = [[name] * 3 for name in (ATLANTIC, BOREALIS, CANYON, DELTA)]
PLENTY_OF_CITIES = [[TOWN] * 3] * 4


def company(name, holdings, *, director=None, treasury=0, income=0, symbols=0):
    """A founded company. Its director is the largest holder unless named."""
    director = holdings.index(max(holdings)) if director is None else director
    start = City("Start", 0, income, symbols)
    return Company(name, holdings, director, treasury, (start,), income, symbols)


def trading(
    *companies,
    shares=PLENTY_OF_SHARES,
    cities=PLENTY_OF_CITIES,
    cash=(2000, 2000, 2000),
    first=A,
    turn=A,
    rules=RULES,
    **options,
):
    """Phase 1. Columns are listed from top to bottom; a share is a `Share` or a company."""
    cards = [[Share(one) if isinstance(one, str) else one for one in column] for column in shares]
    game = given(
        rules,
        SharesLaidOut(tuple(map(tuple, cards))),
        CitiesLaidOut(tuple(map(tuple, cities))),
        RoundBegan(1, first),
        TurnBegan(turn),
        seats=len(cash),
        **options,
    )
    founded = {one.name: one for one in companies}
    all_five = tuple(founded.get(one.name, one) for one in game.state.companies)
    return Position(rules, len(cash), replace(game.state, cash=cash, companies=all_five))


def building(*companies, turn=A, **rest):
    """Phase 2."""
    return trading(*companies, **rest).after(CityPhaseBegan(), TurnBegan(turn))


def change(before, after, name=ATLANTIC):
    """By how much each seat's cash and a company's treasury changed."""
    cash = tuple(new - old for old, new in zip(before.state.cash, after.state.cash, strict=True))
    return cash, after.state.company(name).treasury - before.state.company(name).treasury


def to_move(game):
    return RULES.to_move(game.state, game.seats)
