"""`turnstream up` and `turnstream service` as processes."""

import json
import signal
import socket
import sys

import psutil
import pytest

from tests.support import lab as lab_games
from tests.support.playing import play, refusal, started_table
from tests.support.quick import not_quick
from tests.support.system import System, turnstream
from tests.support.waiting import eventually, free_port
from turnstream.engine.audit import audit_file

pytestmark = not_quick


def assert_all_end(processes):
    def alive():
        return [p for p in processes if p.is_running() and p.status() != psutil.STATUS_ZOMBIE]

    eventually(lambda: not alive(), what="every process ends")


def assert_one_line(done, *words):
    assert done.returncode == 2, done.stderr
    (line,) = done.stderr.splitlines()
    assert all(word in line for word in words), line


def test_a_game_survives_every_way_of_stopping(tmp_path):
    # A path too long for a Unix socket, with a space in it.
    with System(tmp_path / ("a long name " * 9)) as system:
        up = system.up()
        players = [system.player("Ada"), system.player("Bo")]
        table, acknowledged = started_table(players, bots=1), []
        assert_one_line(
            turnstream("up", "--data", system.data, "--port", free_port()), "is in use", "data"
        )
        for how in (signal.SIGINT, signal.SIGTERM, signal.SIGKILL, "everything"):
            acknowledged += play(players, table, moves=8)
            family = up.family()
            if how == "everything":
                up.kill_family()
            else:
                up.popen.send_signal(how)
                assert up.popen.wait(30) == (-how if how == signal.SIGKILL else 0)
            if how in (signal.SIGINT, signal.SIGTERM):
                assert_all_end(family)
            up = system.up()
            assert_all_end(family)
            assert players[0].view(table)["version"] >= acknowledged[-1]
        acknowledged += play(players, table)
        log = players[0].log(table)
    entries = [json.loads(line) for line in log.splitlines()[1:-1]]
    ends = {entry["command_id"]: entry["version"] for entry in entries}
    moves = [e for e in entries if e["type"] == "MoveMade" and e["actor"] != "bot"]
    assert [ends[move["command_id"]] for move in moves] == acknowledged
    assert audit_file(log).ok
    assert "Traceback" not in system.output()


def test_up_has_one_partition_until_a_worker_joins_and_its_tables_go_on(tmp_path):
    def status():
        return json.loads(system.run("status", "--json").stdout)

    with System(tmp_path) as system:
        system.up()
        players = [system.player("Ada"), system.player("Bo")]
        table = started_table(players)
        assert status()["partitions"] == 1
        system.service("dragon")
        eventually(lambda: status()["partitions"] == 4)
        assert len(play(players, table, moves=3)) == 3
        eventually(lambda: not started_table(players).startswith("0-"))


def test_up_restarts_what_dies_and_goes_on_without_a_broken_game(tmp_path):
    env = lab_games.install(tmp_path / "games", {"tally": "TALLY", "broken": "MISSING"})
    with System(tmp_path, env) as system:
        up = system.up()
        assert "going on without broken" in system.output()
        players = [system.player("Ada"), system.player("Bo")]
        table = started_table(players, "tally", bots=1)
        play(players, table, moves=3)
        for child in up.family()[1:]:
            child.kill()
        play(players, table)
        assert players[0].view(table)["status"] == "finished"


def test_services_run_alone_in_any_order_and_a_game_that_is_down_waits(tmp_path, redis_url):
    with System(tmp_path, lab_games.install(tmp_path / "games"), redis=redis_url) as system:
        probes = free_port()
        system.service("gateway", system.port)
        tally = system.service("tally", probes)
        for name in ("bots", "showdown", "sessions"):
            system.service(name)
        system.wait_until_ready()
        system.wait_until_ready(f"http://127.0.0.1:{probes}")
        system.wait_for_game("showdown")
        ada, bo = system.player("Ada"), system.player("Bo")
        table = started_table([ada, bo], "tally")
        updates = ada.updates(table)
        next(updates)

        assert tally.stop() == 0
        eventually(lambda: not ada.table(table)["available"])
        error = refusal(system.client(ada.token, patience=0).view, table)
        assert (error.status, error.code) == (503, "ruleset_unavailable")
        other = started_table([ada], "showdown", bots=1)
        play([ada], other)
        assert ada.view(other)["status"] == "finished"

        system.service("tally")
        system.wait_for_game("tally")
        version = ada.move(table, lab_games.ADD_1)
        assert next(update for update in updates if update["events"])["version"] == version


def test_up_runs_with_spawned_services_as_it_does_on_a_mac(tmp_path):
    (program := tmp_path / "spawning").write_text(
        f"#!{sys.executable}\n"
        "import multiprocessing\n"
        "from turnstream.cli import main, supervisor\n"
        "if __name__ == '__main__':\n"
        "    supervisor.PROCESSES = multiprocessing.get_context('spawn')\n"
        "    main()\n"
    )
    program.chmod(0o700)
    with System(tmp_path, games="dragon") as system:
        up, ada = system.up(program), system.player()
        assert len(play([ada], started_table([ada], bots=1), moves=2)) == 2
        family = up.family()
        assert sum("spawn_main" in str(one.cmdline()) for one in family[0].children()) > 6
        up.popen.kill()
        assert_all_end(family)


def test_a_port_in_use(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert_one_line(turnstream("up", "--data", tmp_path, "--port", port), f"port {port}", "use")


@pytest.mark.parametrize("command", [("up", "--port", 0), ("service", "sessions")])
def test_an_unreachable_redis_is_named_without_its_password(command):
    port = free_port()
    done = turnstream(*command, env={"TURNSTREAM_REDIS": f"redis://:hunter2@127.0.0.1:{port}"})
    assert_one_line(done, f"cannot reach Redis at redis://127.0.0.1:{port}")
    assert "hunter2" not in done.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("service", "chess", "--redis", "unix:///none"), "choose from gateway"),
        (("service", "sessions"), "needs --redis"),
        (("service", "sessions", "--redis", "localhost"), "bad Redis URL"),
        (("up", "--port", "many"), "--port"),
        (("up", "--partitions", "0"), "--partitions must be 1 to"),
        (("sideways",), "sideways"),
    ],
)
def test_bad_input_gets_one_line(arguments, cause):
    assert_one_line(turnstream(*arguments), cause)
