"""The package, installed outside the checkout."""

import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import httpx
import pytest

from tests.support.playing import play, started_table
from tests.support.quick import skip_if_quick
from tests.support.system import System

ROOT = Path(__file__).parents[2]
SOURCES = ("pyproject.toml", "README.md", "LICENSE", ".gitignore", "libs", "services")


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def from_a_wheel(directory):
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", directory, ROOT)
    (wheel,) = directory.glob("*.whl")
    return wheel


def from_a_git_url(directory):
    directory.mkdir()
    for name in SOURCES:
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, directory / name)
    git = ("git", "-c", "user.name=Test", "-c", "user.email=test@example.org")
    for arguments in (("init",), ("add", "."), ("commit", "--no-gpg-sign", "-m", "Snapshot")):
        run(*git, *arguments, cwd=directory)
    return f"git+{directory.as_uri()}"


@pytest.mark.parametrize("source", [from_a_wheel, from_a_git_url])
def test_up_plays_a_game_and_serves_its_page(tmp_path, source):
    skip_if_quick()
    venv.create(tmp_path / "venv")
    python = tmp_path / "venv" / "bin" / "python"
    # The dependencies are borrowed from here. Its .pth files, which name the checkout, are not.
    packages = Path(run(python, "-c", "import site; print(site.getsitepackages()[0])").strip())
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    flags = ("--no-deps", "--no-build-isolation", "--ignore-installed", "--quiet")
    run(python, "-m", "pip", "install", *flags, source(tmp_path / "source"), cwd=tmp_path)
    found = run(python, "-c", "import turnstream; print(*turnstream.__path__)", cwd=tmp_path)
    assert str(ROOT) not in found

    with System(tmp_path / "system") as system:
        system.up(program=str(python.with_name("turnstream")))
        page = httpx.get(system.url).text
        linked = re.findall(r'(?:src|href)="(/static/[^"]+)"', page)
        assert any(path.endswith(".js") for path in linked)
        assert {httpx.get(system.url + path).status_code for path in linked} == {200}
        ada = system.player()
        assert all("board/board.js" in game["assets"] for game in ada.rulesets())
        table = started_table([ada], bots=1)
        play([ada], table)
        assert ada.view(table)["status"] == "finished"
