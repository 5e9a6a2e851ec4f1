import math
from itertools import accumulate, pairwise, product

import pytest
from msgspec.structs import replace

from turnstream.contracts.scores import RatedResult, Skill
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


def test_among_equals_a_better_rank_never_earns_less_and_a_tie_earns_the_same():
    veteran = Skill(31, 2, 50)
    for seats, skill in product(range(2, 9), (NEWCOMER, veteran)):
        for ties in product((False, True), repeat=seats - 1):
            ranks = list(
                accumulate(
                    range(2, seats + 1), lambda last, n, t=ties: last if t[n - 2] else n, initial=1
                )
            )
            result = RatedResult(
                "0-t", "dragon", 0, tuple((str(n), rank) for n, rank in enumerate(ranks))
            )
            skills = {("dragon", str(n)): skill for n in range(seats)}
            earned = [one.rating for one in rate(result, skills).values()]
            assert [a == b for a, b in pairwise(earned)] == list(ties)
            assert earned == sorted(earned, reverse=True)


def test_tied_newcomers_gain_the_mean_of_their_places():
    tied, apart = (list(rate(game(*ranks), {}).values()) for ranks in ((1, 1, 3, 4), (1, 2, 3, 4)))
    assert [round(one.rating) for one in tied] == [1100, 1100, 1017, 868]
    assert tied[0].mu == pytest.approx((apart[0].mu + apart[1].mu) / 2)


def test_games_without_a_tie_have_exactly_the_effect_that_release_0_1_0_gave_them():
    skills = {}
    for ranks in ((1, 2, 3, 4), (3, 1, 2), (2, 1), (4, 3, 1, 2), (1, 3, 2)):
        skills |= rate(game(*ranks), skills)
    assert [(one.mu, one.sigma) for one in skills.values()] == [
        (22.05987699110364, 7.476756556385565),
        (26.237551443483177, 7.333294565371559),
        (28.883646719798477, 7.511708958351369),
        (22.965595071288327, 7.9516055955698475),
    ]


def test_two_teams_get_the_figures_of_weng_and_lin_s_update():
    skills = {("dragon", "a"): Skill(30, 4, 9)}
    variances = [sigma**2 + (25 / 300) ** 2 for sigma in (4, 25 / 3)]
    spread = (variances[0] + 3 * variances[1] + 2 * (25 / 6) ** 2) ** 0.5
    surprise = 1 - 1 / (1 + math.exp((50 - 55) / spread))

    a, b, c, d = rate(replace(game(1, 2, 1, 2), teams=(0, 1, 0, 1)), skills).values()
    assert (a.mu - 30, c.mu - 25) == pytest.approx([v / spread * surprise for v in variances])
    assert b == d
    assert b.mu == pytest.approx(50 - c.mu)


def test_one_against_three_is_an_even_match_among_equals():
    alone, *others = rate(replace(game(1, 2, 2, 2), teams=(0, 1, 1, 1)), {}).values()
    assert [one.mu for one in others] == pytest.approx([50 - alone.mu] * 3)
    beaten, *_ = rate(replace(game(2, 1, 1, 1), teams=(0, 1, 1, 1)), {}).values()
    assert alone.mu - 25 == pytest.approx(25 - beaten.mu)
