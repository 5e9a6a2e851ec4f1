"""Bots, reviews, simulations and the arena value what wins in each kind of game."""

import pytest

from tests.fixtures.kinds import Chain, Lowest, LowPairs, Pairs, Together
from tests.support.examples import example
from tests.support.lab.labgames import Add, Pass, Totals
from turnstream import arena
from turnstream.engine import NoOptions
from turnstream.engine.audit import audit, read_log
from turnstream.engine.bots import choose, review
from turnstream.engine.offline import OfflineGame
from turnstream.engine.options import resolve_options
from turnstream.engine.simulation import Series, Tally, balance_report, play_all
from turnstream.engine.simulation.tally import wilson


@pytest.mark.parametrize(
    ("kind", "totals", "seat", "best"),
    [
        (Pairs, (0, 1, 0, 0), 2, Add(2)),
        (LowPairs, (0, 1, 0, 0), 2, Pass()),
        (Together, (1, 0, 0), 1, Add(1)),
        (Together, (0, 0), 1, Add(2)),  # The game is lost already, but the score still counts.
        (Together, (0,), 0, Add(1)),
        (Lowest, (1, 0, 0), 1, Pass()),
        (Lowest, (0,), 0, Pass()),
    ],
)
def test_a_bot_plays_for_what_wins(kind, totals, seat, best):
    assert choose(kind(), len(totals), NoOptions(), Totals(totals, seat), seat, "normal", 1) == best


def simulated(rules, bots, games):
    series = Series(rules, resolve_options(rules, {}), bots, games, seed=1, logged=True)
    tally = Tally(series)
    for game in play_all(series, 1):
        tally.add(game)
    assert audit(read_log(game.log), lambda *_: rules).ok
    return tally.summary(1)


def test_normal_beats_random_in_a_cooperative_game():
    cairns = example("cairns")
    weak, good = (simulated(cairns, (level,) * 2, 6) for level in ("random", "normal"))
    assert weak.wins == [0, 0]
    assert good.wins[0] == good.wins[1] >= 3
    assert good.shared_games == 0
    assert good.by_bot["normal"].interval == wilson(good.wins[0], 6)
    assert "Won together" in balance_report(cairns, good)


def test_normal_beats_random_with_blanks_where_the_lowest_score_wins():
    bots = simulated(example("headcount"), ("normal", "random"), 10).by_bot
    assert bots["normal"].wins > bots["random"].wins
    assert bots["normal"].mean_score < bots["random"].mean_score


def test_a_simulation_counts_by_team_and_a_teams_win_is_not_shared():
    summary = simulated(Pairs(), ("random",) * 4, 40)
    first, second = summary.groupings()["team"].values()
    assert summary.wins == [first.wins, second.wins] * 2
    assert 0 < summary.shared_games == first.wins + second.wins - 40 < 20
    assert summary.by_bot["random"].interval == wilson(first.wins + second.wins, 80)


def test_a_bot_fills_in_a_blank_rather_than_make_the_only_listed_move():
    rules = Chain()
    assert choose(rules, 2, NoOptions(), rules.initial(2, None), 0, "normal", 1) != Pass()


def reviewed(rules, *moves):
    game = OfflineGame(rules, NoOptions(), ["random"] * len(moves), "review")
    for seat, move in enumerate(moves):
        game.play(seat, move)
    return review(rules, game.log)


def test_a_review_gives_each_seat_the_chances_of_its_side():
    points = reviewed(LowPairs(), Pass(), Add(2), Add(1), Pass()).points
    assert all(one.chances[:2] == one.chances[2:] for one in points)
    assert points[2].chances[0] > 0.75
    assert points[-1].chances == [1, 0, 1, 0]


def test_a_review_asks_a_game_that_has_its_own_guess():
    class Guessing(Pairs):
        def win_chances(self, state, rng):
            return [0, 0.5, 0, 0.5]

    assert reviewed(Guessing(), Add(2), Pass(), Add(2), Pass()).points[1].chances[1] > 0.95


def test_a_review_of_a_cooperative_game_finds_the_move_that_lost_it():
    course = reviewed(Together(), Add(1), Add(2))
    assert [one.chances[0] for one in course.points] == pytest.approx([1 / 9, 1 / 3, 0], abs=0.06)
    assert [(one.seat, one.swing > 0) for one in course.turns] == [(0, True), (1, False)]
    assert reviewed(Together(), Pass()).points[-1].chances == [0]


@pytest.mark.parametrize(
    ("kind", "moves", "rewards"),
    [
        (Pairs, [Add(1), Pass(), Pass(), Pass()], [1, 0, 1, 0]),
        (Together, [Add(1), Add(1)], [1, 1]),
        (Together, [Add(1), Add(2)], [0, 0]),
        (Lowest, [Add(2)], [-2]),
    ],
)
def test_the_arena_rewards_a_whole_side(kind, moves, rewards):
    env = arena.env(kind(), len(moves))
    env.reset(seed=1)
    for move in moves:
        env.step(env.encoding.moves.index(move))
    assert list(env.rewards.values()) == rewards


def test_in_the_arena_proposals_take_the_spare_actions():
    env = arena.env(Chain())
    env.reset(seed=1)
    assert [move["type"] for move in env.legal_moves().values()] == ["Pass", "Say", "Say", "Say"]
    env.step(env.bot_action())
    env.step(0)
    assert list(env.rewards.values()) == [1, 0]
