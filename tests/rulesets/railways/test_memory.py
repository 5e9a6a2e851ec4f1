"""A bot counts hidden cash."""

import pytest

from turnstream.engine import QuickRng
from turnstream.engine.options import resolve_options
from turnstream.engine.ruleset import advance, shown_to
from turnstream.rulesets.railways import RULES
from turnstream.rulesets.railways.events import DirectorBought
from turnstream.rulesets.railways.money import DIRECTORS_PRICE


@pytest.mark.parametrize("preemption", ["sheet", "published"])
def test_a_bot_s_worlds_have_everyone_s_true_cash(preemption):
    options = resolve_options(RULES, {"open_cash": False, "preemption": preemption})
    secret_prices = set()
    for seed in range(90):
        rng, seats = QuickRng(seed), 3 + seed % 3
        events = list(RULES.setup(seats, options, rng))
        state = advance(RULES, RULES.initial(seats, options), events)
        while (seat := state.to_move) is not None:
            before, seen = state, shown_to(RULES, events, 0)
            moves = RULES.legal(state, seat)
            events += (latest := RULES.decide(state, seat, rng.choice(moves), rng))
            state = advance(RULES, state, latest)
        known = RULES.recall(RULES.view(before, 0), 0, options, seen)
        assert RULES.sample(known, 0, options, rng).cash == before.cash
        secret_prices |= {
            one.price for one in events if isinstance(one, DirectorBought) and one.seat
        }
    assert min(secret_prices) < DIRECTORS_PRICE == max(secret_prices)
