"""The parts of `turnstream dev` that need no server."""

import asyncio
import re
import runpy
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import pytest
from watchfiles import Change

from tests.support.dev import edited
from turnstream.cli.dev.folder import load
from turnstream.cli.dev.replay import Rerun
from turnstream.cli.dev.script import Context, Flags, MoveScript, ScriptedMove
from turnstream.cli.dev.tracebacks import explain
from turnstream.cli.dev.watching import matters, saves
from turnstream.engine.errors import BadInput
from turnstream.engine.scaffold import write_game

ROOT = Path(__file__).parents[2]
DIVE, SURFACE = {"type": "Dive"}, {"type": "Surface"}
FIRST_PLAYER = "TurnBegan(rng.below(seats))"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A new game, which no other test's imports will find."""
    monkeypatch.setattr(sys, "path", sys.path[:])
    yield write_game("edited", tmp_path)
    for name in ("turnstream_edited", "turnstream_edited.rules"):
        sys.modules.pop(name, None)


@pytest.mark.parametrize(
    ("old", "new", "replayed", "cause"),
    [
        ("if not state.depth:", "if state.depth < 2:", 1, "refused"),
        ("[Dive(), Surface()] if", "[Dive()] if", 1, "unlisted"),
        ("Surface(Struct, frozen=True, tag=True", "Surface(Struct, tag='Up'", 1, "malformed"),
        ("(state.player + 1) %", "state.player %", 2, "turn"),
        ("seats * options.rounds", "1", 2, "over"),
        ("if not state.depth:", "if not state.dept:", 1, "raised"),
    ],
)
def test_a_replay_stops_at_the_first_move_that_no_longer_fits(folder, old, new, replayed, cause):
    rules = folder / "turnstream_edited/rules.py"
    rules.write_text(edited(edited(rules.read_text(), FIRST_PLAYER, "TurnBegan(0)"), old, new))
    steps = (
        ScriptedMove(0, DIVE),
        ScriptedMove(0, SURFACE),
        ScriptedMove(1, DIVE),
        ScriptedMove(1, SURFACE),
    )
    context = Context(folder, Flags(), "author", "00" * 32)
    status = Rerun(load(folder), context, MoveScript(steps=steps), "table").run()
    assert (status.replayed, status.kept) == (replayed, len(steps) - replayed)
    assert (ScriptedMove(status.stop.seat, status.stop.move), status.stop.cause) == (
        steps[replayed],
        cause,
    )


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('{\n"a": "b"\n"c": "d"}', r"^turnstream_edited/texts/it.json: .* line 3 column 1"),
        ('{"a": ["b"]}', "it.json: the text a must be a string"),
        ("[]", "it.json must hold one JSON object"),
    ],
)
def test_a_mistake_in_the_texts_is_placed(folder, text, said):
    (folder / "turnstream_edited/texts/it.json").write_text(text)
    with pytest.raises(BadInput) as caught:
        load(folder)
    assert re.search(said, explain(caught.value, folder))


def test_a_package_is_a_game_too(folder):
    assert load(folder / "turnstream_edited").id == "edited"
    assert load(ROOT / "services/turnstream/rulesets/dragon").id == "dragon"


def test_an_error_in_another_process_is_told_by_the_games_own_lines(tmp_path):
    (tmp_path / "bot.py").write_text("import json\njson.loads('')\n")
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        error = pool.submit(runpy.run_path, str(tmp_path / "bot.py")).exception()
    told = explain(error, tmp_path)
    assert re.findall(r'File "(.*)", line (\d+)', told) == [("bot.py", "2")]
    assert told.startswith("Traceback") and "JSONDecodeError" in told.splitlines()[-1]


def test_only_a_games_own_files_matter():
    folder = Path("/.hidden/game")
    own = ["rules.py", "texts/en.json", "board/story.log.js", "cards.csv"]
    other = [".rules.py.swp", "rules.py~", "#rules.py#", "4913", ".git/index", "__pycache__/a.pyc"]
    assert [one for one in own + other if matters(folder, Change.added, str(folder / one))] == own


async def test_a_folder_that_is_made_anew_is_still_watched(tmp_path):
    folder, seen = tmp_path / "game", []
    folder.mkdir()

    async def watch():
        async for _ in saves(folder):
            seen.append({one.name for one in folder.glob("*")})

    async def until(names):
        while names not in seen:
            await asyncio.sleep(0.01)

    watching = asyncio.create_task(watch())
    async with asyncio.timeout(60):
        await until(set())
        folder.rename(tmp_path / "earlier")
        folder.mkdir()
        for name in ("rules.py", "game.json"):
            (folder / name).touch()
            await until({"rules.py", name})
    watching.cancel()
