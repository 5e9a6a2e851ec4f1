"""Card sets: a game's cards as CSV."""

import csv
from functools import cache
from typing import Any

import msgspec

from turnstream.engine.errors import BadInput
from turnstream.engine.ruleset import AnyRuleset
from turnstream.engine.shapes import to_plain


@cache
def shipped_cards(rules: AnyRuleset) -> tuple[Any, ...]:
    """The set that comes with the game."""
    assert rules.cards
    with (rules.folder / rules.cards.file).open(encoding="utf-8", newline="") as file:
        rows = [{k: v for k, v in row.items() if v} for row in csv.DictReader(file)]
    return tuple(msgspec.convert(row, rules.cards.card, strict=False) for row in rows)


def card_set(rules: AnyRuleset, given: Any) -> tuple[Any, ...]:
    """The checked cards for the option `cards`; None gives the shipped set."""
    assert rules.cards
    if given is None:
        return shipped_cards(rules)
    cards = tuple(msgspec.convert(row, rules.cards.card) for row in to_plain(given))
    for problem in rules.cards.check(cards):
        raise BadInput(problem)
    return cards
