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
from turnstream.engine.bots import choose
from turnstream.engine.options import resolve_options
from turnstream.rulesets.build import RULES
from turnstream.rulesets.build import events as ev
from turnstream.rulesets.build import moves as mv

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
