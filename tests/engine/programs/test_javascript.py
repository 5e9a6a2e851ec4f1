"""The game that `new-game --language javascript` writes, and the manual's exchange with it."""

import json
import re
from pathlib import Path

import pytest

from tests.fixtures.cli import runner
from tests.support.quick import not_quick
from tests.support.sandbox import needs_node
from turnstream.engine import QuickRng, scaffold
from turnstream.engine.conformance import check_game
from turnstream.engine.programs import ProgramFailed, load_folder
from turnstream.engine.programs.child import Child
from turnstream.engine.shapes import read_move

pytestmark = needs_node

PAGE = (Path(__file__).parents[3] / "docs/programs.md").read_text("utf-8")


@pytest.fixture
def folder(tmp_path):
    return scaffold.write_game("high-bid", tmp_path, "javascript")


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


@not_quick
def test_a_new_game_is_short_and_sound_and_its_logs_audit(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run = runner(capsys)
    assert "--games-from ./sea-of-9" in run("new-game", "sea-of-9", "--language", "javascript").out
    sources = [path.read_text() for path in Path("sea-of-9").glob("*.*") if path.suffix != ".md"]
    assert len(sources) == 3 and "".join(sources).count("\n") < 150
    assert all(
        re.match(r"node:|\./", one)
        for one in re.findall(r'(?:from |import\()"(.*?)"', "".join(sources))
    )
    english, italian = (json.loads(path.read_text("utf-8")) for path in Path().glob("*/texts/*"))
    assert english.keys() == italian.keys()

    checked = run("check-game", "sea-of-9", "--games", 1, "--stride", 9, "--games-from", ".")
    assert checked.out.startswith("sea-of-9@1 passes: 9 games")
    on_two_cores = ("--games", 4, "--jobs", 2, "--out", "logs")
    assert run("simulate", "sea-of-9", "--players", 3, *on_two_cores).status == 0
    audited = json.loads(run("audit", "logs", "--json").out)
    assert [log["ok"] for log in audited["logs"]] == [True] * 4


@not_quick
def test_the_kit_finds_a_programs_leak(folder):
    edit(folder / "game.json", '"max_seats": 4', '"max_seats": 2')
    edit(folder / "rules.mjs", 'event.type !== "Dealt" || event.seat === seat', "true")
    report = check_game(load_folder(folder), games=1, stride=9)
    assert [finding.check for finding in report.findings] == ["leak"]


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("game.json", '"view", ', "", "add view to the functions in game.json"),
        ("rules.mjs", "initial(seats) {", "initial(seats) {{", "SyntaxError"),
        ("rules.mjs", "const all", "console.log(seats); oops; const all", r"oops.*rules.mjs:11"),
    ],
)
def test_an_authors_mistake_is_named(folder, name, old, new, cause):
    edit(folder / name, old, new)
    with pytest.raises(ProgramFailed, match=cause):
        load_folder(folder).initial(2, {})


def test_the_manuals_exchange_is_what_both_sides_say(folder, monkeypatch):
    first, *lines = re.sub(r"\n +", "", re.search(r"```text\n(.*?)```", PAGE, re.S)[1]).split("\n")
    text, ask, said = first.removeprefix("STATE = "), Child.ask, []

    def overheard(child, line):
        said.extend((f"> {line.decode()}", f"< {(answer := ask(child, line)).decode()}"))
        return answer

    rules = load_folder(folder)
    state = rules.redeal(json.loads(text), QuickRng(0))
    rules.to_move(state, 2)
    monkeypatch.setattr(Child, "ask", overheard)
    rules.legal(json.loads(text), 1)
    rules.view(state, 0)
    for card in (3, 6):
        rules.decide(state, 1, read_move(rules, {"type": "Bid", "card": card}), QuickRng(0))
    assert said == [line.replace("STATE", text) for line in lines if line]


def test_the_manuals_manifest_loads(tmp_path):
    (tmp_path / "game.json").write_text(re.search(r"```json\n(.*?)```", PAGE, re.S)[1])
    assert load_folder(tmp_path).id == "nim"
