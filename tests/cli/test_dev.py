"""`turnstream dev` as a real process. tests/browser/test_dev.py has its page, and a program."""

import socket
from pathlib import Path

import httpx
import psutil
import pytest

from tests.fixtures.cli import runner
from tests.support.dev import Dev, edited, save
from tests.support.playing import play, refusal, started_table
from tests.support.quick import not_quick
from tests.support.system import turnstream
from tests.support.waiting import eventually
from turnstream.engine.scaffold import write_game

GAME = "pearl-divers"
DIVE, SURFACE = {"type": "Dive"}, {"type": "Surface"}
RULES = "turnstream_pearl_divers/rules.py"


@pytest.fixture
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("dev")


def found(author, status):
    events = author.events(status["table_id"])
    return [one["data"] for one in events if one["type"] == "PearlsFound"]


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_an_author_edits_a_game_that_is_not_installed(tmp_path, scratch):
    folder = write_game(GAME, tmp_path)
    files, rules = set(folder.rglob("*")), folder / RULES
    good = rules.read_text()
    line = good.splitlines().index("    if not state.depth:") + 1
    broken = edited(good, "if not state.depth:", "if not state.depth")
    save(rules, broken)
    with Dev(folder, scratch, "--seats", 3, "--option", "rounds=4") as dev:
        author = dev.client
        assert dev.url.startswith("http://127.0.0.1:")
        assert httpx.get(f"{dev.url}/dev/status").status_code == 401
        assert f'File "{RULES}", line {line}\n' in dev.status()["fault"]

        first = dev.status_after(save, rules, good)
        table_id = first["table_id"]
        assert author.view(table_id)["state"]["turns_left"] == 3 * 4
        for move in [DIVE, SURFACE] * 6:
            author.move(table_id, move)
        author.post(f"/tables/{table_id}/undo")
        rolls = found(author, first)

        # New rules get the same rolls, and the move that was undone stays undone.
        richer = dev.status_after(save, rules, edited(good, "roll + state.depth", "roll + 100"))
        assert richer["replayed"] == 11
        assert found(author, richer) == [{**one, "pearls": one["roll"] + 100} for one in rolls]

        # Neither a refusal nor a syntax error after it loses a move.
        strict = edited(good, "if not state.depth:", "if state.depth < 2:")
        status = dev.status_after(save, rules, strict)
        assert (status["replayed"], status["kept"], status["stop"]["rule"]) == (1, 10, "3")
        assert dev.status_after(save, rules, broken)["kept"] == 11
        assert found(author, dev.status_after(save, rules, good)) == rolls

        # To play on from a stop gives the kept moves up.
        table_id = dev.status_after(save, rules, strict)["table_id"]
        assert dev.status_after(author.move, table_id, DIVE)["stop"] is None
        status = dev.status_after(save, rules, good)
        assert (status["replayed"], status["kept"]) == (2, 0)

        # An error in play is shown, and its move is made once the rules are mended.
        faulty = edited(good, "1 + rng.below(6)", "1 + rng.below(6) // 0")
        assert dev.status_after(save, rules, faulty)["stop"]["cause"] == "raised"
        table_id = dev.status_after(dev.deal)["table_id"]
        fault = dev.status_after(refusal, author.move, table_id, DIVE)["fault"]
        assert RULES in fault and "ZeroDivisionError" in fault
        assert dev.status_after(save, rules, good)["replayed"] == 1

        # A table that the author makes takes the place of the first, and its log is sound.
        table_id = started_table([author], GAME, bots=1, options={"rounds": 1})
        play([author], table_id)
        status = dev.status_after(save, rules, good)
        assert author.view(status["table_id"])["result"] == author.view(table_id)["result"]
        log = author.log(status["table_id"])
        assert author.send("POST", "/logs", content=log).json()["verdict"]["ok"]

        family = dev.process.family()
        assert list(scratch.iterdir())
        assert dev.interrupt() == 0
        eventually(lambda: all(map(has_ended, family)))
    assert list(scratch.glob("turnstream-dev-*")) == []
    assert set(folder.rglob("*")) == files


@not_quick
def test_a_busy_port_or_a_bad_flag_is_refused(tmp_path, scratch):
    folder = write_game(GAME, tmp_path)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        busy = turnstream("dev", folder, "--port", port)
    assert busy.returncode == 2
    assert f"port {port} is already in use" in busy.stderr
    crowded = turnstream("dev", folder, "--port", 0, "--seats", 6, env={"TMPDIR": scratch})
    assert (crowded.returncode, crowded.stdout) == (2, "")
    assert crowded.stderr == f"turnstream: --seats must be 2 to 5 for {GAME}, got 6\n"
    assert list(scratch.glob("turnstream-dev-*")) == []


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("missing", "No such file"),
        ("README.md", "is a file"),
        ("docs", "is no game's folder"),
        (".", "has the games dragon, railways, build"),
    ],
)
def test_a_path_that_is_not_one_game_is_refused(capsys, path, cause):
    assert cause in runner(capsys)("dev", Path(__file__).parents[2] / path).refusal()
