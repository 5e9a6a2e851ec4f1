import json
from itertools import permutations
from pathlib import Path

import pytest

from tests.fixtures.cli import runner
from tests.fixtures.tables import GAMES


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return runner(capsys)


@pytest.mark.parametrize("game", GAMES)
def test_an_export_checks_as_the_shipped_set(run, game):
    Path("cards.csv").write_text(run("cards", "export", game).out, "utf-8")
    status, out, _ = run("cards", "check", game, "cards.csv")
    assert (status, "the shipped set" in out) == (0, True)


def test_the_json_is_the_cards_and_nothing_about_the_file(run):
    text = run("cards", "export", "railways").out
    assert ",500," in text
    saved = "My box\r\n" + text.replace(",", ";").replace(";500;", ";$500;").replace("\n", "\r\n")
    Path("clean.csv").write_text(text, "utf-8")
    Path("saved.csv").write_bytes(saved.encode("utf-16"))
    clean = run("cards", "check", "railways", "clean.csv", "--json")
    assert run("cards", "check", "railways", "saved.csv", "--json") == clean
    assert len(json.loads(clean.out)) == text.count("\n") - 1


def test_an_edited_set_is_played_with_and_logged(run):
    text = run("cards", "export", "build").out.replace("Cantiere Eterno", "Città")
    Path("cards.csv").write_bytes(text.encode("cp1252"))
    assert "a custom set" in run("cards", "check", "build", "cards.csv").out
    simulate = "simulate build --players 2 --games 1 --option cards=cards.csv --out logs"
    assert run(*simulate.split()).status == run("audit", "logs").status == 0
    (log,) = Path("logs").iterdir()
    assert "Città" in [
        card["name"] for card in json.loads(log.read_bytes().split(b"\n")[0])["cards"]
    ]


def test_a_set_that_cannot_be_played_is_refused(run):
    header, _, *rest = run("cards", "export", "railways").out.splitlines(keepends=True)
    Path("cards.csv").write_text("".join([header, *rest]), "utf-8")
    assert "30 shares" in run("cards", "check", "railways", "cards.csv").refusal()


def test_a_workbook_is_exported_checked_and_never_overwritten(run):
    assert run("cards", "export", "dragon", "--out", "mine.xlsx", "--language", "it").status == 0
    assert "the shipped set" in run("cards", "check", "dragon", "mine.xlsx").out
    assert "File exists" in run("cards", "export", "build", "--out", "mine.xlsx").refusal()
    assert ".xlsx or .csv" in run("cards", "export", "build", "--out", "mine.ods").refusal()
    assert (
        "en, it" in run("cards", "export", "build", "--out", "a.xlsx", "--language", "x").refusal()
    )


@pytest.mark.parametrize(("owner", "game"), list(permutations(GAMES, 2)))
def test_a_sheet_for_another_game_is_called_that(run, owner, game):
    run("cards", "export", owner, "--out", "cards.csv")
    told = run("cards", "check", game, "cards.csv").refusal()
    assert "a sheet for another game" in told and told.endswith(f"({owner})\n")


@pytest.mark.parametrize(
    "command", ["cards check railways {}", "simulate railways --players 3 --option cards={}"]
)
@pytest.mark.parametrize(
    "text",
    [
        "kind,name,cost,income,symbols,minimum,\x1b]0;x\x07\ncity,A,,,,,\ncity,B,,,,\n",
        "kind,name,cost,income,symbols,minimum\ncity,\x1b[2J\x9b,,,,\n",
        "kind,name,cost,income,symbols,minimum\nshare,A\u202eB,100,,,\n",
        "kind,name,cost\x08,income,symbols,minimum\n",
        "one\x1b[2J,two,three\n",
    ],
)
def test_no_control_character_reaches_the_terminal(run, command, text):
    Path("\x1b.csv").write_text(text, "utf-8")
    told = run(*command.format("\x1b.csv").split()).refusal()
    assert told.rstrip("\n").isprintable() and "\\" in told.split(".csv")[-1]


def test_the_json_escapes_what_would_reverse_a_terminals_text(run):
    text = run("cards", "export", "railways").out.replace("Atlantic", "À\u202e")
    Path("cards.csv").write_text(text, "utf-8")
    assert '"À\\u202e"' in run("cards", "check", "railways", "cards.csv", "--json").out


def test_a_missing_file_or_game_is_named(run):
    assert "cannot read gone.csv" in run("cards", "check", "build", "gone.csv").refusal()
    assert "'chess' is not installed" in run("cards", "export", "chess").refusal()
