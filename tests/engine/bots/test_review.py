from itertools import pairwise
from typing import ClassVar

import pytest
from msgspec.structs import replace

from tests.engine.bots.toys import Bid, HeapOptions, Nim, SealedBids, Take
from turnstream.contracts import entries
from turnstream.contracts.log import Log
from turnstream.contracts.tables import Settings
from turnstream.engine import Effort, NoOptions, QuickRng, rank
from turnstream.engine.bots import Review, review
from turnstream.engine.game import Game
from turnstream.engine.offline import OfflineGame
from turnstream.engine.options import resolve_options
from turnstream.engine.registry import load_ruleset
from turnstream.engine.table import Stamp

STAMP = Stamp("someone", "command", 0)


class ExpertNim(Nim):
    efforts: ClassVar = {"strong": Effort(playouts=45)}

    def playout_move(self, state, seat, rng):
        return Take(state.stones % 4 or 1)


def nim(stones, takes):
    offline = OfflineGame(ExpertNim(), HeapOptions(stones), ["random"] * 2, "review")
    for turn, taken in enumerate(takes):
        offline.play(turn % 2, Take(taken))
    return offline


def versions_of_moves(log):
    return [record.version for record in log.records if record.facts[0].type == "MoveMade"]


def test_the_blunder_is_the_turning_point():
    # Seat 0 leaves 16 and 12, and then 9 where 8 would have won.
    log = nim(17, [1, 1, 3, 1, 2, 1, 1, 3, 1, 3]).log
    moves, found = versions_of_moves(log), review(ExpertNim(), log)
    chance = {point.version: point.chances[0] for point in found.points}
    assert list(chance)[1:] == moves
    assert chance[moves[3]] > 0.7 and chance[moves[4]] < 0.3
    worst = min(found.turns, key=lambda turn: turn.swing)
    assert (worst.version, worst.seat) == (moves[4], 0)
    assert worst.swing == pytest.approx(chance[moves[4]] - chance[moves[3]], abs=1e-3)
    assert found.points[-1].chances == [0, 1]
    assert found == review(ExpertNim(), log)


def test_a_game_that_was_never_in_doubt_has_no_turning_point():
    class Rigged(ExpertNim):
        def result(self, state):
            return None if state.stones else rank([{"favour": 1}, {"favour": 0}])

    found = review(Rigged(), nim(5, [1, 1, 3]).log)
    assert found.turns == []
    assert all(point.chances[0] > 0.95 for point in found.points)


def test_a_shared_win_is_split():
    class Quick(SealedBids):
        efforts: ClassVar = {"strong": Effort(playouts=20)}

    offline = OfflineGame(Quick(), NoOptions(), ["random"] * 3, "tie")
    for seat, coins in enumerate((3, 0, 3)):
        offline.play(seat, Bid([coins]))
    assert review(Quick(), offline.log).points[-1].chances == [0.5, 0, 0.5]


def test_moves_that_were_taken_back_are_left_out():
    start = nim(5, []).log
    log = replace(start, header=replace(start.header, settings=Settings(undo=True)))
    game = Game.from_log(ExpertNim(), log)
    dealt = game.table.version
    log.records.append(game.move(STAMP, 0, Take(3)))
    log.records.append(game.write(STAMP, entries.Undone(0, dealt)))
    log.records += [game.move(STAMP, turn % 2, Take(n)) for turn, n in enumerate((1, 1, 3))]
    found = review(ExpertNim(), log)
    assert [point.version for point in found.points] == [dealt, *versions_of_moves(log)[1:]]


def test_an_abandoned_game_ends_in_an_estimate():
    offline = nim(9, [1])
    offline.log.records.append(offline.game.write(STAMP, entries.TableAbandoned("cancelled")))
    assert 0.7 < review(ExpertNim(), offline.log).points[-1].chances[0] < 1


def test_a_table_that_was_never_dealt_has_an_empty_review():
    log = nim(9, []).log
    assert review(ExpertNim(), Log(log.header, log.secret, log.records[:2])) == Review([], [])


def test_a_very_long_game_keeps_to_the_budget():
    class Counted(ExpertNim):
        efforts: ClassVar = {"strong": Effort(playouts=30, depth=10)}
        decided = 0

        def decide(self, state, seat, move, rng):
            self.decided += 1
            return super().decide(state, seat, move, rng)

    found = review(rules := Counted(), nim(1001, [1] * 1001).log)
    assert len(found.points) == 1002
    assert rules.decided < 10 * 30 * 15


@pytest.mark.parametrize("game_id", ["dragon", "railways", "build"])
def test_a_real_game_gets_a_smooth_chart_that_ends_with_the_winner(game_id, monkeypatch):
    rules, rng = load_ruleset(game_id), QuickRng(3)
    monkeypatch.setattr(type(rules), "efforts", {"strong": Effort(playouts=12)})
    offline = OfflineGame(rules, resolve_options(rules, {}), ["random"] * 3, "review")
    while to_move := offline.game.to_move():
        offline.play(to_move[0], rules.playout_move(offline.game.state, to_move[0], rng))
    points = review(rules, offline.log).points
    assert all(sum(point.chances) == pytest.approx(1, abs=1e-3) for point in points)
    assert all(0 <= chance <= 1 for point in points for chance in point.chances)
    winner = offline.game.table.result.standings[0].seat
    assert points[-1].version == offline.game.table.version
    assert points[-1].chances[winner] == max(points[-1].chances)
    course = [point.chances[winner] for point in points]
    assert sum(abs(after - before) for before, after in pairwise(course)) / len(course) < 0.06
