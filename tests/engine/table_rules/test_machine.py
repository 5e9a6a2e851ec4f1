"""The rules keep every promise, and the state machine notices when one rule is broken."""

from functools import partial

import pytest
from msgspec.structs import replace

from tests.engine.table_rules import machine, promises
from tests.engine.table_rules.promises import Broken
from tests.support.quick import not_quick
from turnstream.contracts import entries as e
from turnstream.engine import history
from turnstream.engine.seat_clocks import SeatClocks
from turnstream.engine.seating import Seating
from turnstream.engine.table import Table
from turnstream.engine.table_rules import endings, results, seats, timing, undoing
from turnstream.engine.table_rules.referee import Referee
from turnstream.notifications import news
from turnstream.scoring import ratings


def test_no_promise_is_broken():
    machine.run(tables=60)


def only(wanted, check, name, *more):
    return check(name, *more) if name == wanted else None


def always(answer):
    return lambda *_, **__: answer


def a_pause_refills(clocks, seats, at, run_only=SeatClocks.run_only):
    for seat in seats:
        if clocks.started[seat] is None:
            clocks.left[seat] = clocks.full
    run_only(clocks, seats, at)


def only_those_present_are_asked(table, checkpoints, point, who=undoing.who_must_agree):
    asked = who(table, checkpoints, point)
    return tuple(s for s in asked if table.players[s].in_person) if type(asked) is tuple else ()


def orders_make_entries(referee, order, active, set_order=Referee._set_order):
    answer = set_order(referee, order, active)
    if isinstance(answer, int):
        seat = referee._table.seat_of(referee._by.player_id)
        referee._write(e.StandingOrderSet(seat, order, active), referee._stamp.actor)
    return answer


def the_worse_rank_earns_more(skill, own, teams, ranks, updated=ratings._updated):
    return updated(skill, len(teams) - 1 - own, teams, ranks)


def everyone_may_gain(info, rated_result=ratings.rated_result):
    return (result := rated_result(info)) and replace(result, no_gain=())


def forgets_who_left(info, table_info=Table.info):
    whole = table_info(info)
    kept = tuple(replace(one, version=0) for one in whole.former_players)
    return replace(whole, former_players=kept)


BREAKAGES = {
    "a pause refills the clock": ("no free time", SeatClocks, "run_only", a_pause_refills),
    "an undo refills the clock": (
        "no free time",
        SeatClocks,
        "left_after_own_undo",
        lambda clocks, *_: clocks.full,
    ),
    "a rated pause needs no consent": ("no free time", timing, "_decides_alone", always(True)),
    "a rated pause never ends": ("no free time", timing, "_pause_length", always(None)),
    "a timeout can be outrun": (
        "no free time",
        Table,
        "bot_for",
        lambda table, wait: table.players[wait.seat].bot,
    ),
    "all who resign share a rank": (
        "no escape",
        results,
        "_place",
        lambda rank, resigned: (resigned is not None, rank * (resigned is None)),
    ),
    "a replaced player is not rated": ("no escape", results, "_left_by_own_fault", always(False)),
    "a stand-in earns rating": ("no escape", ratings, "rated_result", everyone_may_gain),
    "the win cannot be taken": ("no escape", endings, "may_take_the_win", always(())),
    "a player removes anyone": ("no power over a rival", seats, "may_replace", always(True)),
    "the removed sit down again": ("no power over a rival", seats, "was_removed", always(False)),
    "absence is consent": (
        "no power over a rival",
        undoing,
        "who_must_agree",
        only_those_present_are_asked,
    ),
    "powers do not pass on": ("no dead ends", Seating, "_pass_on_charge", always(None)),
    "an absent mover cannot be hurried": ("no dead ends", timing, "hurry", always([])),
    "a table is abandoned in good time": (
        "no dead ends",
        endings,
        "_a_mover_has_time",
        always(False),
    ),
    "a full table does not start": ("no dead ends", seats, "automatic_start", always(None)),
    "a rematch takes strangers": ("no dead ends", seats, "is_kept_for_others", always(False)),
    "each step is a new turn": ("told once", Table, "_continue_turn", always(None)),
    "the removed are not told": ("everyone is told", news, "_of_removals", always([])),
    "the past has the present's names": (
        "the past keeps its names",
        Table,
        "info",
        forgets_who_left,
    ),
    "ratings go against ranks": (
        "ratings follow ranks",
        ratings,
        "_updated",
        the_worse_rank_earns_more,
    ),
    "orders make entries": ("nothing leaks", Referee, "_set_order", orders_make_entries),
    "moves are shown to all": ("nothing leaks", history, "_entry_as_seen", lambda entry, _: entry),
    "seats are not shuffled": ("chance seats the players", Seating, "_reseat", always(None)),
}


@not_quick
@pytest.mark.parametrize("name", BREAKAGES)
def test_a_broken_rule_is_noticed(monkeypatch, name):
    promise, *patch = BREAKAGES[name]
    monkeypatch.setattr(*patch)
    # One broken rule can break several promises, and it is this one that must be noticed.
    monkeypatch.setattr(promises, "promise", partial(only, promise, promises.promise))
    with pytest.raises(Broken, match=f"^{promise}"):
        machine.run(tables=4000, shrink=False)
