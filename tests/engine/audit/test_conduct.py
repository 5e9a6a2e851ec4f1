"""A host that holds the real key still cannot log what the platform does not allow."""

import pytest

from tests.fixtures.bids import RULES, Bids, Burn
from tests.fixtures.tables import HOST_KEY, HOST_PUBLIC, Hosted, parse, resealed
from turnstream.contracts import entries as e
from turnstream.contracts.entries import BOT, HOST, ORDER
from turnstream.contracts.tables import Origin
from turnstream.engine.audit import audit_file
from turnstream.engine.shapes import to_plain

DEALT = Hosted().table.version
LOWEST = e.StandingOrderSet(1, "lowest", True)
TIMED_OUT = e.SeatHandedToBot(1, "normal", "timeout")
RESIGNED = e.SeatHandedToBot(1, "normal", "resigned")


def verdict_on(log):
    return audit_file(log, lambda *_: RULES, key=HOST_PUBLIC)


def unstarted():
    return Hosted(start=False).write("ada", e.SeatTaken(0, "ada"))


def timed_out():
    return Hosted(clock_seconds=60).write(HOST, TIMED_OUT)


def asked_to_undo():
    return Hosted(undo=True).bid(0).bid(1).write("ada", e.UndoRequested(0, DEALT))


def played_on():
    view = to_plain(RULES.view(Hosted().bid(0).game.state, 1))
    return Hosted(origin=Origin("t0", 20, "0" * 64, 1, view), secret="fresh")


ALLOWED = {
    "an own undo": lambda: Hosted(undo=True).bid(0).write("ada", e.Undone(0, DEALT)),
    "an agreed undo": lambda: (
        asked_to_undo()
        .write("bo", e.UndoAnswered(1, True))
        .write("cy", e.UndoAnswered(2, True))
        .write(HOST, e.Undone(0, DEALT))
    ),
    "a withdrawn undo": lambda: asked_to_undo().write("ada", e.UndoAnswered(0, False)),
    "a standing order": lambda: Hosted().write("bo", LOWEST).bid(1, ORDER, min),
    "a return after a timeout": lambda: timed_out().bid(1).write("bo", e.SeatResumed(1)),
    "a resignation": lambda: Hosted().write("bo", RESIGNED),
    "a replacement": lambda: (
        timed_out().write("ada", e.SeatLeft(1, True)).write("di", e.SeatTaken(1, "di"))
    ),
    "a pause": lambda: timed_out().write("ada", e.ClocksPaused()).write(HOST, e.ClocksResumed()),
    "playing on": played_on,
}

FORBIDDEN = {
    "its actor does not hold seat 1": lambda: Hosted().bid(1, "ada"),
    "its actor does not hold seat 2": lambda: Hosted().bid(2, BOT),
    "a bot had seat 1": lambda: timed_out().bid(1, "bo"),
    "seat 0 was not to move": lambda: Hosted().bid(0).forge("ada", e.MoveMade(0, {})),
    "the table has no such seat": lambda: Hosted().forge("ada", e.MoveMade(-1, {})),
    "breaks rule 1": lambda: Hosted().forge("ada", e.MoveMade(0, {"type": "Bid", "card": 99})),
    "its data is malformed": lambda: Hosted().forge("ada", e.MoveMade(0, {"type": "Win"})),
    "no standing order of seat 0": lambda: Hosted().bid(0, ORDER, min),
    "no standing order of seat 1": lambda: Hosted().write("bo", LOWEST).bid(1, ORDER, max),
    "StandingOrderSet is not allowed": lambda: Hosted().write("ada", LOWEST),
    "allows no undo": lambda: Hosted().bid(0).forge("ada", e.Undone(0, DEALT)),
    "may not take seat 0 back": lambda: (
        Hosted(undo=True).move(0, Burn()).forge("ada", e.Undone(0, DEALT))
    ),
    "had not agreed": lambda: (
        asked_to_undo().write("bo", e.UndoAnswered(1, True)).write("ada", e.Undone(0, DEALT))
    ),
    "UndoAnswered is not allowed": lambda: asked_to_undo().write("ada", e.UndoAnswered(1, True)),
    "no clock was running": lambda: Hosted().write(HOST, TIMED_OUT),
    "its time cannot have run out": lambda: Hosted(clock_seconds=60).bid(1).write(HOST, TIMED_OUT),
    "SeatHandedToBot is not allowed": lambda: Hosted().write("ada", RESIGNED),
    "had resigned": lambda: Hosted().write("bo", RESIGNED).write("bo", e.SeatResumed(1)),
    "replace only one who has timed out": lambda: Hosted().write("ada", e.SeatLeft(1, True)),
    "already taken": lambda: Hosted().write("di", e.SeatTaken(1, "di")),
    "already had a seat": lambda: unstarted().write("ada", e.SeatTaken(1, "ada")),
    "seats another player": lambda: unstarted().write("ada", e.SeatTaken(1, "bo")),
    "still empty": lambda: unstarted().write("ada", e.TableStarted(None, False)),
    "cannot be rated": lambda: (
        unstarted()
        .write("ada", e.SeatTaken(1, bot="random"))
        .write("bo", e.SeatTaken(2, "bo"))
        .write("ada", e.TableStarted(None, True))
    ),
    "there is one deal": lambda: Hosted().forge(HOST, e.TableDealt()),
    "needs a later version": lambda: Hosted().write(HOST, e.RulesetUpgraded(1)),
    "already ended": lambda: Hosted().finish().write(HOST, e.TableAbandoned("operator")),
    "the rules do not end the game here": lambda: Hosted().forge(HOST, e.TableFinished(())),
}


@pytest.mark.parametrize("name", ALLOWED)
def test_allowed(name):
    verdict = verdict_on(ALLOWED[name]().finish().export())
    assert (verdict.reason, verdict.status) == (None, "finished")


@pytest.mark.parametrize("words", FORBIDDEN)
def test_forbidden(words):
    table = FORBIDDEN[words]()
    last = table.log.records[-1]
    verdict = verdict_on(table.export())
    assert words in verdict.reason
    assert verdict.bad_version == last.version - len(last.facts) + 1


@pytest.mark.parametrize("table", [unstarted, lambda: Hosted().bid(0)])
def test_an_abandoned_table_passes(table):
    verdict = verdict_on(table().write(HOST, e.TableAbandoned("forgotten")).export())
    assert (verdict.ok, verdict.status) == (True, "abandoned")


def test_a_log_cannot_be_sealed_before_the_end():
    assert "sealed before the game's end" in verdict_on(Hosted().bid(0).export()).reason


def test_a_resigned_seat_ranks_last():
    standings = verdict_on(Hosted().write("bo", RESIGNED).finish().export()).result.standings
    assert (standings[-1].seat, standings[-1].rank) == (1, 3)


def test_an_upgraded_table_is_replayed_under_its_last_version():
    class Fixed(Bids):
        version = 2

    log = Hosted().bid(0).write(HOST, e.RulesetUpgraded(2)).finish().export()
    verdict = audit_file(log, lambda game, version: {("bids", 2): Fixed()}[game, version])
    assert (verdict.ok, verdict.ruleset_version) == (True, 2)


def test_the_position_of_a_table_that_plays_on_follows_from_the_seed():
    lines = parse(played_on().finish().export())
    (deal,) = (line for line in lines if line.get("type") == "PositionDealt")
    deal["data"]["state"]["deck"].reverse()
    assert verdict_on(resealed(lines, HOST_KEY)).bad_version == deal["version"]


def test_a_header_with_too_many_seats_is_refused_before_any_is_made():
    header, *rest = parse(Hosted().finish().export())
    assert verdict_on(resealed([{**header, "seats": 10**12}, *rest], HOST_KEY)).bad_version == 0
