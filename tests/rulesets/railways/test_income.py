import pytest

from tests.rulesets.railways.positions import ATLANTIC, ROUNDED, A, building, change, company
from turnstream.rulesets.railways.events import IncomePaid, LastRoundCalled
from turnstream.rulesets.railways.moves import BuyCity, Pass
from turnstream.rulesets.railways.state import Ending


def payday(income, holdings, *events, table=None, **rest):
    game = building(
        company(ATLANTIC, holdings, treasury=200, income=income, **rest), **(table or {})
    )
    return change(game, game.after(*events).when(A, Pass()))


def test_r17_income_is_shared_by_the_shares_held_and_savings_stay():
    assert payday(1200, (2, 1, 0)) == ((800, 400, 0), 0)


def test_r17_the_start_city_and_a_city_just_bought_count():
    game = building(company(ATLANTIC, (1, 0, 0), treasury=300, income=200))
    game.when(A, BuyCity(0, ATLANTIC)).then_includes(IncomePaid(ATLANTIC, 300, 300, (300, 0, 0), 0))


@pytest.mark.parametrize(
    ("income", "holdings", "paid", "to_treasury"),
    [(1500, (3, 1, 0), (1000, 300, 0), 200), (200, (2, 1, 0), (100, 0, 0), 100)],
)
def test_r18_the_director_gets_100_of_what_is_left_over(income, holdings, paid, to_treasury):
    assert payday(income, holdings) == (paid, to_treasury)


def test_r18_the_100_goes_to_the_director_among_equal_holders():
    assert payday(300, (1, 0, 1), director=2) == ((100, 0, 200), 0)


@pytest.mark.parametrize(
    ("income", "paid", "to_treasury"),
    [(1500, (1050, 300, 0), 150), (1300, (950, 300, 0), 50), (1200, (900, 300, 0), 0)],
)
def test_r20_in_the_last_round_the_director_gets_exactly_half(income, paid, to_treasury):
    assert payday(income, (3, 1, 0), LastRoundCalled(Ending.FEW_SHARES)) == (paid, to_treasury)


@pytest.mark.parametrize("table", ROUNDED)
@pytest.mark.parametrize(
    ("income", "paid", "to_treasury"),
    [
        (1500, (1100, 300, 0), 100),
        (1400, (1000, 300, 0), 100),
        (1300, (1000, 300, 0), 0),
        (1200, (900, 300, 0), 0),
    ],
)
def test_r20_with_hundreds_and_in_version_1_it_is_rounded_up(table, income, paid, to_treasury):
    last_round = LastRoundCalled(Ending.FEW_SHARES)
    assert payday(income, (3, 1, 0), last_round, table=table) == (paid, to_treasury)
