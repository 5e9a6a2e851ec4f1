"""The limits on repeated games: what they stop, and what they leave alone."""

import random

from msgspec.structs import replace

from turnstream.contracts.scores import RatedResult
from turnstream.scoring.rivalries import Ledger

DAY = 24 * 3600 * 1000


def game(*order, day=0, gave_up=()):
    """A game that these players finished in this order."""
    ranks = tuple((player, rank) for rank, player in enumerate(order, 1))
    return RatedResult("0-t", "chess", day * DAY, ranks, gave_up=tuple(gave_up))


def ratings(games, limited=True):
    ledger = Ledger()
    for one in games:
        ledger.enter(one if limited else replace(one, gave_up=None))
    return {player: round(skill.rating) for (_, player), skill in ledger.skills.items()}


def test_an_account_that_only_resigns_gives_one_win():
    games = [game("a", "sock", day=day, gave_up=["sock"]) for day in range(8)]
    assert ratings(games)["a"] == 1138 < ratings(games, limited=False)["a"]


def test_any_number_of_such_accounts_give_two_wins():
    games = [game("a", sock, gave_up=sock) for sock in "stuvwxyz"]
    assert ratings(games)["a"] == ratings(games[:2], limited=False)["a"]
    crowds = [game("a", x, y, gave_up=x + y) for x, y in ("st", "ts", "uv", "vu", "wx", "yz")]
    assert ratings(crowds)["a"] == ratings(crowds[:3])["a"]


def test_three_wins_in_a_row_count_and_six_once_the_other_has_won():
    wins = [game("a", "b", day=day) for day in range(30)]
    assert ratings(wins) == ratings(wins[:3], limited=False)
    turned = [*wins, game("b", "a", day=30)]
    more = [game("a", "b", day=day) for day in range(31, 60)]
    assert ratings(turned + more) == ratings([*wins[:3], turned[-1], *more[:6]], limited=False)


def test_five_games_a_day_count():
    traded = [game(*order) for order in ("ba", "ba", "ab", "ab", "ab", *["ba", "ab"] * 20, "ba")]
    assert ratings(traded) == ratings(traded[:5], limited=False)
    assert ratings([*traded, game("a", "b", day=1)])["a"] > ratings(traded)["a"]


def test_a_loss_past_the_days_limit_ends_no_run():
    games = [*[game("a", "b")] * 5, game("b", "a"), game("a", "b", day=1)]
    assert ratings(games) == ratings(games[:3])


def test_a_partner_is_no_opponent():
    wins = [replace(game(*"abcd", day=day), teams=(0, 0, 1, 1)) for day in range(6)]
    wins = [replace(one, ranks=tuple(zip("abcd", (1, 1, 2, 2), strict=True))) for one in wins]
    assert ratings(wins)["a"] == ratings(wins[:3], limited=False)["a"]


def club_year(seed, seats, years=1):
    """Four friends play three games a week. At a table of two, the loser resigns, as in chess."""
    chance, strengths = random.Random(seed), {"a": 1.5, "b": 1, "c": 0.5, "d": 0}
    for number in range(3 * 52 * years):
        table = chance.sample(sorted(strengths), seats)
        order = sorted(table, key=lambda one: -chance.gauss(strengths[one], 1))
        yield game(*order, day=number // 3 * 7, gave_up=order[1:] if seats == 2 else ())


def test_four_friends_who_always_play_each_other_are_ranked_by_strength():
    for seats in (2, 4):
        years = [ratings(club_year(seed, seats)) for seed in range(10)]
        means = [sum(year[friend] for year in years) / len(years) for friend in "abcd"]
        assert means == sorted(means, reverse=True)
        assert means[0] > ratings(game("a", sock, gave_up=sock) for sock in "stuvwxyz")["a"]


def test_their_ratings_do_not_sink_over_the_years():
    for seats in (2, 4):
        first, fifth = (sum(ratings(club_year(0, seats, years)).values()) for years in (1, 5))
        assert fifth >= first
