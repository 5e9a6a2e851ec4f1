"""Stored formats can gain fields.

The "later" release of these tests is this one with a new setting, and with a new field in a
platform entry and in the standings, each added as docs/contributing.md says.
"""

import ast
import gzip
import json
import shutil
import tarfile

import pytest

from tests.compat.names import ROOT
from tests.compat.test_stored import STORED, with_default_files
from tests.support.playing import play, refusal, started_table
from tests.support.system import turnstream

NEW_FIELDS = {
    "tables.py": ("Settings", "    spectators: bool = True\n"),
    "entries.py": ("SeatTaken", "    colour: str | None = None\n"),
    "results.py": ("Standing", "    medal: bool = False\n"),
}


@pytest.fixture(scope="module")
def later(tmp_path_factory):
    """The environment variables under which a process is of the later release."""
    source = tmp_path_factory.mktemp("later")
    contracts = source / "turnstream/contracts"
    shutil.copytree(ROOT / "libs/turnstream/contracts", contracts)
    for name, (struct, field) in NEW_FIELDS.items():
        text = (contracts / name).read_text("utf-8")
        (found,) = (one for one in ast.parse(text).body if getattr(one, "name", None) == struct)
        lines = text.splitlines(keepends=True)
        lines.insert(found.end_lineno, field)
        (contracts / name).write_text("".join(lines), "utf-8")
    return {"PYTHONPATH": source}


def audit(log, directory, env=None):
    (directory / "game.jsonl").write_bytes(log)
    done = turnstream("audit", directory / "game.jsonl", "--json", env=env)
    assert done.returncode == 0, done.stdout + done.stderr
    return json.loads(done.stdout)["logs"][0]


def test_a_later_release_audits_the_logs_of_this_one(later):
    done = turnstream("audit", ROOT / "tests/fixtures/logs", env=later)
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_later_release_exports_plays_on_and_backs_up_what_was_stored(tmp_path, later):
    release, backup = STORED / "0.1.0", tmp_path / "games.backup"
    then = json.loads(gzip.decompress((release / "answers.json.gz").read_bytes()))
    ((finished, log),), running = then["logs"].items(), then["running"][1]
    with with_default_files(tmp_path / "first", env=later) as system:
        with tarfile.open(release / "data.tar.gz") as data:
            data.extractall(system.data, filter="data")
        system.up()
        players = [system.client(token) for token in then["tokens"]]
        assert players[0].table(running)["settings"]["spectators"] is True
        assert players[0].log(finished).decode() == log
        play(players, running)
        mixed = players[0].log(running)
        assert system.run("backup", backup).returncode == 0
    assert audit(mixed, tmp_path, later)["notes"] == []
    with with_default_files(tmp_path / "second", env=later) as system:
        assert turnstream("restore", backup, "--data", system.data, env=later).returncode == 0
        system.up()
        assert (system.client().log(finished).decode(), system.client().log(running)) == (
            log,
            mixed,
        )
        assert system.run("audit-all").returncode == 0


def test_this_release_plays_exports_and_backs_up_a_later_one_s_table(tmp_path, later):
    with with_default_files(tmp_path / "later", env=later) as system:
        system.up()
        players = [system.player(name) for name in ("Ada", "Bo")]
        table = started_table(players, "build", spectators=False)
        play(players, table, moves=5)
        data = system.data
    with with_default_files(tmp_path / "this") as system:
        shutil.copytree(data, system.data, ignore=shutil.ignore_patterns("*.sock"))
        system.up()
        players = [system.client(player.token) for player in players]
        assert refusal(players[0].create_table, "build", 2, spectators=False).code == "malformed"
        play(players, table)
        log = players[0].log(table)
        assert players[0].get(f"/tables/{table}/replay")["moments"]
        assert system.run("backup", tmp_path / "games.backup").returncode == 0
    assert json.loads(log.splitlines()[0])["settings"]["spectators"] is False
    assert "does not know" in audit(log, tmp_path)["notes"][0]
    assert audit(log, tmp_path, later)["notes"] == []
    with with_default_files(tmp_path / "again", env=later) as system:
        assert (
            turnstream("restore", tmp_path / "games.backup", "--data", system.data).returncode == 0
        )
        system.up()
        assert system.client().table(table)["settings"]["spectators"] is False
        assert system.client().log(table) == log
