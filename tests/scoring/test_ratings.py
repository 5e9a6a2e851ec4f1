import pytest

from turnstream.contracts.scores import RatedResult
from turnstream.scoring.ratings import NEWCOMER, rate


def game(*ranks, ruleset="dragon"):
    return RatedResult("0-t", ruleset, 0, tuple(zip("abcd", ranks, strict=False)))


def test_a_first_duel_gives_the_figures_of_weng_and_lin_s_update():
    # Worked from the paper's algorithm 4, with sigma² raised by tau² first.
    variance = (25 / 3) ** 2 + (25 / 300) ** 2
    spread = (2 * (variance + (25 / 6) ** 2)) ** 0.5
    gain = variance / spread / 2
    sigma = (variance * (1 - variance**1.5 / spread**3 / 4)) ** 0.5

    winner, loser = rate(game(1, 2), {}).values()
    assert (winner.mu, loser.mu) == pytest.approx((25 + gain, 25 - gain))
    assert (winner.sigma, loser.sigma) == pytest.approx((sigma, sigma))
    assert [round(one.rating) for one in (NEWCOMER, winner, loser)] == [1000, 1138, 927]


def test_ratings_follow_ranks_not_seats_and_a_tie_is_equal():
    a, b, c, d = (skill.rating for skill in rate(game(4, 2, 1, 2), {}).values())
    assert c > b == pytest.approx(d)
    assert d > a


def test_an_upset_moves_more_than_an_expected_win():
    skills = rate(game(1, 2), {})
    expected, upset = rate(game(1, 2), skills), rate(game(2, 1), skills)
    a, b = skills
    assert upset[b].mu - skills[b].mu > expected[a].mu - skills[a].mu > 0


def test_each_game_has_its_own_ratings():
    skills = rate(game(1, 2), {})
    assert list(rate(game(1, 2, ruleset="build"), skills).values()) == list(skills.values())
