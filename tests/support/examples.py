"""The Python games in examples/, installed as their own `pyproject.toml` says."""

import importlib
import os
import sys
import tomllib
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples"
KINDS = ("briscola", "cairns", "headcount")


def _entry_points(name):
    project = tomllib.loads((EXAMPLES / name / "pyproject.toml").read_text("utf-8"))["project"]
    return project["entry-points"]["turnstream.rulesets"]


def example(name):
    """An example's ruleset, in this process."""
    if (folder := str(EXAMPLES / name)) not in sys.path:
        sys.path.append(folder)
    module, _, attribute = _entry_points(name)[name].partition(":")
    return getattr(importlib.import_module(module), attribute)


def install(directory, names=(*KINDS, "connect-four")):
    """Returns the variables under which a process finds these, and all else in the directory."""
    metadata = directory / "examples-1.dist-info"
    metadata.mkdir(parents=True)
    (metadata / "METADATA").write_text("Metadata-Version: 2.1\nName: examples\nVersion: 1\n")
    points = "".join(f"{k} = {v}\n" for name in names for k, v in _entry_points(name).items())
    (metadata / "entry_points.txt").write_text(f"[turnstream.rulesets]\n{points}")
    folders = (directory, *(EXAMPLES / name for name in names))
    return {"PYTHONPATH": os.pathsep.join(map(str, folders))}
