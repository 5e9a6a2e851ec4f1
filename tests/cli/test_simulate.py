import json
import os
import pty
import re
import signal
import subprocess
import sys
from typing import Literal

import pytest
from msgspec import Struct

from tests.engine.bots.toys import Heap, Nim, Take, Taken
from tests.support.examples import example
from turnstream.cli import main
from turnstream.engine import Refusal, Ruleset
from turnstream.engine.registry import load_ruleset


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(arguments):
        status = main(["simulate", *arguments.split()])
        return (status, *capsys.readouterr())

    return run


@pytest.fixture
def results(run):
    def results(arguments):
        status, out, err = run(f"{arguments} --json")
        assert (status, err) == (0, "")
        return json.loads(out)

    return results


def install(monkeypatch, rules):
    monkeypatch.setattr("turnstream.cli.simulate.load_ruleset", lambda game: rules)


def test_the_json_agrees_with_the_logs(results, tmp_path):
    found = results("dragon --players 3 --games 4 --seed 5 --out logs/new")
    logs = [
        [json.loads(line) for line in path.read_text("utf-8").splitlines()[1:]]
        for path in sorted(tmp_path.glob("logs/new/*.jsonl"))
    ]
    winners = [
        one["seat"] for log in logs for one in log[-2]["data"]["standings"] if one["rank"] == 1
    ]
    assert found["games"] == len(logs) == 4
    assert found["moves"] == sum(entry["type"] == "MoveMade" for log in logs for entry in log)
    assert found["wins"] == [winners.count(seat) for seat in range(3)]
    assert found["seconds"] > 0


@pytest.mark.parametrize(("game", "has_wins"), [("headcount", False), ("cairns", True)])
def test_a_solo_game_has_win_rates_only_if_it_can_be_won(
    run, monkeypatch, tmp_path, game, has_wins
):
    install(monkeypatch, example(game))
    _, out, _ = run(f"{game} --players 1 --games 2 --jobs 1 --report report.html")
    for shown in (out, (tmp_path / "report.html").read_text("utf-8")):
        assert "Mean score" in shown
        assert ("Wins" in shown) == has_wins


def test_results_depend_on_the_seed_and_not_on_cores_or_logs(results):
    def outcome(flags):
        return results(f"build --players 4 --games 6 {flags}") | {"seconds": 0, "seed": 0}

    assert outcome("--jobs 1") == outcome("--jobs 2") == outcome("--out logs")
    assert outcome("--jobs 1") != outcome("--jobs 1 --seed 1")


def test_bots_rotate_and_are_reported(run, monkeypatch, tmp_path):
    install(monkeypatch, Nim())
    status, out, _ = run("nim --players 2 --games 4 --bots normal,random --rotate --report r/a")
    assert status == 0
    rows = {" ".join(line.split()[:2]): line.split()[2:] for line in out.splitlines()}
    assert rows["normal bot"][:2] == ["4/4", "100.0%"]
    assert rows["seat 0"][0] == rows["seat 1"][0] == "2/4"
    assert "normal, random (rotated)" in (tmp_path / "r/a").read_text("utf-8")


class Knobs(Struct, frozen=True):
    switch: bool = True
    mode: Literal["on", "off"] = "on"
    cost: Literal[6, 7] = 7
    stones: int | None = 5
    motto: str = ""
    banned: tuple[int, ...] = ()


class Adjustable(Ruleset[Knobs, Heap, Take, Taken, Heap]):
    id, name, min_seats, max_seats = "nim", "Nim", 2, 2
    legal, decide, evolve, result = Nim.legal, Nim.decide, Nim.evolve, Nim.result

    def initial(self, seats, options):
        return Heap(3)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("switch=off", False),
        ("switch=False", False),
        ("mode=OFF", "off"),
        ("cost=6", 6),
        ("stones=12", 12),
        ("stones=none", None),
        ("motto=12", "12"),
        ("motto=a=b", "a=b"),
        ("banned=1,2", [1, 2]),
        ("banned=[3]", [3]),
    ],
)
def test_options_are_read_as_people_type_them(results, monkeypatch, typed, meant):
    install(monkeypatch, Adjustable())
    found = results(f"--option {typed} nim --players 2 --games 1")
    assert found["options"][typed.partition("=")[0]] == meant


def test_an_edited_card_file_is_played_with(results, tmp_path):
    rules = load_ruleset("railways")
    header, *rows = (rules.folder / rules.cards.file).read_text("utf-8").splitlines()
    (tmp_path / "mine.csv").write_text("\n".join([header, *reversed(rows)]), "utf-8")
    base = "railways --players 3 --games 1 --option open_cash=no"
    assert not results(base)["custom_cards"]
    assert results(f"{base} --option cards=mine.csv")["custom_cards"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("chess --players 2", "'chess' is not installed"),
        ("dragon", "--players"),
        ("dragon --players 6", "--players must be 2 to 5 for dragon, got 6"),
        ("dragon --players 2 --games 0", "--games must be 1 to"),
        ("dragon --players 2 --games many", "many"),
        ("dragon --players 2 --jobs 0", "--jobs must be 1 to"),
        ("dragon --players 2 --bots clever,random", "random, easy, normal, strong, got 'clever'"),
        ("dragon --players 3 --bots normal,random", "each of 3 seats, got 2"),
        ("dragon --players 2 --option great_wall", "KEY=VALUE"),
        ("dragon --players 2 --option moat=true", "no option 'moat'"),
        ("dragon --players 2 --option great_wall=maybe", "great_wall"),
        ("dragon --players 2 --option super_events=some", "hidden"),
        ("dragon --players 2 --option great_wall=on --option great_wall=off", "twice"),
        ("build --players 2 --option cards=missing.csv", "cannot read the card file"),
        ("build --players 2 --option cards=big.csv", "over 256 KiB"),
        ("build --players 2 --option cards=file", "column"),
        ("dragon --players 2 --out file", "--out: cannot write file"),
        ("dragon --players 2 --bots strong --report file/r.html", "--report: cannot write"),
    ],
)
def test_bad_input_is_one_line_and_status_2(run, tmp_path, arguments, cause):
    (tmp_path / "file").write_text("not,cards\n1,2\n")
    (tmp_path / "big.csv").write_bytes(b"x" * 300_000)
    status, out, err = run(arguments)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


class Contrary(Nim):
    def decide(self, state, seat, move, rng):
        return Refusal("N1", "never")


def test_faulty_rules_are_status_1_and_leave_an_old_report(run, monkeypatch, tmp_path):
    install(monkeypatch, Contrary())
    (tmp_path / "r.html").write_text("old")
    status, _, err = run("nim --players 2 --jobs 2 --report r.html")
    assert status == 1
    assert "nim-0-00000" in err and "N1: never" in err
    assert (tmp_path / "r.html").read_text() == "old"


def test_a_terminal_shows_progress_and_ctrl_c_stops_every_worker():
    screen, terminal = pty.openpty()
    arguments = ["simulate", "dragon", "--players=2", "--games=99999", "--jobs=2"]
    process = subprocess.Popen(
        [sys.executable, "-m", "turnstream.cli", *arguments],
        stderr=terminal,
        stdout=subprocess.PIPE,
        env={**os.environ, "TERM": "xterm"},
        start_new_session=True,
        # A test run in a shell's background job would pass on an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    os.close(terminal)
    shown = b""
    try:
        while not re.search(rb"[1-9]\d*/99999", shown):
            shown += os.read(screen, 4096)
    finally:
        os.killpg(process.pid, signal.SIGINT)
    # The pipe closes only when the workers, which share it, have gone too.
    assert process.communicate(timeout=60)[0] == b""
    os.close(screen)
    assert process.returncode == 130
