"""A new log is held to the present rules of a table, and an old one to those of its day."""

import pytest

from tests.engine.table_rules.tables import DAY, SECOND, Sitting
from tests.support.lab import ADD_2, PASS
from tests.support.lab.labgames import SHOWDOWN, Pass
from turnstream.contracts import commands as c
from turnstream.contracts import entries as e
from turnstream.contracts.entries import HOST, ORDER
from turnstream.engine.table import Stamp


def forged(game, actor, entry):
    game.log.records.append(game.game.write(Stamp(actor, "key", game.now), entry))
    return game


def timed(**more):
    return Sitting.of("ada", "bo", clock_seconds=20, undo=True, **more)


def bo_timed_out(**more):
    game = timed(**more).move("ada", PASS).move("bo", ADD_2)
    return game.wait(20 * SECOND).call_time()


ONCE_ALLOWED = {
    "a rated pause alone": (timed, "ada", e.ClocksPaused()),
    "an early timeout": (timed, HOST, e.SeatHandedToBot(0, "normal", "timeout")),
    "emptying one's own seat": (
        lambda **more: timed(**more).do("ada", c.Resign()),
        "ada",
        e.SeatLeft(0, True),
    ),
    "an undo past an absent player's move": (bo_timed_out, "ada", e.Undone(0, 4)),
    "abandoning without a warning": (timed, HOST, e.TableAbandoned("forgotten")),
    "sitting down after a removal": (
        lambda **more: Sitting(**more).do("bo", c.Join()).do("ada", c.RemovePlayer(0)),
        "bo",
        e.SeatTaken(0, "bo"),
    ),
}

NEVER_ALLOWED = {
    "T18": (timed, "ada", e.WinClaimed(0)),
    "T13": (timed, HOST, e.OutageExcused(0, DAY)),
    "T12": (timed, "bo", e.SeatHurried(0, 1)),
    "T19": (timed, HOST, e.AbandonmentAnnounced(2 * DAY)),
    "T11": (timed, "bo", e.PauseAnswered(1, True)),
    "do not give it": (
        lambda: Sitting().do("ada", c.Join()).do("bo", c.Join()),
        "ada",
        e.TableStarted(None, True, (1, 0)),
    ),
}


@pytest.mark.parametrize("name", ONCE_ALLOWED)
def test_what_the_first_edition_allowed_passes_only_in_its_own_logs(name):
    table, actor, entry = ONCE_ALLOWED[name]
    old, new = (forged(table(edition=edition), actor, entry) for edition in (1, 2))
    assert old.verdict().ok, old.verdict().reason
    assert (new.verdict().ok, new.verdict().bad_version) == (False, new.table.version)


@pytest.mark.parametrize("words", NEVER_ALLOWED)
def test_a_new_entry_is_checked(words):
    table, actor, entry = NEVER_ALLOWED[words]
    assert words in forged(table(), actor, entry).verdict().reason


def test_a_move_must_be_what_its_standing_order_makes():
    for order, ok in (("pass", True), ("win", False), (None, False)):
        game = timed()
        game.log.records.append(game.game.move(Stamp(ORDER, "key", game.now), 0, Pass(), order))
        assert game.verdict().ok is ok


@pytest.mark.parametrize(("made", "finished", "ok"), [(1, 1, True), (1, 2, True), (2, 1, False)])
def test_resigned_seats_are_ranked_by_the_edition_that_finished_the_game(made, finished, ok):
    game = Sitting.of("ada", "bo", rules=SHOWDOWN, edition=made)
    game.game.table_rules = finished
    for seat, player in enumerate(("ada", "bo")):
        game.do(player, c.Resign()).bot_move(seat, {"type": "Pick", "n": 111})
    assert {one.rank for one in game.table.result.standings} == set(range(1, finished + 1))
    assert game.verdict().ok is ok
