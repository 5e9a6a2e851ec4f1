"""Plays games again in another process, where sets of text have another order."""

import os
import pickle
import subprocess
import sys
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from turnstream.engine.conformance.findings import Case, Check, Finding, brief
from turnstream.engine.conformance.steps import Subject
from turnstream.engine.evidence import canonical
from turnstream.engine.options import resolve_options
from turnstream.engine.ruleset import AnyRuleset, Refusal
from turnstream.engine.shapes import to_plain

_CHILD = f"""
import pickle, sys
sys.path[:] = pickle.load(sys.stdin.buffer)
answer, sys.stdout = sys.stdout.buffer, sys.stderr
from {__name__} import transcript
rules, cases = pickle.load(sys.stdin.buffer)
pickle.dump([list(transcript(rules, case)) for case in cases], answer)
"""


def transcript(rules: AnyRuleset, case: Case) -> Iterator[str]:
    """Each step's events, as they would be logged."""
    game = Subject(rules, case.seats, resolve_options(rules, case.options), case.seed)
    state, rng = rules.initial(game.seats, game.options), game.rng(0)
    for seat, move in ((None, None), *case.moves):
        step = game.step(state, seat, move, rng)
        if isinstance(step, Refusal):
            yield repr(step)
            return
        yield canonical(to_plain(step.events)).decode()
        state = step.after


def differs_elsewhere(rules: AnyRuleset, cases: Sequence[Case]) -> Iterator[Finding]:
    try:
        job = pickle.dumps(sys.path) + pickle.dumps((rules, cases))
    except (pickle.PicklingError, AttributeError, TypeError):
        return  # A class made inside a function exists in this process alone.
    if type(rules).__module__ == "__main__":
        return
    hash_seed = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
    child = subprocess.run(
        [sys.executable, "-c", _CHILD],
        input=job,
        capture_output=True,
        env={**os.environ, "PYTHONHASHSEED": hash_seed},
    )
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
