"""An operator's commands."""

import json
import stat

import httpx
import msgspec
import pytest
import redis
from prometheus_client.parser import text_string_to_metric_families

from tests.support import lab as lab_games
from tests.support.lab import ADD_1
from tests.support.playing import next_turn, play, refusal, started_table
from tests.support.system import System, turnstream
from tests.support.waiting import eventually
from turnstream.store import keys


def use_default_files(system):
    del system.env["TURNSTREAM_SIGNING_KEY"], system.env["TURNSTREAM_ARCHIVE"]


@pytest.fixture(scope="module")
def system(tmp_path_factory):
    directory = tmp_path_factory.mktemp("operating")
    env = lab_games.install(directory / "games")
    with System(directory, env, archive_after=0, log_level="debug") as system:
        use_default_files(system)
        system.up()
        yield system


@pytest.fixture
def players(system):
    return [system.player("Ada"), system.player("Bo")]


def metrics(system):
    families = text_string_to_metric_families(httpx.get(f"{system.url}/metrics").text)
    return {
        (sample.name, sample.labels.get("service")): sample.value
        for family in families
        for sample in family.samples
    }


def test_status_and_metrics_show_moves_latency_lag_and_ownership(system, players):
    moves = len(play(players, started_table(players, "tally"), moves=5))
    done = turnstream("status", "--data", system.data, "--json")
    found = json.loads(done.stdout)
    assert (done.returncode, found["healthy"], found["moves"]) == (0, True, moves)
    (tally,) = [service for service in found["services"] if service["name"] == "tally@1"]
    assert tally["holders"] == tally["workers"] * found["partitions"]
    assert found["latency_ms"]["tally@1"] > 0
    assert "tally@1" in system.run("status").stdout

    # A game that was announced, has no worker, and has a command waiting since 1970.
    with redis.Redis.from_url(system.redis_url) as store:
        gone = {**msgspec.msgpack.decode(store.hget(keys.RULESETS, "tally@1")), "id": "gone"}
        store.hset(keys.RULESETS, "gone@1", msgspec.msgpack.encode(gone))
        store.xadd(keys.commands(0, "gone@1"), {"m": ""}, "1-0")
        assert system.run("status").returncode == 1
        eventually(lambda: ("turnstream_workers", "gone@1") in metrics(system))
        shown = metrics(system)
        store.hdel(keys.RULESETS, "gone@1")
    assert shown["turnstream_system_moves_total", None] == moves
    assert shown["turnstream_answer_seconds_count", None] >= moves
    assert shown["turnstream_consumer_lag_seconds", "gone@1"] > 10**9
    assert shown["turnstream_partitions_unheld", "gone@1"] == found["partitions"]
    assert shown["turnstream_partitions_unheld", "tally@1"] == 0


def test_follow_prints_entries_with_the_correlation_ids_of_the_service_log(system, players):
    table = started_table(players, "showdown")
    following = system.start("table", "follow", table, "--json", "--redis", system.redis_url)
    eventually(lambda: "TableDealt" in following.output.read_text())
    play(players, table)
    assert following.popen.wait(30) == 0
    lines = [json.loads(line) for line in following.output.read_text().splitlines()]
    assert [line["version"] for line in lines] == list(range(1, len(lines) + 1))
    assert [line["type"] for line in lines[-3:]] == ["MoveMade", "Picked", "TableFinished"]
    assert not any("data" in line for line in lines)
    assert f'"correlation_id": "{lines[-1]["correlation_id"]}"' in system.output()
    assert "Picked {'seat': 0" in system.run("table", "follow", table, "--reveal").stdout


def test_a_lost_link_is_reissued_and_a_player_erased(system):
    player = system.player("Zoë Lost")
    assert system.run("players", "list", "zoë").stdout == f"{player.player_id} Zoë Lost\n"
    link = system.run("players", "reissue", player.player_id, "--public-url", "https://club.test/")
    assert link.stdout.startswith("https://club.test/#token=")
    assert refusal(player.get, "/me").status == 401
    again = system.client(link.stdout.strip().partition("=")[2])
    assert again.get("/me")["name"] == "Zoë Lost"
    assert system.run("players", "erase", player.player_id).returncode == 0
    assert refusal(again.get, "/me").status == 401
    assert system.run("players", "reissue", player.player_id).returncode == 2


def test_a_backup_made_during_play_restores_into_a_new_data_directory(system, players, tmp_path):
    ada = players[0]
    finished = started_table(players, "tally")
    play(players, finished)
    with redis.Redis.from_url(system.redis_url) as store:
        eventually(lambda: not store.exists(keys.log(finished)), what="it is archived")
    ada.post(f"/tables/{finished}/chat", text="well played")
    eventually(lambda: ada.player_id in json.dumps(ada.get("/leaderboards/tally")))
    running, waiting = started_table(players, "dragon", bots=1), ada.create_table("tally", 2)
    before = play(players, running, moves=3)[-1]

    file = tmp_path / "backup.gz"
    backing_up = system.start("backup", file, "--redis", system.redis_url)
    for _ in range(60):
        if backing_up.popen.poll() is None:
            play(players, running, moves=1)
    assert backing_up.popen.wait(60) == 0, backing_up.output.read_text()
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert "already holds Turnstream data" in system.run("restore", file).stderr

    with System(tmp_path / "new", {"PYTHONPATH": system.env["PYTHONPATH"]}) as new:
        use_default_files(new)
        cut = tmp_path / "cut.gz"
        cut.write_bytes(file.read_bytes()[:-5])
        assert "damaged" in turnstream("restore", cut, "--data", new.data, env=new.env).stderr
        done = turnstream("restore", file, "--data", new.data, env=new.env)
        assert done.returncode == 0, done.stderr
        new.up()
        ada_again, bo_again = (new.client(player.token) for player in players)

        assert ada_again.log(finished) == ada.log(finished)
        for path in (f"/tables/{finished}/chat", "/leaderboards/tally", "/host"):
            eventually(lambda path=path: ada_again.get(path) == ada.get(path), what=path)
        assert bo_again.join(waiting) == 1
        ada_again.start(waiting)
        ada_again.move(waiting, ADD_1)
        assert next_turn([ada_again, bo_again], running)[1]["version"] >= before
        play([ada_again, bo_again], running)
        assert json.loads(new.run("audit-all", "--json").stdout)["ok"]


def test_audit_all_finds_a_log_that_was_changed_in_redis(system, players):
    table = started_table(players, "tally")
    players[0].move(table, ADD_1)
    assert system.run("audit-all").returncode == 0
    with redis.Redis.from_url(system.redis_url) as store:
        entries = store.xrange(keys.log(table))
        store.delete(keys.log(table))
        for entry_id, fields in entries:
            store.xadd(
                keys.log(table), {"m": fields[b"m"].replace(b"\xa1n\x01", b"\xa1n\x02")}, entry_id
            )
    done = system.run("audit-all", "--json")
    failed = json.loads(done.stdout)["failed"]
    assert (done.returncode, list(failed)) == (1, [table])
    assert failed[table].startswith("entry 6:")


def test_with_no_server_running_a_command_says_so(tmp_path):
    done = turnstream("status", "--data", tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert f"no server is running in {tmp_path}" in done.stderr
