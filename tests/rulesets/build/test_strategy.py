"""The bots make the moves that any sensible player would."""

import pytest

from tests.rulesets.build.positions import (
    BALL,
    CARDS,
    COVE,
    GOLD,
    LAWYER,
    NORMAL,
    SEISMIC,
    SEIZURE,
    VALLEY,
    A,
    B,
    C,
    holds,
    owns,
    table,
)
from turnstream.engine import QuickRng
from turnstream.engine.bots import choose
from turnstream.engine.bots.playout import play_out, step
from turnstream.engine.options import resolve_options
from turnstream.engine.ruleset import advance
from turnstream.rulesets.build import RULES
from turnstream.rulesets.build import events as ev
from turnstream.rulesets.build import moves as mv
from turnstream.rulesets.build.outlook import sharp_outlook
from turnstream.rulesets.build.sharp import sharp_move

OPTIONS = resolve_options(RULES, {"cards": CARDS})
FINAL_TURN = [ev.LastRoundBegan(A)]


@pytest.fixture(params=["normal", "strong"])
def bot(request):
    def move(game, seat):
        view = RULES.view(game.state, seat)
        return choose(RULES, game.seats, OPTIONS, view, seat, request.param, seed=0)

    return move


def test_it_blocks_the_loss_of_a_rich_land(bot):
    game = table(holds(A, SEIZURE), holds(B, LAWYER), owns(B, [VALLEY, GOLD, GOLD, GOLD]))
    assert bot(game.when(A, mv.DestroyLand(SEIZURE, B, 0)), B) == mv.Block(LAWYER)


def test_it_builds_on_its_final_turn(bot):
    assert bot(table(FINAL_TURN, holds(A, GOLD), owns(A, [VALLEY])), A) == mv.Build(GOLD, 0)


def test_it_does_not_sell_when_nothing_can_be_lost_any_more(bot):
    assert bot(table(FINAL_TURN, owns(A, [SEISMIC, GOLD, GOLD])), A) == mv.EndTurn()


def test_it_strikes_the_rival_who_stands_between_it_and_the_win(bot):
    lands = owns(A, [COVE, GOLD]), owns(B, [COVE, NORMAL]), owns(C, [SEISMIC, NORMAL, GOLD])
    game = table([ev.LastRoundBegan(C)], holds(A, BALL), *lands)
    assert bot(game, A) == mv.DestroyBuilding(BALL, C, 0, GOLD)


def dealt(seats, rng, **given):
    options = resolve_options(RULES, given)
    return advance(RULES, RULES.initial(seats, options), RULES.setup(seats, options, rng))


@pytest.mark.parametrize(("seats", "given"), [(2, {}), (3, {"fire_sale": False}), (5, {})])
def test_the_strong_bots_rules_of_thumb_beat_first_thoughts(seats, given):
    def policy(state, seat, rng):
        return (RULES.playout_move if seat else sharp_move)(state, seat, rng)

    def share_of_the_win(rng):
        return play_out(RULES, seats, dealt(seats, rng, **given), None, rng, rng, policy).shares[0]

    assert sum(share_of_the_win(QuickRng(number)) for number in range(80)) > 1.25 * 80 / seats


def test_the_strong_bots_estimate_mostly_names_the_winner_late_in_a_game():
    right = 0
    for rng in map(QuickRng, range(60)):
        state = dealt(3, rng)
        while len(state.deck) > 20:
            state = step(RULES, state, state.mover, sharp_move(state, state.mover, rng), rng)
        guess = sharp_outlook(state)
        shares = play_out(RULES, 3, state, None, rng, rng, sharp_move).shares
        right += shares[guess.index(max(guess))]
    assert right > 30
