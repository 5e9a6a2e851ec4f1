import pytest

from tests.rulesets.railways.positions import (
    ATLANTIC,
    ROUNDED,
    VERSION_1,
    A,
    B,
    C,
    change,
    company,
    to_move,
    trading,
)
from turnstream.engine.errors import BadInput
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


@pytest.mark.parametrize(("price", "to_treasury"), [(600, 300), (500, 250), (300, 150), (100, 50)])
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
        ("sheet", 500, 250, 0),
        ("sheet", 100, 50, 0),
        ("published", 600, 300, 300),
        ("published", 500, 250, 250),
    ],
)
def test_r9_r9a_the_director_may_buy_at_that_price(preemption, price, to_proposer, to_treasury):
    game = trading(THEIRS, preemption=preemption)
    taken = game.when(A, ProposePrice(0, price)).when(C, Preempt())
    taken.then(SharePreempted(C, ATLANTIC, 0, price, A, to_proposer, to_treasury))
    assert change(game, taken) == ((to_proposer, 0, -price), to_treasury)
    assert taken.state.company(ATLANTIC).holdings == (0, 0, 3)


@pytest.mark.parametrize("table", ROUNDED)
@pytest.mark.parametrize(("price", "half"), [(600, 300), (500, 200), (100, 0)])
def test_r5_with_hundreds_and_in_version_1_the_bank_keeps_an_odd_hundred(table, price, half):
    game = trading(THEIRS, preemption="published", **table)
    offered = game.when(A, ProposePrice(0, price))
    assert change(game, offered.when(C, Allow())) == ((-price, 0, 0), half)
    assert change(game, offered.when(C, Preempt())) == ((half, 0, -price), half)


def test_r5_version_1_has_no_choice_of_halves():
    with pytest.raises(BadInput, match="no option 'halves'"):
        trading(rules=VERSION_1, halves="exact")


def prices(game):
    return [move.price for move in game.legal(A) if isinstance(move, ProposePrice)]


@pytest.mark.parametrize(
    ("own", "directors", "highest"),
    [(2000, 500, 500), (2000, 350, 300), (2000, 50, 100), (2000, 0, 100), (250, 2000, 200)],
)
def test_r9b_as_published_the_director_must_be_able_to_pay_too(own, directors, highest):
    game = trading(THEIRS, cash=(own, 2000, directors), preemption="published")
    assert prices(game) == list(range(100, highest + 1, 100))
    game.when(A, ProposePrice(0, highest + 100)).then_refused("R9b" if directors < own else "R13")
    assert (OfferUnmatched(C) in game.when(A, ProposePrice(0, highest)).events) == (directors < 100)


@pytest.mark.parametrize(
    "table", [{"preemption": "sheet"}, {"open_cash": False}, {"rules": VERSION_1}]
)
def test_r9b_is_not_on_the_sheet_nor_in_version_1_and_gives_no_hidden_cash_away(table):
    game = trading(THEIRS, cash=(2000, 2000, 500), **{"preemption": "published", **table})
    assert max(prices(game)) == 2000
    game.when(A, ProposePrice(0, 2000)).then_includes(PriceProposed(A, ATLANTIC, 0, 2000, C))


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
