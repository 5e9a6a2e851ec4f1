"""Turn clocks, and forgotten tables."""

import json
import time

from tests.support import lab as lab_games
from tests.support.lab import ADD_1
from tests.support.lab.labgames import TALLY
from tests.support.playing import moves_made, next_turn, play, refusal, started_table
from tests.support.system import System
from tests.support.waiting import eventually
from turnstream.engine.audit import audit_file
from turnstream.eventlog.clocks import Uptime, deadline
from turnstream.sessions.clocks import seen_up


def test_a_deadline_moves_by_the_part_of_each_outage_that_fell_in_the_turn():
    assert deadline(10_000, 60, []) == 70_000
    assert deadline(10_000, 60, [(0, 5_000), (80_000, 90_000)]) == 70_000
    assert deadline(10_000, 60, [(5_000, 15_000)]) == 75_000
    assert deadline(10_000, 60, [(60_000, 100_000), (105_000, 106_000)]) == 111_000


def test_only_a_long_gap_is_an_outage():
    assert seen_up(Uptime(1_000), 2_100) == Uptime(2_100)
    assert seen_up(Uptime(1_000), 9_000) == Uptime(9_000, ((1_000, 9_000),))


def test_a_clock_that_began_before_the_first_sighting_runs_from_that():
    assert deadline(10_000, 60, seen_up(None, 500_000).outages) == 560_000


def test_a_bot_takes_a_timed_out_seat_until_its_player_returns(ada, bo):
    table = started_table([ada, bo], "tally", clock_seconds=3, rated=False)
    shown = ada.table(table)
    assert shown["deadlines"][0] >= shown["updated_at"] + 3000 and shown["deadlines"][1] is None
    eventually(lambda: bo.view(table)["legal"])
    ada.post(f"/tables/{table}/pause")

    assert ada.table(table)["players"][0]["bot"] == "normal"
    assert refusal(ada.move, table, ADD_1).code == "seat_held_by_bot"
    for player in (ada, bo):
        player.post(f"/tables/{table}/resume")
    play([ada, bo], table)
    lines = [json.loads(line) for line in ada.log(table).splitlines()]
    dealt, timeout = (
        next(line for line in lines if line.get("type") == kind)
        for kind in ("TableDealt", "SeatHandedToBot")
    )
    assert timeout["data"] == {"seat": 0, "bot": "normal", "reason": "timeout"}
    assert timeout["at"] - dealt["at"] >= 3000
    verdict = audit_file(ada.log(table), lambda *_: TALLY)
    assert verdict.ok, verdict


def test_paused_clocks_do_not_run(ada, bo):
    paused = started_table([ada, bo], "tally", clock_seconds=4, rated=False)
    assert refusal(bo.post, f"/tables/{paused}/pause").code == "not_creator"
    ada.post(f"/tables/{paused}/pause")
    running = started_table([ada, bo], "tally", clock_seconds=5, rated=False)
    eventually(lambda: ada.table(running)["players"][0]["bot"])
    ada.post(f"/tables/{running}/pause")
    shown = ada.table(paused)
    assert (shown["players"][0]["bot"], shown["deadlines"]) == (None, [None, None])
    ada.post(f"/tables/{paused}/pause", paused=False)
    eventually(lambda: ada.table(paused)["players"][0]["bot"])


def test_a_rated_pause_is_agreed_keeps_the_time_and_ends_by_itself(ada, bo):
    table = started_table([ada, bo], "tally", clock_seconds=600, increment_seconds=10)
    deadline = ada.table(table)["deadlines"][0]
    bo.post(f"/tables/{table}/pause", ask=True, seconds=2)
    assert not ada.table(table)["paused"]
    ada.post(f"/tables/{table}/pause/answer", agree=True)
    paused = ada.table(table)
    assert paused["time_left"] == [deadline - (paused["paused_until"] - 2000), None]
    running = eventually(lambda: (shown := ada.table(table))["deadlines"][0] and shown)
    assert running["updated_at"] >= paused["paused_until"]
    assert running["deadlines"][0] == running["updated_at"] + paused["time_left"][0]


def test_a_bank_is_not_charged_for_the_time_that_its_game_was_down(host):
    ada, bo = host.players(2)
    game = host.add_game("tally")
    table = started_table([ada, bo], "tally", clock_seconds=600, increment_seconds=0)
    began = time.monotonic()
    eventually(lambda: host.redis.keys("ts:*:uptime"))
    assert game.stop() == 0
    time.sleep(5)
    host.add_game("tally")
    ada.move(table, ADD_1)
    used = 600 - ada.view(table)["banks"][0] / 1000
    assert used <= time.monotonic() - began - 4
    assert "OutageExcused" in [event["type"] for event in ada.events(table)]


def test_a_clock_under_the_hosts_shortest_is_refused(server):
    error = refusal(server.player().create_table, "dragon", 2, clock_seconds=59)
    assert (error.status, error.detail) == (422, "a clock needs at least 60 seconds")


def test_a_clock_survives_a_restart_and_does_not_count_the_outage(tmp_path):
    with System(tmp_path, lab_games.install(tmp_path / "games"), shortest_clock=1) as system:
        up = system.up()
        ada, bo = system.player("Ada"), system.player("Bo")
        table = started_table([ada, bo], "tally", clock_seconds=8, rated=False)
        due = ada.table(table)["deadlines"][0]
        up.stop()
        stopped = time.time() * 1000
        time.sleep(max(0, due - stopped) / 1000 + 1)
        restarted = time.time() * 1000
        system.up()
        assert next_turn([bo], table)[0] is bo
        ada.post(f"/tables/{table}/pause")
        assert ada.table(table)["players"][0]["bot"] == "normal"
        for player in (ada, bo):
            player.post(f"/tables/{table}/resume")
        play([ada, bo], table)
        lines = map(json.loads, ada.log(table).splitlines())
        timeout = next(line for line in lines if line.get("type") == "SeatHandedToBot")
        assert timeout["at"] >= due + (restarted - stopped)


def test_forgotten_tables_are_abandoned_and_sealed(tmp_path):
    with System(tmp_path, lab_games.install(tmp_path / "games"), abandon_after=4) as system:
        system.up()
        ada, bo = system.player("Ada"), system.player("Bo")
        running, never_started = started_table([ada, bo], "tally"), ada.create_table("tally", 2)
        for table in (running, never_started):
            *_, last = ada.updates(table)
            warning, end = ada.events(table)[-2:]
            assert (warning["type"], end["data"]) == (
                "AbandonmentAnnounced",
                {"reason": "forgotten"},
            )
            assert ada.table(table)["ended_at"] >= warning["data"]["abandon_at"]
            assert (last["view"]["status"], last["view"]["result"]) == ("abandoned", None)
            verdict = audit_file(ada.log(table), lambda *_: TALLY)
            assert verdict.ok, verdict
        assert refusal(ada.move, running, ADD_1).code == "game_over"


def test_a_stand_in_makes_the_overdue_move_and_then_waits_for_its_player(tmp_path):
    games = lab_games.install(tmp_path / "games")
    with System(tmp_path, games, shortest_clock=1, stand_in_delay=3600) as system:
        system.up()
        ada = system.player("Ada")
        table = ada.create_table("tally", 2, clock_seconds=1)
        ada.add_bot(table, "normal")  # It always passes.
        ada.start(table)
        eventually(lambda: moves_made(ada, table) >= 2 and ada.table(table)["to_move"] == [0])
        ada.post(f"/tables/{table}/pause")
        time.sleep(1)
        assert moves_made(ada, table) == 2
        ada.post(f"/tables/{table}/resume")
        assert ada.view(table)["legal"]


def test_a_table_without_a_clock_still_gives_the_servers_time(ada):
    shown = ada.table(ada.create_table("tally", 2))
    assert shown["now"] >= shown["updated_at"]
