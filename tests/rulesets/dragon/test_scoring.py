import pytest

from tests.rulesets.dragon.positions import A, B, C, palace, player, strikes
from turnstream.rulesets.dragon import RULES
from turnstream.rulesets.dragon import events as e


def ends(*players, **fields):
    return strikes("peace", *players, month=12, options={"great_wall": False}, **fields)


def test_d14_palaces_court_ladies_and_privileges_score_every_month():
    courtier = player(palace("court_lady", "court_lady"), palace("craftsman"))
    game = strikes("peace", courtier, player(small_privileges=1, large_privileges=2))
    game.then_includes(e.MonthScored(palaces=(2, 1), court_ladies=(2, 0), privileges=(0, 5)))
    assert game.state.totals() == (4, 6)


def test_d15_persons_score_2_and_monks_their_buddhas_times_their_floors():
    temple = player(palace("old_monk", "young_monk", floors=3), palace("old_monk"))
    points = ends(temple, player(palace("craftsman"))).state.points
    assert (points["persons"], points["monks"]) == ((6, 2), (2 * 3 + 1 * 3 + 2 * 1, 0))


@pytest.mark.parametrize(
    ("yuan", "rice", "fireworks", "points"),
    [(2, 0, 0, 0), (1, 1, 0, 1), (4, 2, 3, 4), (0, 0, 3, 2)],
)
def test_d15_goods_sell_for_2_yuan_and_each_full_3_yuan_score_1(yuan, rice, fireworks, points):
    game = ends(player(yuan=yuan, rice=rice, fireworks=fireworks), player(yuan=3))
    assert game.state.points["money"] == (points, 1)


def test_d16_most_points_win_and_a_tie_goes_to_turn_order():
    game = ends(player(), player(yuan=9), player(), order=(C, A, B))
    ranking = [(one.seat, one.rank, one.score) for one in RULES.result(game.state)]
    assert ranking == [(B, 1, 11), (C, 2, 10), (A, 3, 10)]
    assert RULES.tie_break(game.state, C, A) == "turn_order"


def test_the_standings_break_each_score_down_by_source():
    game = ends(player(small_privileges=1), player(), points={"research": (7, 0)})
    assert RULES.result(game.state)[0].sources == {
        "palaces": 1,
        "court_ladies": 0,
        "privileges": 1,
        "research": 7,
        "mongols": 0,
        "festivals": 0,
        "wall": 0,
        "super_event": 0,
        "persons": 4,
        "monks": 3,
        "money": 2,
    }
