from collections import Counter
from functools import reduce
from itertools import product

import pytest

from tests.rulesets.railways.whole_games import at_random, last_state, steps
from turnstream.engine import QuickRng, Refusal
from turnstream.rulesets.railways import RULES
from turnstream.rulesets.railways.moves import (
    Allow,
    BuyAsDirector,
    BuyCity,
    ChooseStartCity,
    FoundCompany,
    Pass,
    Preempt,
    ProposePrice,
    TakeAid,
)
from turnstream.rulesets.railways.state import Ending

TABLES = list(product([3, 4, 5], ["sheet", "published"], [True, False]))


def moves_to_try(state, seat):
    cash, columns = state.cash[seat], range(-1, 5)
    prices = (-100, 0, 100, 250, cash, cash + 100)
    return [
        *(Allow(), Preempt(), TakeAid(), Pass()),
        *(ChooseStartCity(city) for city in ("Chicago", "New York", "Boston", "")),
        *(BuyAsDirector(column) for column in columns),
        *(FoundCompany(*pair) for pair in product(columns, prices)),
        *(ProposePrice(*pair) for pair in product(columns, prices)),
        *(BuyCity(column, company.name) for column in columns for company in state.companies),
    ]


def assert_nothing_is_lost(state, unit):
    shares = Counter(share.company for column in state.share_columns for share in column)
    shares.update(state.put_away)
    shares.update({company.name: sum(company.holdings) for company in state.companies})
    assert list(shares.values()) == [6] * 5
    piles = [*state.city_columns, state.start_cities, *(one.cities for one in state.companies)]
    assert list(Counter(city for pile in piles for city in pile).values()) == [1] * 41
    for amount in (*state.cash, *(company.treasury for company in state.companies)):
        assert amount >= 0 and amount % unit == 0
    for company in state.companies:
        directors = 0 if company.director is None else company.holdings[company.director]
        assert directors == max(company.holdings)
        assert company.income == sum(city.income for city in company.cities)
        assert company.symbols == sum(city.symbols for city in company.cities)


@pytest.mark.parametrize(("seats", "preemption", "open_cash"), TABLES)
@pytest.mark.parametrize("player", [at_random, RULES.playout_move])
def test_a_whole_game_keeps_to_the_rules(seats, preemption, open_cash, player):
    seed = TABLES.index((seats, preemption, open_cash))
    halves, unit = ("hundreds", 100) if seed % 3 == 2 else ("exact", 1)
    game = steps(seats, seed, player, preemption=preemption, open_cash=open_cash, halves=halves)
    for state, seat, _, events in game:
        legal = set(RULES.legal(state, seat))
        assert set(RULES.candidates(state, seat)) <= legal
        for move in legal.union(moves_to_try(state, seat)):
            refused = isinstance(RULES.decide(state, seat, move, QuickRng(0)), Refusal)
            assert refused == (move not in legal), move
        assert reduce(RULES.evolve, events, state) == events.state
        assert_nothing_is_lost(events.state, unit)
    scores = {one.seat: one.score for one in RULES.result(events.state)}
    assert scores == dict(enumerate(events.state.cash))


def test_r19_the_stand_in_set_brings_about_all_three_endings():
    endings = (last_state(3, seed, RULES.playout_move).last_round for seed in range(600))
    # Each search goes on from the game at which the one before it stopped.
    for ending in Ending:
        assert ending in endings
