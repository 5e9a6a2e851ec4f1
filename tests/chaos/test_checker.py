"""Every claim of the checker can fail: here, on a real history with one fact changed."""

import copy
import time

import pytest
from msgspec.structs import replace

from tests.chaos import checker
from tests.chaos.history import Attempt, Spell
from tests.chaos.workload import Workload
from tests.support.fleet import Fleet
from tests.support.servers import Server
from tests.support.waiting import eventually
from turnstream.engine.audit import read_log


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    directory = tmp_path_factory.mktemp("checker")
    with Server(directory / "redis") as store, Fleet(directory, store.url) as fleet:
        fleet.add_all("gateway", "sessions", "projections", "scoring", "railways")
        with Workload([fleet.url], rulesets=["railways"]) as workload:
            history = workload.finish()
        eventually(
            lambda: not list(checker.check_counts(history, checker.lists_of(history, fleet)))
        )
        yield history, fleet


class Evidence:
    def __init__(self, history, fleet):
        self.history = copy.deepcopy(history)
        (self.game,) = self.history.games
        self.moves = self.history.moves
        self.made = next(move for move in self.moves if move.outcome == "acknowledged")
        self.updates = next(iter(self.game.updates.values()))
        self.file = fleet.client().log(self.game.table_id)
        self.log = read_log(self.file)
        self.keys = fleet.client().get("/host")["public_keys"]

    def broken(self):
        return {one.claim for one in checker.check_game(self.game, self.moves, self.log, self.keys)}

    def log_twice(self):
        last = next(entry for entry in reversed(self.log.entries) if entry.type == "MoveMade")
        index = self.log.entries.index(last)
        again = replace(last, actor=self.made.player.player_id, command_id=self.made.key)
        self.log.entries[index] = again


@pytest.fixture
def evidence(played):
    evidence = Evidence(*played)
    assert evidence.broken() == set()
    return evidence


def test_an_acknowledged_move_that_is_not_in_the_log(evidence):
    evidence.moves.append(lost := copy.copy(evidence.made))
    lost.key = "lost"
    assert evidence.broken() == {"acknowledged"}


@pytest.mark.parametrize(("status", "claim"), [(200, "acknowledged"), (None, "unknown")])
def test_a_move_that_is_in_the_log_twice(evidence, status, claim):
    evidence.made.attempts[:] = [evidence.made.attempts[0]._replace(status=status)]
    evidence.log_twice()
    assert claim in evidence.broken()


def test_a_refused_move_that_is_in_the_log(evidence):
    evidence.made.attempts[:] = [Attempt(0, 1, 409, "stale")]
    assert evidence.broken() == {"refused"}


def test_a_repeat_that_gets_another_answer(evidence):
    evidence.made.attempts.append(Attempt(time.monotonic(), time.monotonic(), 409, "stale"))
    assert evidence.broken() == {"repeated"}


def test_a_move_that_nobody_sent(evidence):
    evidence.moves.remove(evidence.made)
    assert evidence.broken() == {"unsent"}


@pytest.mark.parametrize("index", [3, -1])
def test_an_update_that_never_came(evidence, index):
    evidence.updates.remove([update for update in evidence.updates if update.events][index])
    assert evidence.broken() == {"order"}


def test_a_receipt_from_another_history(evidence):
    evidence.updates[3] = evidence.updates[3]._replace(hash="0" * 64)
    assert evidence.broken() == {"audit"}


def test_a_log_that_was_changed(evidence):
    evidence.log = read_log(evidence.file.replace(b'"at":1', b'"at":2', 1))
    assert evidence.broken() == {"audit"}


def test_a_bystander_that_stands_still_or_meets_an_error(played):
    history = copy.deepcopy(played[0])
    made = [move.attempts[-1] for move in history.moves if move.outcome == "acknowledged"]
    spell = Spell("crowd_alone", set(), made[2].ended, made[2].ended, made[14].ended)
    history.spells.append(spell)

    def found():
        return [
            one.detail.split(", ")[1].split(":")[0] for one in checker.check_bystanders(history)
        ]

    assert found() == []
    spell.ended = made[8].ended
    spell.reads["overloaded"] += 1
    history.moves[0].attempts.append(Attempt(made[3].began, made[3].ended, 503, "timeout"))
    assert found() == ["tables stood still", "moves failed", "reads failed"]
    spell.hit = {"railways"}
    assert found() == ["no other table was running", "reads failed"]


def test_a_game_that_never_finished(played):
    history, fleet = copy.deepcopy(played[0]), played[1]
    history.games[0].table_id = "0-aaaaaaaaaaaaaaaa"
    assert {one.claim for one in checker.check_play(history, fleet)} == {"finished"}


def test_a_game_that_was_rated_or_listed_twice(played):
    history, lists = played[0], checker.lists_of(*played)
    lists["/leaderboards/railways"][0]["games"] += 1
    lists["/tables finished"] *= 2
    assert {one.claim for one in checker.check_counts(history, lists)} == {"rated", "listed"}


def test_a_projection_that_differs_from_its_rebuild(played):
    history, fleet = played
    lists = checker.lists_of(history, fleet)
    lists["/leaderboards/railways"][0]["rating"] += 1
    (violation,) = checker.check_rebuild(history, fleet, lists)
    assert (violation.claim, violation.detail.split()[0]) == ("rebuild", "/leaderboards/railways")


def test_only_the_ratings_of_a_game_that_is_rated_anew_may_change():
    def lists(rating, games=2):
        return {
            "/leaderboards/build": [{"player_id": "p1", "rating": rating, "games": games}],
            "/players/p1": [{"ruleset": "build", "rating": rating, "games": games}],
        }

    def differences(after, rated_anew):
        old, new = (checker.without_ratings(one, rated_anew) for one in (lists(1000), after))
        return sum(old[path] != new[path] for path in old)

    assert differences(lists(1010), {"build"}) == 0
    assert differences(lists(1010), set()) == differences(lists(1000, 3), {"build"}) == 2
