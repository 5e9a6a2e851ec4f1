import pytest

from tests.rulesets.dragon.positions import A, B, acting, palace, player, recruiting, strikes, wall
from turnstream.engine.bots import choose
from turnstream.rulesets.dragon import RULES
from turnstream.rulesets.dragon.moves import BuildWall, Recruit, TakeAction

FARMSTEAD = (palace("old_farmer", floors=2), palace("old_monk"), palace("court_lady"))


def choice(game):
    state = game.state
    return choose(RULES, game.seats, state.options, RULES.view(state, A), A, "normal", seed=0)


@pytest.mark.parametrize(
    ("event", "yuan", "action"), [("drought", 6, "harvest"), ("tribute", 2, "taxes")]
)
def test_a_bot_provides_for_the_months_event(event, yuan, action):
    game = acting(player(*FARMSTEAD, yuan=yuan, wall_tiles=()), month=9, event=event)
    assert choice(game) == TakeAction(action)


def test_a_bot_recruits_a_healer_before_a_contagion():
    game = recruiting(player(*FARMSTEAD), month=9, event="contagion")
    assert choice(game) == Recruit("old_healer")


def test_a_bot_completes_a_wall_in_which_it_has_many_tiles():
    game = acting(player(wall_tiles=("yuan",)), month=12, wall=wall(*[A] * 5, *[B, 2] * 3))
    assert choice(game) == BuildWall("yuan")


def test_the_estimate_of_a_finished_game_is_its_score():
    game = strikes("peace", player(), player(yuan=9), month=12, options={"great_wall": False})
    assert RULES.evaluate(game.state) == [10, 11]
