"""Playing OpenSpiel's games with no server."""

from turnstream.engine import QuickRng, advance
from turnstream.engine.options import resolve_options

BOARDS = [
    f"spiel-{name}" for name in ("backgammon", "checkers", "chess", "connect-four", "go", "othello")
]


def positions(rules, seed, seats=2):
    """Each state of a random game, with the events that led to it."""
    options, rng = resolve_options(rules, {}), QuickRng(seed)
    state, events = rules.initial(seats, options), rules.setup(seats, options, rng)
    while True:
        state = advance(rules, state, events)
        yield state, events
        if rules.result(state) is not None:
            return
        (seat,) = rules.to_move(state, seats)
        events = rules.decide(state, seat, rng.choice(rules.legal(state, seat)), rng)
