"""The figures that the view carries for a board."""

import pytest
from msgspec.structs import replace

from tests.rulesets.railways.positions import ATLANTIC, ROUNDED, A, B, C, building, company, trading
from tests.rulesets.railways.whole_games import steps
from turnstream.engine import QuickRng
from turnstream.engine.options import resolve_options
from turnstream.engine.shapes import from_plain, to_plain
from turnstream.rulesets.railways import RULES
from turnstream.rulesets.railways.cards import City
from turnstream.rulesets.railways.events import LastRoundCalled
from turnstream.rulesets.railways.forecast import CityForecast, ShareForecast, Split
from turnstream.rulesets.railways.moves import ProposePrice
from turnstream.rulesets.railways.state import Ending
from turnstream.rulesets.railways.view import View

THEIRS = company(ATLANTIC, (1, 2, 0), income=900, symbols=2)


def forecast(game, seat=A):
    return RULES.view(game.state, seat).forecast


@pytest.mark.parametrize(("rule", "to_treasury"), [("sheet", 0), ("published", 250)])
def test_r9_each_affordable_price_is_split(rule, to_treasury):
    splits = forecast(trading(THEIRS, cash=(500, 0, 0), preemption=rule)).splits
    assert [split.price for split in splits] == [100, 200, 300, 400, 500]
    assert splits[-1] == Split(500, 250, 250, to_treasury)


@pytest.mark.parametrize(
    ("table", "half", "pays"), [({}, 150, 750), *((t, 100, 800) for t in ROUNDED)]
)
def test_r5_r20_the_view_halves_as_the_table_does(table, half, pays):
    game = trading(company(ATLANTIC, (0, 3, 1), income=1100), **table)
    last = game.after(LastRoundCalled(Ending.FEW_SHARES))
    assert forecast(last).splits[2] == Split(300, half, half, 0)
    assert RULES.view(last.state, A).companies[0].pays[B] == pays


def test_r11_a_price_that_is_not_whole_hundreds_is_split_too():
    game = trading(company(ATLANTIC, (1, 0, 0)), shares=[[ATLANTIC]], cash=(275, 0, 0))
    assert forecast(game).splits[-1] == Split(275, 137, 137, 0)


def test_r8_a_buyer_who_would_draw_level_is_shown_the_directors_dividend():
    # $900 over four shares is $200 each, and the director gets the $100 that is left.
    assert forecast(trading(THEIRS)).shares == (
        ShareForecast(ATLANTIC, takes_over=True, pays=(500, 400, 0), preempted_pays=(200, 700, 0)),
    )


def test_r14_a_city_is_forecast_with_its_dividends_and_symbols():
    port = City("Port", cost=300, income=300, symbols=2)
    game = building(replace(THEIRS, treasury=300), cities=[[port], [], [], []])
    assert forecast(game).cities == (CityForecast(0, ATLANTIC, 1200, (400, 800, 0), 200),)


def test_r21_everyone_sees_what_the_symbols_are_worth():
    assert RULES.view(trading(THEIRS).state, None).bonuses == (200, 400, 0)


def test_r11_only_the_seat_on_turn_is_told_a_price_that_is_all_its_cash():
    mine = company(ATLANTIC, (1, 0, 0))
    game = trading(mine, shares=[[ATLANTIC] * 5], cash=(700, 100, 100), open_cash=False)
    assert (forecast(game).directors_price, forecast(game).shows_cash) == (700, True)
    assert [forecast(game, seat) for seat in (B, C, None)] == [None] * 3


def test_everyone_sees_the_same_forecast_of_an_offer():
    offered = trading(THEIRS, open_cash=False).when(A, ProposePrice(0, 300))
    (seen,) = {forecast(offered, seat) for seat in (A, B, C, None)}
    assert (seen.splits, seen.directors_price) == ((Split(300, 150, 150, 0),), None)


@pytest.mark.parametrize("seats", [3, 4, 5])
def test_r19_the_move_that_ends_the_game_was_forecast_to_do_so(seats):
    for seed in range(10):
        warned = [RULES.view(s, seat).forecast.may_end_game for s, seat, *_ in steps(seats, seed)]
        assert (warned[0], warned[-1]) == (False, True)


def test_a_view_stored_without_the_figures_gives_the_same_position():
    state, seat, _, _ = list(steps(3, seed=0, open_cash=False))[20]
    view = RULES.view(state, seat)
    stored = {k: v for k, v in to_plain(view).items() if k not in ("bonuses", "forecast")}
    options = resolve_options(RULES, {"open_cash": False})
    old, new = (
        RULES.sample(seen, seat, options, QuickRng(1)) for seen in (from_plain(stored, View), view)
    )
    assert old == new
