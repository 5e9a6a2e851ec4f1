"""Looks for a shorter game that shows the same fault."""

from msgspec.structs import replace

from turnstream.engine.conformance.findings import Case, Check, Finding
from turnstream.engine.conformance.guard import guarded
from turnstream.engine.conformance.steps import replay
from turnstream.engine.conformance.walk import Walker

SEEDS = 30
STEPS = 1500
"""The search stops after playing about this many moves."""


def shrink(walker: Walker, finding: Finding) -> Finding:
    """Tries other seeds, then leaves out runs of moves, long ones first."""
    best = finding.case
    # A finding with no case has nothing to shorten. For a loop, each further try would use up the
    # whole CPU limit.
    if best is None or finding.check is Check.LOOPS:
        return finding
    if finding.check is Check.ENDLESS:
        return _up_to_first_repeat(walker, finding, best)
    budget = STEPS

    def try_shorter(case: Case) -> bool:
        nonlocal best, budget, finding
        assert best
        played, findings = walker.walk(case, up_to=len(best.moves) - 1)
        budget -= len(played.moves) + 1
        for other in findings:
            if other.check is finding.check:
                finding, best = other, other.case
                return True
        return False

    for seed in range(SEEDS):
        if best.moves and budget > STEPS // 2:
            try_shorter(replace(best, seed=seed, moves=()))
    size = len(best.moves) // 2
    while size and budget > 0:
        start = 0
        while budget > 0 and _can_leave_out(best, start, size):
            remaining = best.moves[:start] + best.moves[start + size :]
            if not try_shorter(replace(best, moves=remaining)):
                start += size if size > 4 else 1
        size = size // 2 if size > 4 else size - 1
    return finding


def _can_leave_out(case: Case, start: int, size: int) -> bool:
    """At least one move must remain, since a case with no moves is played at random."""
    return start + size <= len(case.moves) and size < len(case.moves)


def _up_to_first_repeat(walker: Walker, finding: Finding, case: Case) -> Finding:
    """Cuts an endless game off at the first position that occurs a second time."""
    reached: dict[int, int] = {}
    # Rules that draw on outside chance may not play the same moves again.
    with guarded([], walker.seconds):
        for number, step in enumerate(replay(walker.rules, case)):
            if (earlier := reached.setdefault(hash(repr(step.after)), number)) != number:
                detail = f"{finding.detail}; move {number} repeats the position after {earlier}"
                return Finding(finding.check, detail, replace(case, moves=case.moves[:number]))
    return finding
