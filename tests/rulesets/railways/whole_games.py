"""Seeded games from the deal to the end."""

from turnstream.engine import QuickRng, advance
from turnstream.engine.testing import dealt
from turnstream.rulesets.railways import RULES


def at_random(state, seat, rng):
    return rng.choice(RULES.legal(state, seat))


def steps(seats, seed, player=at_random, **options):
    """Yields each state with the seat to move, its move and the events that followed."""
    state, rng = dealt(RULES, seats=seats, seed=seed, **options).state, QuickRng(seed)
    for _ in range(2000):
        if RULES.result(state):
            return
        (seat,) = RULES.to_move(state, seats)
        move = player(state, seat, rng)
        events = RULES.decide(state, seat, move, rng)
        yield state, seat, move, events
        state = advance(RULES, state, events)
    raise AssertionError("the game did not end")


def last_state(seats, seed, player=at_random, **options):
    *_, (_, _, _, events) = steps(seats, seed, player, **options)
    return events.state
