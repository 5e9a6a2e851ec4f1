from typing import ClassVar

import pytest

from tests.engine.bots.toys import Bid, Bids, Heap, HeapOptions, Nim, SealedBids, Take
from turnstream.engine import Effort, NoOptions, rank
from turnstream.engine.bots import LEVELS, choose
from turnstream.engine.bots.effort import IMAGINED_MOVES
from turnstream.engine.game import BrokenRules


class CountedNim(Nim):
    decided = 0

    def decide(self, state, seat, move, rng):
        self.decided += 1
        return super().decide(state, seat, move, rng)


def take(stones, level="normal", seed=0, rules=None):
    return choose(rules or Nim(), 2, HeapOptions(), Heap(stones), 0, level, seed)


@pytest.mark.parametrize("stones", [2, 3, 5, 6, 7])
def test_normal_plays_an_ending_right_with_no_help_from_the_game(stones):
    assert take(stones) == Take(stones % 4)


@pytest.mark.parametrize("stones", [9, 10, 11])
def test_strong_reads_the_replies_that_random_play_outs_miss(stones):
    assert take(stones, "strong") == Take(stones % 4)


def test_random_makes_every_legal_move():
    assert {take(9, "random", seed) for seed in range(30)} == {Take(1), Take(2), Take(3)}


@pytest.mark.parametrize("level", ["random", "normal"])
def test_a_seed_fixes_the_choice(level):
    seeds = [1, 2, 3, "four", "five", b"six"]
    first = [take(100, level, seed) for seed in seeds]
    assert first == [take(100, level, seed) for seed in seeds]
    assert len(set(first)) > 1


@pytest.mark.parametrize("level", LEVELS)
def test_a_forced_move_takes_no_thought(level):
    rules = CountedNim()
    assert take(1, level, rules=rules) == Take(1)
    assert rules.decided == 0


def test_a_seat_that_is_not_to_move_is_told_so():
    with pytest.raises(ValueError, match="seat 1 is not to move"):
        choose(Nim(), 2, HeapOptions(), Heap(5), 1, "normal", 0)


@pytest.mark.parametrize("stones", [9, 300, 10**9])
def test_the_default_budget_holds_however_long_the_game(stones):
    rules = CountedNim()
    take(stones, rules=rules)
    assert 100 < rules.decided < 1.5 * IMAGINED_MOVES["normal"]


def test_a_sudden_win_is_seen_in_a_game_whose_end_is_out_of_reach():
    class Trapdoor(Nim):
        """Endless, unless the first move takes one stone."""

        def result(self, state):
            won = state == Heap(10**9 - 1, seat=1)
            return rank([{"door": 1}, {"door": 0}]) if won else None

    assert {take(10**9, seed=seed, rules=Trapdoor()) for seed in range(3)} == {Take(1)}


def test_a_game_with_an_estimate_is_played_by_it():
    class Judged(Nim):
        efforts: ClassVar = {"normal": Effort(playouts=12, depth=0)}

        def evaluate(self, state):
            return [(seat == state.seat) == bool(state.stones % 4) for seat in (0, 1)]

    assert [take(stones, rules=Judged()) for stones in (401, 402, 403)] == [*map(Take, (1, 2, 3))]


def test_an_effort_is_the_total_for_the_decision():
    class Budgeted(CountedNim):
        efforts: ClassVar = {"normal": Effort(playouts=60, depth=4)}

        def playout_move(self, state, seat, rng):
            return Take(1)

    take(500, rules=(rules := Budgeted()))
    assert rules.decided == 60 * (1 + 4)


@pytest.mark.parametrize("stones", [30, 300])
def test_a_budget_of_moves_holds_for_short_play_outs_and_long_ones(stones):
    class Budgeted(CountedNim):
        efforts: ClassVar = {"normal": Effort(playouts=5000, moves=9000)}

        def sample(self, view, seat, options, rng):
            return view  # With a `sample` of its own, a game's tree proves nothing, so it runs on.

    take(stones, rules=(rules := Budgeted()))
    assert 5000 < rules.decided < 9500


def test_a_level_may_have_a_policy_of_its_own():
    def perfect(state, seat, rng):
        return Take(state.stones % 4 or 1)

    class Schooled(Nim):
        efforts: ClassVar = {"normal": Effort(playouts=6, policy=perfect)}

    assert [take(stones, rules=Schooled()) for stones in (81, 82, 83)] == [*map(Take, (1, 2, 3))]


def test_a_level_may_have_its_own_candidates_and_a_policy_for_its_own_seat():
    movers = {"own": set(), "others": set()}

    def policy(whose):
        return lambda state, seat, rng: movers[whose].add(seat) or Take(1)

    class Schooled(Nim):
        efforts: ClassVar = {
            "normal": Effort(
                playouts=6,
                policy=policy("others"),
                own_policy=policy("own"),
                candidates=lambda state, seat: [Take(1), Take(2)],
            )
        }

    assert take(3, rules=Schooled()) == Take(1)  # Taking all three is no candidate.
    assert movers == {"own": {0}, "others": {1}}


@pytest.mark.parametrize("playouts", [12, 120], ids=["race", "tree"])
def test_a_level_may_have_an_estimate_of_its_own(playouts):
    def knowing(state):
        return [(seat == state.seat) == bool(state.stones % 4) for seat in (0, 1)]

    class Schooled(Nim):
        efforts: ClassVar = {"normal": Effort(playouts, depth=0, evaluate=knowing)}

        def evaluate(self, state):
            return knowing(state)[::-1]

    assert [take(stones, rules=Schooled()) for stones in (401, 402, 403)] == [*map(Take, (1, 2, 3))]


def test_easy_sometimes_overlooks_the_best_move():
    missed = sum(take(3, "easy", seed) != Take(3) for seed in range(60))
    assert 3 < missed < 25


def test_only_candidates_are_searched_and_the_first_wins_a_tie():
    class Advised(Nim):
        efforts: ClassVar = {"normal": Effort(playouts=20, depth=2)}

        def candidates(self, state, seat):
            return [Take(2), Take(1)][-state.stones :]

    assert take(500, rules=Advised()) == Take(2)
    assert take(3, rules=Advised()) != Take(3)


def test_search_overrules_the_order_of_candidates():
    class Misled(Nim):
        def candidates(self, state, seat):
            return self.legal(state, seat)

    assert take(3, rules=Misled()) == Take(3)


@pytest.mark.parametrize("bids", [(None, None, None), (-1, None, None), (-1, None, -1)])
@pytest.mark.parametrize("playouts", [24, 240], ids=["race", "tree"])
def test_sealed_simultaneous_unhashable_bids(bids, playouts):
    class Budgeted(SealedBids):
        efforts: ClassVar = {"normal": Effort(playouts)}

    assert choose(Budgeted(), 3, NoOptions(), Bids(bids), 1, "normal", 0) == Bid([3])


def test_a_game_for_one_is_played_for_points():
    assert choose(SealedBids(), 1, NoOptions(), Bids((None,)), 0, "normal", 0) == Bid([3])


def test_a_policy_that_breaks_the_rules_is_named():
    class Greedy(Nim):
        def playout_move(self, state, seat, rng):
            return Take(9)

    with pytest.raises(BrokenRules, match=r"nim proposed Take\(stones=9\).*N1"):
        take(20, rules=Greedy())
