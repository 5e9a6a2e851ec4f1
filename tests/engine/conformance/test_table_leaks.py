"""The kit looks at the platform's own entries too."""

from tests.engine.table_rules.test_machine import orders_make_entries
from tests.fixtures.bids import RULES
from turnstream.engine import history
from turnstream.engine.conformance import Check, check_game
from turnstream.engine.table_rules.referee import Referee


def leaks():
    return [one.detail for one in check_game(RULES, games=2).findings if one.check is Check.LEAK]


def test_an_order_that_makes_an_entry_is_a_leak(monkeypatch):
    assert leaks() == []
    monkeypatch.setattr(Referee, "_set_order", orders_make_entries)
    assert "has changed an order" in leaks()[0]


def test_a_move_that_is_shown_to_others_is_a_leak(monkeypatch):
    monkeypatch.setattr(history, "_entry_as_seen", lambda entry, _: entry)
    assert "something private from MoveMade" in leaks()[0]
