"""A full disk, a power cut, a full Redis and a lost archive file, as an operator meets them."""

import json
import sys
from contextlib import suppress

import httpx
import pytest

from tests.support import lab as lab_games
from tests.support import storage_faults as faults
from tests.support.lab import ADD_1
from tests.support.playing import play, refusal, started_table
from tests.support.system import System, turnstream
from tests.support.waiting import eventually
from turnstream.cli.embedded.append_only_file import newest_part
from turnstream.cli.embedded.server import PrivateRedis
from turnstream.engine.errors import BadInput
from turnstream.store import keys


def tally_only(directory, **settings):
    return System(directory, lab_games.install(directory / "games"), games="tally", **settings)


def detail_of(url):
    """The cause that a 503 gives."""
    with suppress(httpx.TransportError):
        answer = httpx.get(url)
        return answer.json()["detail"] if answer.status_code == 503 else ""
    return ""


def test_up_outlasts_a_full_disk_and_a_power_cut_and_loses_no_move(tmp_path):
    with tally_only(tmp_path) as system:
        up, files = system.up(), system.data / "redis"
        ada, bo = system.player("Ada"), system.player("Bo")
        table = started_table([ada, bo], "tally")
        version = ada.move(table, ADD_1)

        faults.fill_disk([one.pid for one in up.family()], files)
        eventually(lambda: "the disk is full" in up.output.read_text())
        error = refusal(system.client(ada.token, patience=0).move, table, ADD_1)
        assert (error.status, "the host's disk is full" in str(error)) == (503, True)
        faults.free_disk([one.pid for one in up.family()])
        assert ada.move(table, ADD_1, version) > version
        assert "the disk has room again" in up.output.read_text()

        # The power fails, and the disk is full again when it comes back.
        up.kill_family()
        faults.zero_tail(files, torn=b"*1\r\n$5\r\nMULTI\r\n*3\r\n$3\r\nSET\r\n$9\r\nZebedee")
        limited = 'ulimit -S -f 20 && exec "$@"'
        command = (sys.executable, "-m", "turnstream.cli", "up", "--data", system.data)
        env = {"TURNSTREAM_PORT": system.port, "TURNSTREAM_REWRITE_EVERY": 1}
        up = system.start("-c", limited, "sh", *command, env=env, program="/bin/sh")
        eventually(lambda: "disk is full" in detail_of(f"{system.url}/api/v1/rulesets"), 60)
        faults.free_disk([up.popen.pid])
        eventually(lambda: "is running at" in up.output.read_text(), 90)
        assert "are set aside in" in up.output.read_text()
        assert ada.view(table)["state"]["totals"] == [2, 0]
        eventually(lambda: not faults.files_holding(files, "Zebedee"), what="the tail is deleted")
    assert "Traceback" not in system.output()


def test_the_private_redis_never_cuts_off_what_follows_a_damaged_length(tmp_path):
    with PrivateRedis(tmp_path) as private, private._client() as client:
        client.set("first", "x" * 100)
        client.set("acknowledged", "later")
    part = newest_part(tmp_path / "redis")
    whole = part.read_bytes()
    part.write_bytes(damaged := whole.replace(b"$100", b"$900"))
    with pytest.raises(BadInput, match="where acknowledged moves may lie"), PrivateRedis(tmp_path):
        pass
    assert part.read_bytes() == damaged

    # Redis refuses a transaction with no end too, though the file ends in a whole line.
    part.write_bytes(whole + b"*1\r\n$5\r\nMULTI\r\n")
    (left_by_a_kill := tmp_path / "redis/temp-rewriteaof-1.aof").touch()
    with PrivateRedis(tmp_path) as private, private._client() as client:
        assert client.get("acknowledged") == b"later"
    assert not left_by_a_kill.exists()


def test_a_full_redis_can_be_read_and_emptied_after_a_restart(fleet, store):
    services = ("gateway", "sessions", "dragon", "projections", "scoring", "notifications", "bots")
    members = fleet.add_all(*services)
    ada, bo, cy = (fleet.player(name, patience=0) for name in ("Ada", "Bo", "Cy"))
    timed = started_table([bo, cy], clock_seconds=600)
    running, ended = started_table([ada, bo]), ada.create_table("dragon", 2)
    ada.post(f"/tables/{ended}/cancel")
    for member in members:
        member.stop()
    fleet.members.clear()
    store.kill()
    store.start("--maxmemory", 1)

    fleet.add_all(*services)
    ada, bo, cy = (fleet.client(one.token, patience=0) for one in (ada, bo, cy))
    eventually(lambda: not store.client.exists(keys.log(ended)), what="it is archived early")
    mover, view = next((one, view) for one in (bo, cy) if (view := one.view(timed))["legal"])
    error = refusal(mover.move, timed, view["legal"][0])
    assert (error.status, "memory is full" in str(error)) == (503, True)
    assert "Redis is full" in fleet.run("status").stdout

    erased = ada.get("/me")["player_id"]
    ada.send("DELETE", "/me")
    bo.post(f"/tables/{running}/claim")
    eventually(lambda: not store.client.exists(keys.log(running)), what="it ends and is archived")
    assert bo.view(running)["status"] == "finished"
    eventually(lambda: not store.client.keys(f"ts:{{player:{erased}*"))
    assert "partition interrupted" not in fleet.output()
    faults.free_redis(store.client)
    assert fleet.client(mover.token).move(timed, view["legal"][0]) > view["version"]


def test_a_lost_archive_file_costs_a_backup_only_its_own_table(tmp_path):
    backups = tmp_path / "backups"
    settings = {"archive_after": 0, "backups": backups, "backup_every": 2, "backups_kept": 1}
    with tally_only(tmp_path, **settings) as system:
        system.up()
        players = [system.player("Ada"), system.player("Bo")]
        missing, damaged, kept = tables = [started_table(players, "tally") for _ in range(3)]
        for table in tables:
            play(players, table)
        archive = tmp_path / "archive"
        eventually(lambda: len(list(archive.rglob("*.gz"))) == 3)
        eventually(lambda: list(backups.glob("*Z.backup")), 60)

        with (
            faults.lost_archive_file(archive, missing),
            faults.lost_archive_file(archive, damaged, leaving=b"no gzip"),
        ):
            done = system.run("backup", file := tmp_path / "partial.backup")
            named = [line.split()[2] for line in done.stderr.splitlines() if "left out" in line]
            assert (done.returncode, named) == (1, [missing, damaged])
            eventually(lambda: "lacks tables" in system.output(), 60)
            assert len(list(backups.glob("*Z.backup"))) == 1
            status = system.run("status")
            assert (status.returncode, "lacks tables" in status.stdout) == (1, True)
            failed = json.loads(system.run("audit-all", "--json").stdout)["failed"]
            assert failed.keys() == {missing, damaged}

    with tally_only(tmp_path / "new") as new:
        done = turnstream("restore", file, "--data", new.data, env=new.env)
        assert (done.returncode, missing in done.stderr) == (1, True), done.stderr
        new.up()
        ada = new.client(players[0].token)
        assert ada.view(kept)["status"] == "finished"
        assert refusal(ada.view, missing).code == "table_not_found"
        eventually(lambda: len(ada.get("/leaderboards/tally")["items"]) == 2)
        assert "Traceback" not in new.output()
