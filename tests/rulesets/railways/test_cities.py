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
)
from turnstream.rulesets.railways.cards import City
from turnstream.rulesets.railways.events import (
    CityBought,
    CityPhaseBegan,
    IncomePhaseBegan,
    Passed,
    RoundBegan,
    TurnBegan,
)
from turnstream.rulesets.railways.moves import BuyCity, Pass, TakeAid

PORT = City("Port", cost=500, income=200, symbols=1)
HAMLET = City("Hamlet", cost=100, income=100)


def test_r14_any_shareholder_buys_the_bottom_city_with_the_treasurys_money():
    game = building(company(ATLANTIC, (1, 2, 0), treasury=900), cities=[[TOWN, PORT]])
    bought = game.when(A, BuyCity(0, ATLANTIC))
    bought.then(CityBought(A, ATLANTIC, 0, "Port", 500), TurnBegan(B))
    assert change(game, bought) == ((0, 0, 0), -500)
    atlantic = bought.state.company(ATLANTIC)
    assert (atlantic.cities[-1], atlantic.income, atlantic.symbols) == (PORT, 200, 1)


@pytest.mark.parametrize(
    "move",
    [
        BuyCity(0, ATLANTIC),
        BuyCity(1, BOREALIS),
        BuyCity(1, "No such company"),
        BuyCity(2, ATLANTIC),
        BuyCity(-2, ATLANTIC),
        BuyCity(10**30, ATLANTIC),
        TakeAid(),
    ],
)
def test_r14_a_purchase_needs_a_share_a_city_and_enough_in_the_treasury(move):
    game = building(
        company(ATLANTIC, (1, 0, 0), treasury=300),
        company(BOREALIS, (0, 1, 0), treasury=900),
        cities=[[HAMLET, PORT], [TOWN], []],
    )
    assert game.legal(A) == [BuyCity(1, ATLANTIC), Pass()]
    game.when(A, move).then_refused("R14")


def test_r15_each_shareholder_buys_one_city_for_each_company():
    game = building(
        company(ATLANTIC, (2, 1, 0), treasury=2000), company(BOREALIS, (1, 0, 0), treasury=2000)
    )
    game = game.when(A, BuyCity(0, ATLANTIC)).when(B, BuyCity(0, ATLANTIC))
    game.when(A, BuyCity(0, ATLANTIC)).then_refused("R15")
    game.when(A, BuyCity(0, BOREALIS)).then_includes(IncomePhaseBegan())


def test_r15_the_limit_is_lifted_in_the_next_round():
    game = building(company(ATLANTIC, (1, 0, 0), treasury=2000)).when(A, BuyCity(0, ATLANTIC))
    assert BuyCity(0, ATLANTIC) in game.after(CityPhaseBegan(), TurnBegan(A)).legal(A)


def test_r16_a_pass_holds_for_the_phase_which_ends_when_all_have_passed():
    game = building(
        company(ATLANTIC, (1, 1, 1), treasury=2000), company(BOREALIS, (0, 1, 0), treasury=2000)
    )
    game = game.when(A, Pass()).when(B, BuyCity(0, ATLANTIC)).when(C, Pass())
    game.then(Passed(C), TurnBegan(B))
    game.when(B, Pass()).then_includes(Passed(B), IncomePhaseBegan())


def test_r16_a_player_who_cannot_buy_is_skipped_until_a_purchase_opens():
    game = building(
        company(ATLANTIC, (1, 0, 1), treasury=1000),
        company(BOREALIS, (0, 1, 0), treasury=100),
        cities=[[HAMLET, PORT, PORT]],
    )
    game = game.when(A, BuyCity(0, ATLANTIC))
    assert to_move(game) == (C,)
    assert game.when(C, BuyCity(0, ATLANTIC)).legal(B) == [BuyCity(0, BOREALIS), Pass()]
    game.when(C, Pass()).then_includes(IncomePhaseBegan())


@pytest.mark.parametrize(("first", "following"), [(A, B), (C, A)])
def test_r5_the_first_player_moves_one_seat_clockwise_each_round(first, following):
    game = building(company(ATLANTIC, (1, 0, 0), treasury=300), first=first)
    game.when(A, Pass()).then_includes(RoundBegan(2, following), TurnBegan(following))
