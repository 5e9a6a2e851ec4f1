import pytest

from tests.rulesets.railways.positions import (
    ATLANTIC,
    BOREALIS,
    TOWN,
    A,
    B,
    C,
    building,
    change,
    company,
    to_move,
    trading,
)
from turnstream.rulesets.railways import RULES
from turnstream.rulesets.railways.events import (
    CityPhaseBegan,
    CoastToCoastPaid,
    GameEnded,
    IncomePaid,
    LastRoundCalled,
    RoundBegan,
)
from turnstream.rulesets.railways.moves import BuyAsDirector, BuyCity, Pass
from turnstream.rulesets.railways.state import Ending


def end_of_trading(shares_left, cities_left, seats=3):
    """Seat A, the last in this round, has just bought a share."""
    game = trading(
        company(ATLANTIC, (1,) + (0,) * (seats - 1)),
        shares=[[ATLANTIC] * (shares_left + 1)],
        cities=[[TOWN] * cities_left],
        cash=(2000,) * seats,
        first=B,
    )
    return game.when(A, BuyAsDirector(0))


def finished(*companies, **rest):
    game = building(*companies, **rest).after(LastRoundCalled(Ending.FEW_SHARES))
    return game, game.when(A, Pass())


@pytest.mark.parametrize("seats", [3, 4, 5])
def test_r19_fewer_shares_than_players_make_this_the_last_round(seats):
    last = end_of_trading(seats - 1, 20, seats)
    last.then_includes(LastRoundCalled(Ending.FEW_SHARES), CityPhaseBegan())
    last.when(A, BuyCity(0, ATLANTIC)).then_includes(GameEnded())
    end_of_trading(seats, 20, seats).when(A, Pass()).then_includes(RoundBegan(2, C))


def test_r19_five_cities_at_the_start_of_phase_2_make_this_the_last_round():
    last = end_of_trading(9, 5).then_includes(LastRoundCalled(Ending.FEW_CITIES), CityPhaseBegan())
    assert RULES.result(last.state) is None
    last.when(A, Pass()).then_includes(GameEnded())


def test_r19_falling_to_five_cities_during_phase_2_does_not():
    end_of_trading(9, 6).when(A, BuyCity(0, ATLANTIC)).then_includes(RoundBegan(2, C))


def test_r19_r20_running_out_of_cities_makes_this_the_last_round_before_income():
    game = building(company(ATLANTIC, (3, 1, 0), treasury=900, income=1400), cities=[[TOWN]])
    over = game.when(A, BuyCity(0, ATLANTIC)).then_includes(
        LastRoundCalled(Ending.NO_CITIES),
        IncomePaid(ATLANTIC, 1500, 300, (1050, 300, 0), 150),
        GameEnded(),
    )
    assert to_move(over) == ()


def test_r19_the_last_round_is_called_once():
    over = end_of_trading(9, 1).when(A, BuyCity(0, ATLANTIC)).then_includes(GameEnded())
    assert over.state.last_round is Ending.FEW_CITIES


def test_r21_each_share_pays_100_a_symbol_and_treasuries_count_for_nobody():
    game, over = finished(company(ATLANTIC, (2, 1, 0), treasury=200, symbols=3))
    over.then_includes(CoastToCoastPaid(ATLANTIC, 3, (600, 300, 0)), GameEnded())
    assert change(game, over) == ((600, 300, 0), 0)
    assert [one.score for one in RULES.result(over.state)] == [2600, 2300, 2000]


def test_r22_most_money_wins_and_the_standings_say_where_it_came_from():
    _, over = finished(company(BOREALIS, (1, 2, 0), income=900, symbols=1), cash=(900, 700, 1000))
    winner, *others = RULES.result(over.state)
    assert (winner.seat, winner.score, [one.seat for one in others]) == (B, 1500, [A, C])
    assert winner.sources == {
        "starting_cash": 2000,
        "dividends": 600,
        "coast_to_coast": 200,
        "trading": -1300,
    }


@pytest.mark.parametrize(
    ("first", "cash", "order"),
    [
        (B, (900, 900, 900), [B, C, A]),
        (B, (900, 100, 900), [C, A, B]),
        (C, (900, 900, 100), [A, B, C]),
    ],
)
def test_r22_a_tie_goes_to_the_first_player_or_the_next_clockwise(first, cash, order):
    _, over = finished(cash=cash, first=first)
    assert [(one.rank, one.seat) for one in RULES.result(over.state)] == list(enumerate(order, 1))
    assert RULES.tie_break(over.state, *order[:2]) == "first_player"
