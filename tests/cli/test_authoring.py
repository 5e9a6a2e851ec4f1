import json
import tomllib
from pathlib import Path

import pytest

from tests.fixtures import bids, broken
from tests.fixtures.cli import runner


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return runner(capsys)


def install(monkeypatch, rules):
    monkeypatch.setattr("turnstream.cli.authoring.load_ruleset", lambda game: rules)


def test_a_new_game_is_short_and_depends_on_no_package(run):
    assert run("new-game", "sea-of-9").status == 0
    project = tomllib.loads(Path("sea-of-9/pyproject.toml").read_text())["project"]
    assert project["entry-points"] == {
        "turnstream.rulesets": {"sea-of-9": "turnstream_sea_of_9:RULES"}
    }
    assert project["dependencies"] == []
    assert Path("sea-of-9/turnstream_sea_of_9/rules.py").read_text().count("\n") < 150


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        *((name, "lower-case letters") for name in ("Chess", "a b", "../up", "9", "a-", "", "é")),
        ("a" * 33, "up to 32"),
        ("dragon", "already installed"),
        ("gateway", "the platform's services"),
    ],
)
def test_a_bad_or_taken_name_writes_nothing(run, name, cause):
    assert cause in run("new-game", name).refusal()
    assert list(Path().iterdir()) == []


def test_an_existing_folder_is_left_alone(run):
    Path("mine").mkdir()
    assert "already exists" in run("new-game", "mine").refusal()
    assert list(Path("mine").iterdir()) == []


def test_check_game_passes_a_sound_game(run, monkeypatch):
    install(monkeypatch, bids.RULES)
    status, out, _ = run("check-game", "bids", "--games", 1)
    warning, summary = out.rsplit("\n\n", 1)
    assert status == 0 and summary.startswith("bids@1 passes: 4 games")
    assert warning.startswith("warning") and "give the game a `redeal`" in warning


def test_check_game_gives_the_seed_and_moves_of_a_fault(run, monkeypatch):
    install(monkeypatch, broken.NobodyMovesAfterABurn())
    status, out, _ = run("check-game", "bids", "--games", 1, "--json")
    (finding,) = json.loads(out)["findings"]
    assert (status, finding["check"]) == (1, "stuck")
    assert [move for _, move in finding["case"]["moves"]] == [{"type": "Burn"}]
    assert run("check-game", "bids", "--games", 1, "--skip", "stuck").status == 0


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("chess", "not installed"),
        ("dragon@99", "version 99 of dragon"),
        ("dragon --stride 0", "--stride"),
        ("dragon --skip all", "--skip"),
    ],
)
def test_check_game_refuses_bad_input(run, words, cause):
    assert cause in run("check-game", *words.split()).refusal()
