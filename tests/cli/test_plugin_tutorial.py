"""docs/tutorial.md, followed outside the checkout. Nothing is installed into this environment."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.playing import play
from tests.support.quick import not_quick
from tests.support.system import System, clean_environment, turnstream

pytestmark = not_quick

PAGE = (Path(__file__).parents[2] / "docs/tutorial.md").read_text("utf-8")
MAKE, PLAY, *CHANGE = re.split(r"^## ", PAGE, flags=re.M)[1:]
GAME = "pearl-divers"


def blocks(text):
    """Each code block as (language, code, the file that the text last named)."""
    for block in re.finditer(r"```(\w+)\n(.*?)```", text, re.S):
        files = re.findall(rf"`({GAME}/\S+)`", PAGE[: PAGE.index(block[0])])
        yield block[1], block[2], files[-1] if files else None


def shell(command, folder, *path):
    environment = clean_environment(
        PATH=os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
        PYTHONPATH=os.pathsep.join(map(str, path)),
    )
    return subprocess.run(
        ["sh", "-ec", command], cwd=folder, env=environment, capture_output=True, text=True
    )


def patch(file, diff):
    before, after = (
        "".join(line[1:] for line in diff.splitlines(keepends=True) if line[0] != left_out)
        for left_out in "+-"
    )
    text = file.read_text("utf-8")
    assert text.count(before) == 1, diff
    file.write_text(text.replace(before, after), "utf-8")


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """A folder with the new game, and with its installed copy in `site`."""
    folder = tmp_path_factory.mktemp("tutorial")
    ((_, commands, _),) = blocks(MAKE)
    # With no index, pip would fail if the game asked for any package, Turnstream included.
    install = "python -m pip install --no-index --no-build-isolation --target site"
    done = shell(commands.replace("pip install -e", install), folder)
    assert done.returncode == 0, done.stderr
    return folder


def test_a_new_game_joins_a_running_system_and_is_played_to_its_end(made, tmp_path):
    up, add, check = (code.strip() for _, code, _ in blocks(PLAY))
    assert up == "turnstream up"
    with System(tmp_path) as system:
        system.up()
        ada = system.player("Ada")
        assert GAME not in [one["id"] for one in ada.rulesets()]

        words = add.replace("REDIS", system.redis_url).split()[1:]
        system.start(*words, env={"PYTHONPATH": made / "site"})
        system.wait_for_game(GAME)
        table_id = ada.create_table(GAME, 2, {"rounds": 2})
        ada.add_bot(table_id, "normal")
        ada.start(table_id)
        early = turnstream("export", table_id, "--url", system.url)
        assert (early.returncode, early.stdout) == (2, "")
        assert "until the game is over" in early.stderr
        play([ada], table_id)

        check = check.replace("TABLE", table_id).replace("http://127.0.0.1:8000", system.url)
        export, offline = check.split("\n", 1)
        assert shell(export, tmp_path).returncode == 0
    done = shell(offline, tmp_path, made / "site")
    assert done.returncode == 0, done.stderr
    assert f"game.jsonl: ok ({GAME}@1, finished" in done.stdout
    assert re.search(r"Seat 0 rolls \d and finds \d+ pearl", done.stdout)


def test_the_new_rule_is_added_as_the_page_says(made, tmp_path):
    shutil.copytree(made / GAME, tmp_path / GAME)
    steps = list(blocks("".join(CHANGE)))
    for (language, code, file), following in zip(steps, [*steps[1:], [None]], strict=True):
        if language == "diff":
            patch(tmp_path / file, code)
        elif language == "sh":
            # The source comes first on the path, as after `pip install -e`.
            done = shell(code, tmp_path, tmp_path / GAME, made / "site")
            fails = following[0] == "text"
            assert done.returncode == fails, done.stdout + done.stderr
            assert not fails or following[1] in done.stdout, done.stdout
    assert "recorded logs: 3" in done.stdout
