from collections import Counter

import pytest

from turnstream.engine.testing import dealt
from turnstream.rulesets.railways import RULES


def test_r1_28_shuffled_shares_lie_in_four_columns_and_two_are_put_away():
    state = dealt(RULES, seats=3).state
    assert [len(column) for column in state.share_columns] == [7, 7, 7, 7]
    laid_out = [share.company for column in state.share_columns for share in column]
    assert len(state.put_away) == 2
    assert list(Counter([*laid_out, *state.put_away]).values()) == [6] * 5
    assert state.share_columns != dealt(RULES, seats=3, seed=1).state.share_columns


def test_r2_36_shuffled_cities_lie_in_four_columns():
    state = dealt(RULES, seats=3).state
    assert [len(column) for column in state.city_columns] == [9, 9, 9, 9]
    assert len({city.name for column in state.city_columns for city in column}) == 36
    assert state.city_columns != dealt(RULES, seats=3, seed=1).state.city_columns


def test_r3_five_companies_start_with_no_director_and_start_cities_cost_nothing():
    state = dealt(RULES, seats=4).state
    assert [(one.director, one.treasury, one.cities) for one in state.companies] == [
        (None, 0, ())
    ] * 5
    assert [(city.cost, city.income > 0) for city in state.start_cities] == [(0, True)] * 5


@pytest.mark.parametrize(("seats", "cash"), [(3, 2000), (4, 1700), (5, 1400)])
def test_r4_starting_cash_depends_on_the_number_of_players(seats, cash):
    assert dealt(RULES, seats=seats).state.cash == (cash,) * seats


def test_r5_the_first_player_is_random_and_has_the_first_turn():
    games = [dealt(RULES, seats=4, seed=seed) for seed in range(30)]
    assert {game.state.first for game in games} == {0, 1, 2, 3}
    assert all(RULES.to_move(game.state, 4) == (game.state.first,) for game in games)
