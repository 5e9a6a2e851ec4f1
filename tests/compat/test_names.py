"""A program that was written against a release still finds its names, with their parameters."""

import ast
import pkgutil
import subprocess
import sys
from collections import defaultdict

import pytest

from tests.compat.names import ROOT, parameters
from tests.support.quick import not_quick
from turnstream.compat.moved import MODULES, NAMES

RELEASES = sorted((ROOT / "tests/fixtures/names").glob("*.txt"))
OPAQUE = {"turnstream.engine.evidence:ChainKey"}
"""Only `chain_key` makes one, and only `link` reads it."""


def accepts(now, then):
    """Whether every call that the old parameters took still fits the new ones."""
    optional = {one.strip("*=") for one in now if one.endswith("=")}
    required = {one.strip("*=") for one in now} - optional
    positional = [one.strip("=") for one in then if not one.startswith("*")]
    return (
        [one.strip("=") for one in now[: len(positional)]] == positional
        and {one.strip("*=") for one in then} <= optional | required
        and required <= {one.strip("*") for one in then}
    )


def fault_in(line):
    name, *then = line.split()
    try:
        now = parameters(pkgutil.resolve_name(name))
    except (ImportError, AttributeError) as error:
        return f"{name}: {error}"
    return None if not then or name in OPAQUE or accepts(now, then) else f"{line} is now {now}"


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.stem)
def test_every_released_name_is_at_its_old_path_and_takes_its_old_arguments(release):
    assert [fault for fault in map(fault_in, release.read_text().splitlines()) if fault] == []


@pytest.mark.parametrize(
    "line",
    [
        "turnstream.eventlog.keys:no_such_name",
        "turnstream.runtime.writer.no_such_module:Worker",
        "turnstream.eventlog.keys:lease service partition",
        "turnstream.eventlog.keys:lease partition",
        "turnstream.eventlog.keys:lease partition service=",
    ],
)
def test_a_lost_name_or_a_changed_parameter_is_noticed(line):
    assert fault_in(line)


@pytest.mark.parametrize("package", sorted({old.partition(".")[0] for old in (*MODULES, *NAMES)}))
@not_quick
def test_an_old_path_works_as_a_program_s_first_import(package):
    paths = [old for old in (*MODULES, *NAMES) if old.partition(".")[0] == package]
    lines = [f"from turnstream.{old} import {', '.join(NAMES.get(old, '*'))}" for old in paths]
    subprocess.run([sys.executable, "-c", "\n".join(lines)], check=True)


def test_a_module_that_moved_whole_is_the_same_module():
    from turnstream.eventlog import keys as old
    from turnstream.runtime.writer import worker
    from turnstream.store import keys

    assert old is keys
    assert worker is sys.modules["turnstream.writer.worker"]


def test_no_two_classes_of_the_platform_share_a_name():
    files = defaultdict(list)
    for path in (*ROOT.glob("libs/**/*.py"), *ROOT.glob("services/**/*.py")):
        for node in () if "rulesets" in path.parts else ast.parse(path.read_text("utf-8")).body:
            if isinstance(node, ast.ClassDef):
                files[node.name].append(path.name)
    assert {name: found for name, found in files.items() if len(found) > 1} == {}
