"""Replays games in a process with another hash seed, to catch rules that rely on a set's order."""

import os
import pickle
import subprocess
import sys
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from turnstream.engine.conformance.findings import Case, Check, Finding, brief
from turnstream.engine.conformance.steps import replay
from turnstream.engine.evidence import canonical
from turnstream.engine.ruleset import AnyRuleset
from turnstream.engine.shapes import to_plain

_CANNOT_IMPORT = 3
_CHILD = f"""
import pickle, sys
sys.path[:] = pickle.load(sys.stdin.buffer)
answer, sys.stdout = sys.stdout.buffer, sys.stderr
from {__name__} import transcript
try:
    rules, cases = pickle.load(sys.stdin.buffer)
except (ImportError, AttributeError):
    sys.exit({_CANNOT_IMPORT})
pickle.dump([list(transcript(rules, case)) for case in cases], answer)
"""


def transcript(rules: AnyRuleset, case: Case) -> Iterator[str]:
    """Each step's events, as they would be logged."""
    return (canonical(to_plain(step.events)).decode() for step in replay(rules, case))


def differs_elsewhere(rules: AnyRuleset, cases: Sequence[Case]) -> Iterator[Finding]:
    try:
        job = pickle.dumps(sys.path) + pickle.dumps((rules, cases))
    except (pickle.PicklingError, AttributeError, TypeError):
        return  # A class made inside a function exists in this process alone.
    hash_seed = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
    child = subprocess.run(
        [sys.executable, "-c", _CHILD],
        input=job,
        capture_output=True,
        env={**os.environ, "PYTHONHASHSEED": hash_seed},
    )
    if child.returncode == _CANNOT_IMPORT:
        # The child cannot import a class from a script, or from a test module that is off the path.
        return
    if child.returncode:
        cause = child.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        yield Finding(Check.RANDOMNESS, f"the same games fail in another process: {cause}")
        return
    for case, theirs in zip(cases, pickle.loads(child.stdout), strict=True):
        for number, (here, there) in enumerate(zip(transcript(rules, case), theirs, strict=False)):
            if here != there:
                yield Finding(
                    Check.RANDOMNESS,
                    "another process gives other events, as happens when a rule goes through a"
                    f" set or uses `hash`: {brief(here)} against {brief(there)}",
                    replace(case, moves=case.moves[:number]),
                )
                break
