"""The rules of thumb that `strong` uses for its own seat, and for its rivals."""

from turnstream.engine import QuickRng
from turnstream.engine.bots.playout import play_out, step
from turnstream.engine.options import resolve_options
from turnstream.engine.ruleset import advance
from turnstream.rulesets.railways import RULES
from turnstream.rulesets.railways.habits import SHARP, USUAL
from turnstream.rulesets.railways.strategy import quick_move, rivals_move


def sharp_share_of_the_win(seats, number, **given):
    options, rng, own = resolve_options(RULES, given), QuickRng(number), number % seats
    state = advance(RULES, RULES.initial(seats, options), RULES.setup(seats, options, rng))

    def policy(state, seat, rng):
        return quick_move(state, seat, rng, SHARP if seat == own else USUAL)

    return play_out(RULES, seats, state, None, rng, rng, policy).shares[own]


def test_sharp_habits_beat_the_usual_ones_at_every_size_of_table():
    for seats, given in ((3, {}), (4, {"open_cash": False}), (5, {"preemption": "published"})):
        won = sum(sharp_share_of_the_win(seats, number, **given) for number in range(60))
        assert won > 1.2 * 60 / seats, (seats, won)


def test_imagined_rivals_vary_their_moves_more_than_the_usual_habits_do():
    options, rng = resolve_options(RULES, {}), QuickRng(0)
    state = advance(RULES, RULES.initial(3, options), RULES.setup(3, options, rng))
    variety = {quick_move: 0, rivals_move: 0}
    while (seat := state.to_move) is not None:
        for policy in variety:
            variety[policy] += len({policy(state, seat, rng) for _ in range(20)})
        state = step(RULES, state, seat, rivals_move(state, seat, rng), rng)
    assert variety[rivals_move] > 1.5 * variety[quick_move]
