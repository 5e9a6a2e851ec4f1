"""Installs the test games for the processes of one test, and for no others."""

import shutil
from pathlib import Path

GAMES = {"tally": "TALLY", "showdown": "SHOWDOWN"}
FRAGILE = {"fragile": "FRAGILE", "fragile.v2": "MENDED", "fragile.v3": "ALTERED"}

ADD_1, ADD_2 = {"type": "Add", "n": 1}, {"type": "Add", "n": 2}
ROLL, PASS = {"type": "Roll"}, {"type": "Pass"}


def install(directory, games=GAMES):
    """Returns the environment variables under which a process finds the games."""
    metadata = directory / "labgames-1.dist-info"
    metadata.mkdir(parents=True)
    shutil.copy(Path(__file__).with_name("labgames.py"), directory)
    (metadata / "METADATA").write_text("Metadata-Version: 2.1\nName: labgames\nVersion: 1\n")
    points = "".join(f"{name} = labgames:{target}\n" for name, target in games.items())
    (metadata / "entry_points.txt").write_text(f"[turnstream.rulesets]\n{points}")
    return {"PYTHONPATH": directory}
