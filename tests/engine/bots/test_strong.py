"""What `strong` does beyond a longer search: it proves outcomes, and keeps its search."""

from typing import ClassVar

import pytest
from msgspec.structs import replace

from tests.engine.bots.test_choose import CountedNim, take
from tests.engine.bots.toys import Coin, Heap, HeapOptions, Nim, Take, Tosses
from turnstream.engine import Effort, NoOptions, QuickRng, rank
from turnstream.engine.bots import Notebook, choose
from turnstream.engine.bots.decision import Decision
from turnstream.engine.bots.proof import narrowed


class Misguided(Nim):
    """Its rules of thumb only ever take one stone."""

    efforts: ClassVar = dict.fromkeys(("normal", "strong"), Effort(playouts=100, moves=20_000))

    def playout_move(self, state, seat, rng):
        return Take(1)

    def candidates(self, state, seat):
        return [Take(1)]


@pytest.mark.parametrize("stones", [2, 3])
def test_a_win_is_taken_though_the_game_does_not_list_it_as_a_candidate(stones):
    assert take(stones, "normal", rules=Misguided()) == Take(1)
    assert take(stones, "strong", rules=Misguided()) == Take(stones)


def test_a_move_that_lets_the_opponent_force_a_win_is_avoided():
    assert take(6, "strong", rules=Misguided()) == Take(2)


def test_a_lost_position_still_gets_a_move():
    assert take(4, "strong", rules=Misguided()) == Take(1)


def test_a_win_by_luck_is_no_proof():
    class OneCall(Coin):
        def result(self, state):
            return (
                rank([{"right": state.guessed[0]}, {"right": not state.guessed[0]}])
                if state.guessed
                else None
            )

    rules = OneCall()
    calls = rules.legal(Tosses(), 0)
    decision = Decision(rules, 2, NoOptions(), Tosses(), 0, QuickRng(0))
    assert narrowed(decision, calls, calls, 1000) == calls


@pytest.mark.parametrize("is_clear", [True, False])
def test_a_long_tree_search_stops_early_only_if_one_move_is_clearly_best(is_clear):
    class Judged(Nim):
        efforts: ClassVar = {"strong": Effort(playouts=3000, depth=0)}
        asked = 0

        def evaluate(self, state):
            self.asked += 1
            return [is_clear and state.stones == 498, 0]

    move = take(500, "strong", rules=(rules := Judged()))
    assert (move == Take(2) and rules.asked < 1200) if is_clear else rules.asked > 2900


def test_the_tree_stops_once_it_has_proved_a_win():
    assert take(13, "strong", rules=(rules := CountedNim())) == Take(1)
    assert rules.decided < 15_000


def decided_in(rules, heap, notebook):
    before = rules.decided
    move = choose(rules, 2, HeapOptions(), heap, 0, "strong", 0, notebook=notebook)
    return move, rules.decided - before


def test_the_tree_is_kept_through_the_opponent_s_reply():
    class Brief(CountedNim):
        efforts: ClassVar = {"strong": Effort(playouts=600)}

    first, _ = decided_in(Brief(), Heap(60), notebook := Notebook())
    (reply,) = (one for one in notebook.tree.children.values() if one.move == Take(1))
    before = reply.visits
    decided_in(Brief(), Heap(60 - first.stones - 1), notebook)
    assert before > 10
    assert sum(child.visits for child in reply.children.values()) == before - 1 + 600


class TwoSteps(CountedNim):
    """Seat 0 moves twice in a row from 200 stones. Its play-outs note where they began."""

    efforts: ClassVar = {"strong": Effort(playouts=60, depth=4)}

    def __init__(self):
        self.played_from = []

    def evolve(self, state, event):
        after = super().evolve(state, event)
        return replace(after, seat=0) if state.stones == 200 else after

    def playout_move(self, state, seat, rng):
        self.played_from.append(state)
        return Take(1)


def test_the_next_step_of_a_turn_does_not_repeat_the_play_outs_of_the_last():
    rules, notebook = TwoSteps(), Notebook()
    first, _ = decided_in(rules, Heap(200), notebook)
    between, kept = Heap(200 - first.stones), len(notebook.lines)
    assert kept > 10

    def times_tried(notebook):
        rules.played_from.clear()
        decided_in(rules, between, notebook)
        return [rules.played_from.count(Heap(between.stones - n, 1)) for n in (1, 2)]

    (known, other), (_, other_afresh) = times_tried(notebook), times_tried(None)
    assert known < other
    assert other > other_afresh


def test_notes_that_do_not_fit_the_view_change_nothing():
    rules, notebook = TwoSteps(), Notebook()
    decided_in(rules, Heap(200), notebook)
    assert decided_in(rules, Heap(150), notebook) == decided_in(rules, Heap(150), None)
