import pytest
from msgspec.structs import replace

from tests.rulesets.railways.whole_games import at_random, last_state
from turnstream.engine.options import resolve_options
from turnstream.engine.shapes import to_plain
from turnstream.rulesets.railways import RULES
from turnstream.rulesets.railways.cards import Card, Kind, check
from turnstream.rulesets.railways.state import Phase

CARDS = resolve_options(RULES, {}).cards
SHARES, STARTS, CITIES = ([card for card in CARDS if card.kind is kind] for kind in Kind)


def test_the_shipped_set_is_a_playable_stand_in():
    assert RULES.cards.stand_in
    assert (len(SHARES), len(STARTS), len(CITIES)) == (30, 5, 36)
    assert list(check(CARDS)) == []


@pytest.mark.parametrize(
    ("cards", "complaint"),
    [
        (SHARES[1:] + STARTS + CITIES, "30 shares, one row each, not 29"),
        (SHARES + STARTS[1:] + CITIES, "start cities, so that every company gets one, not 4"),
        (SHARES + STARTS + CITIES[1:], "36 cities, one row each, not 35"),
        ([Card(Kind.SHARE, "Atlantik"), *CARDS[1:]], "5 companies, not 6: Atlantik, Atlantic"),
        ([Card(Kind.SHARE, "Atlantic", cost=300), *CARDS[1:]], "a share card has no cost"),
        ([*CARDS, Card(Kind.START, "Reno", cost=100)], "Reno: a start card has no cost"),
        ([*CARDS[:-1], replace(CITIES[0], cost=900)], "have this name but different values"),
    ],
)
def test_a_faulty_set_is_refused_with_the_cause(cards, complaint):
    (reason,) = check(cards)
    assert complaint in reason


ODD_SETS = {
    "minimums above the starting cash": [replace(card, minimum=5000) for card in SHARES]
    + STARTS
    + CITIES,
    "cities that nobody can pay for": SHARES
    + STARTS
    + [replace(card, cost=5000) for card in CITIES],
    "identical, free and worthless cities": SHARES
    + [Card(Kind.START, "Nowhere")] * 5
    + [Card(Kind.CITY, "Nowhere")] * 36,
    "one large company": [SHARES[0]] * 26 + SHARES[6::6] + STARTS + CITIES,
}


@pytest.mark.parametrize("name", ODD_SETS)
@pytest.mark.parametrize("open_cash", [True, False])
@pytest.mark.parametrize("player", [at_random, RULES.playout_move])
def test_a_game_ends_with_any_accepted_set(name, open_cash, player):
    cards = to_plain(ODD_SETS[name])
    assert last_state(4, 0, player, cards=cards, open_cash=open_cash).phase is Phase.OVER
