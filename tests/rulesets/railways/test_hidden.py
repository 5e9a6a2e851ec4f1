"""The two shares put away, and the others' cash when `open_cash` is false."""

import pytest
from msgspec.structs import replace

from tests.rulesets.railways.positions import ATLANTIC, A, B, C, company, to_move, trading
from tests.rulesets.railways.whole_games import steps
from turnstream.engine import QuickRng, Refusal
from turnstream.engine.testing import dealt
from turnstream.rulesets.railways import RULES
from turnstream.rulesets.railways.events import (
    DirectorBought,
    DirectorBoughtUnseen,
    SharesPutAway,
    TurnBegan,
)
from turnstream.rulesets.railways.moves import BuyAsDirector, Pass, Preempt, ProposePrice, TakeAid

MINE = company(ATLANTIC, (1, 0, 0))


@pytest.mark.parametrize("seat", [A, None])
def test_r1_nobody_sees_the_shares_put_away_until_the_replay(seat):
    state = dealt(RULES, seats=3).state
    assert RULES.redact(SharesPutAway(state.put_away), seat) is None
    assert RULES.view(state, seat).put_away is None
    assert RULES.open_view(state).put_away == state.put_away


def test_cash_is_open_by_default():
    assert RULES.view(trading(cash=(100, 200, 300)).state, None).cash == (100, 200, 300)


def test_a_view_has_only_the_viewers_cash_and_dividends():
    state = trading(cash=(100, 200, 300), open_cash=False).state
    assert RULES.view(state, B).cash == (None, 200, None)
    assert RULES.view(state, B).dividends == (None, 0, None)
    assert RULES.view(state, None).cash == (None, None, None)
    assert RULES.open_view(state).cash == (100, 200, 300)


def test_a_player_with_no_money_is_not_given_away_by_being_skipped():
    bought = trading(MINE, cash=(2000, 0, 2000), open_cash=False).when(A, BuyAsDirector(0))
    assert bought.events[1:] == [TurnBegan(B)]
    assert to_move(bought) == (B,)


@pytest.mark.parametrize(("cash", "price", "to_treasury"), [(700, 700, 350), (1500, 1000, 500)])
def test_r11_only_the_director_is_told_what_they_paid(cash, price, to_treasury):
    game = trading(MINE, shares=[[ATLANTIC] * 5], cash=(cash, 100, 100), open_cash=False)
    event = game.when(A, BuyAsDirector(0)).events[0]
    assert RULES.redact(event, A) == DirectorBought(A, ATLANTIC, 0, price, to_treasury, secret=True)
    for seat in (B, C, None):
        assert RULES.redact(event, seat) == DirectorBoughtUnseen(A, ATLANTIC, 0)
    assert RULES.reveals(event) == (price < 1000)


def all_that_is_sent(state, seat, moves):
    """The view, the turn and the legal list; and the refusal or the events for each move."""
    sent = [RULES.view(state, seat), state.to_move, RULES.legal(state, seat)]
    for move in moves if seat == state.to_move else ():
        answer = RULES.decide(state, seat, move, QuickRng(0))
        if isinstance(answer, Refusal):
            sent.append(answer)
        else:
            sent += [RULES.redact(event, seat) for event in answer]
            sent.append(RULES.view(answer.state, seat))
    return sent


@pytest.mark.parametrize("seats", [3, 4, 5])
@pytest.mark.parametrize("instead", [0, 9900])
def test_nothing_sent_to_a_seat_depends_on_the_others_cash(seats, instead):
    probes = [Pass(), Preempt(), TakeAid(), BuyAsDirector(0), ProposePrice(1, 5000)]
    for state, _, move, _ in steps(seats, seed=instead, open_cash=False, preemption="published"):
        for viewer in range(seats):
            cash = tuple(own if seat == viewer else instead for seat, own in enumerate(state.cash))
            moves = [move, *probes]
            assert all_that_is_sent(replace(state, cash=cash), viewer, moves) == all_that_is_sent(
                state, viewer, moves
            )
