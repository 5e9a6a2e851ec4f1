import json
import os
import pickle
from typing import get_args

import pytest

from tests.fixtures.cli import runner
from tests.fixtures.programs import MANIFEST, parrot
from turnstream.engine import Ruleset, registry
from turnstream.engine.errors import BadInput
from turnstream.engine.options import options_schema, resolve_options
from turnstream.engine.programs import load_folder
from turnstream.engine.programs.adapter import Extras
from turnstream.engine.programs.folders import GAMES_FROM
from turnstream.engine.programs.manifest import REQUIRED, Function
from turnstream.engine.ruleset import defines
from turnstream.engine.shapes import read_move
from turnstream.host.announcing import info_of


def refusal(folder):
    with pytest.raises(BadInput) as caught:
        load_folder(folder)
    said = str(caught.value)
    assert said.startswith(f"{folder}/game.json: ") and said.isprintable()
    return said


def test_a_manifest_declares_a_game_without_running_it(tmp_path):
    size = {"type": "integer", "minimum": 3, "maximum": 9, "default": 5, "description": "Width"}
    folder = parrot(
        tmp_path,
        version=2,
        lowest_wins=True,
        functions=["view", "legal"],
        options={"size": size},
        layout={"hand": {"part": "hand", "card": "Go.far"}},
        earlier=[{"version": 1, "functions": [], "pinned": {"size": 4}}],
    )
    rules = load_folder(folder)
    (old,) = rules.earlier
    info = info_of(rules, [])
    assert (info.service, info.untrusted, info.lowest_wins) == ("parrot@2", True, True)
    assert (info.layout["hand"]["card"], info.options_schema["properties"]) == (
        "Go.far",
        {"size": size},
    )
    assert (defines(rules, "view"), defines(rules, "redact"), defines(old, "view")) == (1, 0, 0)
    assert (resolve_options(old, {}).size, options_schema(old)["properties"]) == (4, {})
    with pytest.raises(BadInput, match="<= 9"):
        resolve_options(rules, {"size": 10})
    things = (old, resolve_options(old, {}), read_move(rules, {"type": "Go", "far": [1]}))
    assert pickle.loads(pickle.dumps(things)) == things
    assert not (folder / "heard.txt").exists()


def test_a_program_can_answer_every_method_of_a_ruleset():
    methods = {name for name, one in vars(Ruleset).items() if callable(one) and name[0] != "_"}
    assert methods - {"keeping", "to_move", "own_texts"} == {*REQUIRED, *get_args(Function)}
    assert set(get_args(Function)) <= vars(Extras).keys()


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"id": "Parrot"}, "$.id"),
        ({"id": "parrot\n"}, "$.id"),
        ({"id": "gateway"}, "the platform's services"),
        ({"name": "\x1b[2J"}, "cannot be shown"),
        ({"min_seats": 3}, "min_seats is more"),
        ({"max_seats": 17}, "<= 16"),
        ({"untrusted\x1b": False}, "unknown field"),
        ({"functions": ["veiw"]}, "'veiw'"),
        ({"moves": {}}, "$.moves"),
        ({"moves": {"Go": {"type": "string"}}}, "none may be `type`"),
        ({"moves": {"Go": {"__class__": "string"}}}, "$.moves"),
        ({"moves": {"Go": {"to": {"type": "string", "pattern": "(a+)+$"}}}}, "`pattern`"),
        (
            {"moves": {"Go": {"to": {"anyOf": ["array", {"type": "array", "minItems": 1}]}}}},
            "field to",
        ),
        *(({"events": {tag: []}}, "belongs to the platform") for tag in ("TableFinished", "seal")),
        ({"options": {"size": "integer"}}, "size needs a default"),
        ({"options": {"size": {"type": "integer", "default": "5"}}}, "default does not fit"),
        ({"options": {"size": {"default": 0.5}}}, "whole numbers only"),
        ({"pinned": {"size": 1}}, "no option"),
        ({"layout": {"hand": {"part": "hand", "card": "Fly.card"}}}, "names no move"),
        ({"earlier": [{}]}, "a `version` of its own"),
        ({"version": 2, "earlier": [{"version": 1, "id": "dragon"}]}, "the same id"),
        ({"version": 2, "earlier": [{"version": 1, "command": []}]}, "in earlier[0]"),
        ({"command": ["no-such-interpreter"]}, "not on PATH"),
        ({"command": ["parrot.py"]}, "write ./parrot.py"),
        ({"command": ["./parrot.py"]}, "no executable file"),
        ({"command": ["python", "a\0"]}, "null"),
        ({"command": ["/bin/true"]}, "outside the game's folder"),
        ({"command": ["python", "../other.py"]}, "outside the game's folder"),
        ({"files": ".."}, "outside the game's folder"),
        ({"files": "nowhere"}, "no folder"),
        ({"cards": {"columns": {}, "file": "../cards.csv"}}, "outside the game's folder"),
    ],
)
def test_a_bad_manifest_is_refused_with_its_cause(tmp_path, changes, cause):
    assert cause in refusal(parrot(tmp_path, **changes))


@pytest.mark.parametrize(
    ("text", "cause"),
    [('{\n"id" 1}', "line 2"), ("[]", "object"), ("[" * 9999, "recursion"), (" " * 300_000, "KiB")],
    ids=["syntax", "list", "deep", "large"],
)
def test_a_file_that_is_no_manifest_is_refused(tmp_path, text, cause):
    (tmp_path / "game.json").write_text(text)
    assert cause in refusal(tmp_path)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_manifest_reads_as_editors_save_it(tmp_path, encoding):
    text = json.dumps(MANIFEST | {"name": "Perché"}, indent=1, ensure_ascii=False)
    (tmp_path / "game.json").write_text(text, encoding, newline="\r\n")
    assert load_folder(tmp_path).name == "Perché"


@pytest.mark.parametrize(
    "place",
    ["game.json", "board", "board/art/a.svg", "texts/en.json", "games/a.jsonl", "cards.csv"],
)
@pytest.mark.parametrize(
    "make", [os.symlink, lambda _, path: os.mkfifo(path)], ids=["link", "pipe"]
)
def test_what_the_host_reads_is_an_ordinary_file_of_the_folder(tmp_path, place, make):
    other = parrot(tmp_path / "other")
    path = parrot(folder := tmp_path / "game", cards={"columns": {}}) / place
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    make(other if place == "board" else other / "game.json", path)
    said = refusal(folder)
    assert "ordinary file" in said or "outside the game's folder" in said


def test_a_board_may_not_fill_the_store(tmp_path):
    (parrot(tmp_path) / "board").mkdir()
    with (tmp_path / "board/big.png").open("wb") as file:
        file.truncate(17 * 2**20)
    assert "16 MiB" in refusal(tmp_path)


def test_no_folder_hides_or_replaces_another_game(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(registry, "family_names", lambda: ["spiel"])
    installed = registry.installed_ids()
    ids = {"a": "parrot", "parrot": "parrot", "b": "dragon", "c": "spiel-chess", "d": "macaw"}
    for name, game in ids.items():
        parrot(tmp_path / name, id=game)
    (parrot(tmp_path / "torn") / "game.json").write_text("{")
    (tmp_path / "notes").mkdir()

    status, _, err = runner(capsys)("check-game", "torn", "--games-from", tmp_path)
    *warnings, last = err.splitlines()
    assert [line.split(": ")[1] for line in warnings] == [
        f"leaving out {tmp_path / n}" for n in "abc"
    ]
    assert status == 2 and f"{tmp_path}/torn/game.json: Expecting" in last
    assert registry.installed_ids() == sorted([*installed, "macaw", "parrot", "torn"])
    assert registry.load_ruleset("parrot").folder == tmp_path / "parrot"
    assert not registry.load_ruleset("dragon").untrusted


def test_the_directory_may_come_from_the_environment_and_be_the_game_itself(
    tmp_path, capsys, monkeypatch
):
    monkeypatch.setenv(GAMES_FROM, str(parrot(tmp_path, {"error": "not today"})))
    assert (
        "parrot failed in initial: not today"
        in runner(capsys)("simulate", "parrot", "--players", 2).refusal()
    )
    said = runner(capsys)("audit", "x", "--games-from", tmp_path / "gone").refusal()
    assert "cannot read games from" in said
