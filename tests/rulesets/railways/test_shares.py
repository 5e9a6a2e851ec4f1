import pytest

from tests.rulesets.railways.positions import (
    ATLANTIC,
    BOREALIS,
    CANYON,
    ROUNDED,
    A,
    B,
    C,
    change,
    company,
    to_move,
    trading,
)
from turnstream.rulesets.railways.cards import Share
from turnstream.rulesets.railways.events import (
    AidTaken,
    CityPhaseBegan,
    CompanyFounded,
    DirectorBought,
    LastRoundCalled,
    StartCityChosen,
    TurnBegan,
)
from turnstream.rulesets.railways.moves import (
    Allow,
    BuyAsDirector,
    BuyCity,
    ChooseStartCity,
    FoundCompany,
    Pass,
    ProposePrice,
    TakeAid,
)
from turnstream.rulesets.railways.state import Ending

MINE = company(ATLANTIC, (1, 0, 0))
THEIRS = company(BOREALIS, (0, 2, 0))


def test_r6_founding_at_700_puts_it_all_in_the_treasury():
    game = trading()
    founded = game.when(A, FoundCompany(0, 700)).then(CompanyFounded(A, ATLANTIC, 0, 700))
    assert change(game, founded) == ((-700, 0, 0), 700)
    assert founded.state.company(ATLANTIC).director == A
    assert founded.state.company(ATLANTIC).holdings == (1, 0, 0)


def test_r6_the_founder_chooses_a_start_city_that_is_still_free():
    founded = trading().when(A, FoundCompany(0, 100))
    assert len(founded.legal(A)) == 5
    founded.when(A, FoundCompany(1, 100)).then_refused("R6")
    started = founded.when(A, ChooseStartCity("Chicago"))
    started.then(StartCityChosen(ATLANTIC, "Chicago"), TurnBegan(B))
    started.when(B, FoundCompany(1, 100)).when(B, ChooseStartCity("Chicago")).then_refused("R6")


def test_r6_the_last_start_city_needs_no_choosing():
    taken = ("New York", "Chicago", "St. Louis", "New Orleans")
    game = trading().after(*(StartCityChosen(CANYON, city) for city in taken))
    game.when(A, FoundCompany(0, 100)).then(
        CompanyFounded(A, ATLANTIC, 0, 100),
        StartCityChosen(ATLANTIC, "San Francisco"),
        TurnBegan(B),
    )


@pytest.mark.parametrize("price", [-100, 0, 50, 150])
def test_r6_r8_a_price_is_whole_hundreds_from_100(price):
    trading(THEIRS).when(A, FoundCompany(0, price)).then_refused("R6")
    trading(THEIRS).when(A, ProposePrice(1, price)).then_refused("R8")


def test_r6_a_printed_minimum_binds_only_the_founder():
    shares = [[Share(ATLANTIC, 400)], [Share(BOREALIS, 400)]]
    game = trading(THEIRS, shares=shares, cash=(500, 2000, 2000))
    game.when(A, FoundCompany(0, 300)).then_refused("R6")
    assert game.legal(A)[:3] == [FoundCompany(0, 400), FoundCompany(0, 500), ProposePrice(1, 100)]


def test_r1_only_the_bottom_share_of_a_column_is_available():
    game = trading(shares=[[ATLANTIC, BOREALIS], []])
    game.when(A, FoundCompany(0, 100)).then(CompanyFounded(A, BOREALIS, 0, 100))
    for column in (-1, 1, 2, 10**30):
        game.when(A, FoundCompany(column, 100)).then_refused("R1")


def test_r7_a_director_pays_1000_half_of_it_to_the_treasury():
    game = trading(MINE)
    bought = game.when(A, BuyAsDirector(0))
    bought.then(DirectorBought(A, ATLANTIC, 0, 1000, 500), TurnBegan(B))
    assert change(game, bought) == ((-1000, 0, 0), 500)


@pytest.mark.parametrize(
    ("move", "rule"),
    [
        (ProposePrice(0, 100), "R7"),
        (FoundCompany(0, 100), "R7"),
        (BuyAsDirector(1), "R8"),
        (FoundCompany(1, 100), "R8"),
        (BuyAsDirector(2), "R6"),
        (ProposePrice(2, 100), "R6"),
        (ChooseStartCity("Chicago"), "R6"),
        (Allow(), "R8"),
        (TakeAid(), "R10"),
        (BuyCity(0, ATLANTIC), "R14"),
    ],
)
def test_r6_r7_r8_who_directs_the_company_decides_how_its_share_is_bought(move, rule):
    trading(MINE, THEIRS).when(A, move).then_refused(rule)


def test_r10_a_player_with_no_money_takes_200_as_their_turn():
    outcome = trading(MINE, cash=(2000, 0, 2000)).when(A, BuyAsDirector(0))
    assert outcome.events[1:] == [TurnBegan(B), AidTaken(B, 200), TurnBegan(C)]
    assert outcome.state.cash[B] == 200


def test_r10_a_director_with_no_money_gets_aid_rather_than_a_free_share():
    game = trading(MINE, shares=[[ATLANTIC] * 5], cash=(0, 100, 100), open_cash=False)
    assert game.legal(A) == [TakeAid()]
    game.when(A, TakeAid()).then(AidTaken(A, 200), TurnBegan(B))


@pytest.mark.parametrize(("cash", "to_treasury"), [(100, 50), (600, 300), (950, 475), (75, 37)])
def test_r11_the_director_of_every_available_share_pays_all_they_have(cash, to_treasury):
    game = trading(MINE, shares=[[BOREALIS, ATLANTIC], [], [ATLANTIC]], cash=(cash, 100, 100))
    assert game.legal(A) == [BuyAsDirector(0), BuyAsDirector(2)]
    assert change(game, game.when(A, BuyAsDirector(2))) == ((-cash, 0, 0), to_treasury)


@pytest.mark.parametrize("table", ROUNDED)
def test_r5_r11_with_hundreds_and_in_version_1_the_treasurys_half_is_rounded_down(table):
    game = trading(MINE, shares=[[ATLANTIC] * 2], cash=(900, 100, 100), **table)
    assert change(game, game.when(A, BuyAsDirector(0))) == ((-900, 0, 0), 400)


def test_r13_a_player_with_less_than_any_price_takes_the_aid_and_keeps_the_rest():
    game = trading(MINE, cash=(50, 100, 100), open_cash=False)
    assert game.legal(A) == [TakeAid()]
    assert game.when(A, TakeAid()).state.cash[A] == 250


def test_r11_does_not_apply_while_another_share_is_available():
    trading(MINE, cash=(900, 100, 100)).when(A, BuyAsDirector(0)).then_refused("R7")


def test_r12_the_phase_ends_at_once_when_no_share_is_left():
    outcome = trading(MINE, shares=[[ATLANTIC]]).when(A, BuyAsDirector(0))
    assert outcome.events[1:3] == [LastRoundCalled(Ending.FEW_SHARES), CityPhaseBegan()]


def test_r12_the_founder_who_takes_the_last_share_still_chooses_a_start_city():
    founded = trading(shares=[[ATLANTIC]]).when(A, FoundCompany(0, 300))
    founded.when(A, ChooseStartCity("Chicago")).then_includes(CityPhaseBegan())


def test_r12_otherwise_each_player_has_one_turn_from_the_first_player():
    game = trading(first=B, turn=B)
    for seat, city in ((B, "Chicago"), (C, "New York"), (A, "St. Louis")):
        assert to_move(game) == (seat,)
        game = game.when(seat, FoundCompany(seat, 300)).when(seat, ChooseStartCity(city))
    game.then_includes(CityPhaseBegan(), TurnBegan(B))


def test_r13_a_player_must_try_to_buy_at_a_price_that_they_can_pay():
    game = trading(THEIRS, cash=(300, 2000, 2000))
    game.when(A, Pass()).then_refused("R13")
    game.when(A, FoundCompany(0, 400)).then_refused("R13")
    game.when(A, ProposePrice(1, 10**30)).then_refused("R13")
    assert max(move.price for move in game.legal(A)) == 300


def test_r13_a_player_who_can_afford_no_share_takes_200():
    shares = [[ATLANTIC], [Share(CANYON, 800)]]
    game = trading(MINE, shares=shares, cash=(700, 2000, 2000), open_cash=False)
    assert game.legal(A) == [TakeAid()]
    assert game.when(A, TakeAid()).state.cash[A] == 900
