import pytest

from tests.rulesets.railways.positions import ATLANTIC, A, B, C, change, company, to_move, trading
from turnstream.rulesets.railways.events import (
    CityPhaseBegan,
    DirectorChanged,
    OfferAllowed,
    OfferUnmatched,
    Passed,
    PriceProposed,
    ShareBought,
    SharePreempted,
    TurnBegan,
)
from turnstream.rulesets.railways.moves import Allow, Pass, Preempt, ProposePrice

THEIRS = company(ATLANTIC, (0, 0, 2))


def test_r8_the_director_answers_out_of_turn():
    asked = trading(THEIRS).when(A, ProposePrice(0, 600))
    asked.then(PriceProposed(A, ATLANTIC, 0, 600, C))
    assert to_move(asked) == (C,)
    assert [asked.legal(seat) for seat in (A, B, C)] == [[], [], [Allow(), Preempt()]]
    asked.when(C, Pass()).then_refused("R8")
    asked.when(C, Allow()).then(
        OfferAllowed(C), ShareBought(A, ATLANTIC, 0, 600, 300), TurnBegan(B)
    )


@pytest.mark.parametrize(("price", "to_treasury"), [(600, 300), (500, 200), (100, 0)])
def test_r5_r8_half_of_an_allowed_price_goes_to_the_treasury(price, to_treasury):
    game = trading(THEIRS)
    sold = game.when(A, ProposePrice(0, price)).when(C, Allow())
    assert change(game, sold) == ((-price, 0, 0), to_treasury)
    assert sold.state.company(ATLANTIC).holdings == (1, 0, 2)


def test_r8_a_buyer_who_draws_level_becomes_director():
    game = trading(company(ATLANTIC, (1, 0, 2)))
    sold = game.when(A, ProposePrice(0, 600)).when(C, Allow())
    assert sold.then_includes(DirectorChanged(A, ATLANTIC)).state.company(ATLANTIC).director == A


@pytest.mark.parametrize(
    ("preemption", "price", "to_proposer", "to_treasury"),
    [
        ("sheet", 600, 300, 0),
        ("sheet", 500, 200, 0),
        ("published", 600, 300, 300),
        ("published", 500, 200, 200),
    ],
)
def test_r9_r9a_the_director_may_buy_at_that_price(preemption, price, to_proposer, to_treasury):
    game = trading(THEIRS, preemption=preemption)
    taken = game.when(A, ProposePrice(0, price)).when(C, Preempt())
    taken.then(SharePreempted(C, ATLANTIC, 0, price, A, to_proposer, to_treasury))
    assert change(game, taken) == ((to_proposer, 0, -price), to_treasury)
    assert taken.state.company(ATLANTIC).holdings == (0, 0, 3)


def test_r9_the_proposer_chooses_again_until_they_buy_or_pass():
    game = trading(THEIRS)
    for _ in range(2):
        game = game.when(A, ProposePrice(0, 200)).when(C, Preempt())
        assert to_move(game) == (A,)
    game.when(A, ProposePrice(0, 200)).when(C, Allow()).then_includes(TurnBegan(B))
    game.when(A, Pass()).then(Passed(A), TurnBegan(B))


def test_r9_answering_does_not_use_up_the_directors_own_turn():
    game = trading(company(ATLANTIC, (0, 2, 0))).when(A, ProposePrice(0, 200)).when(B, Preempt())
    game.when(A, Pass()).when(B, Pass()).then_refused("R13")


def test_r12_pre_empting_the_last_share_ends_the_phase():
    game = trading(THEIRS, shares=[[ATLANTIC]]).when(A, ProposePrice(0, 200))
    game.when(C, Preempt()).then_includes(CityPhaseBegan())


def test_r13_a_director_who_openly_cannot_pay_is_not_asked():
    game = trading(THEIRS, cash=(2000, 2000, 500))
    assert game.when(A, ProposePrice(0, 500)).legal(C) == [Allow(), Preempt()]
    game.when(A, ProposePrice(0, 600)).then(
        PriceProposed(A, ATLANTIC, 0, 600, C),
        OfferUnmatched(C),
        ShareBought(A, ATLANTIC, 0, 600, 300),
        TurnBegan(B),
    )


def test_r13_with_hidden_cash_they_are_asked_but_cannot_pre_empt():
    asked = trading(THEIRS, cash=(2000, 2000, 500), open_cash=False).when(A, ProposePrice(0, 600))
    assert asked.legal(C) == [Allow()]
    asked.when(C, Preempt()).then_refused("R13")
