"""The conformance kit: plays a game at random and looks for its author's mistakes."""

from collections.abc import Collection, Iterator
from math import ceil

from msgspec.structs import replace

from turnstream.contracts import limits
from turnstream.engine.blanks import too_many_moves
from turnstream.engine.conformance.declarations import (
    configurations,
    misdeclared,
    misdeclared_teams,
)
from turnstream.engine.conformance.elsewhere import differs_elsewhere
from turnstream.engine.conformance.findings import Case, Check, Fault, Finding, Report
from turnstream.engine.conformance.guard import guarded
from turnstream.engine.conformance.kinds import direction_faults, open_shuffles, undeclared_kinds
from turnstream.engine.conformance.playing_on import lost_in_playing_on
from turnstream.engine.conformance.recalling import misremembered
from turnstream.engine.conformance.recorded import replay_recorded
from turnstream.engine.conformance.shrink import shrink
from turnstream.engine.conformance.steps import replay
from turnstream.engine.conformance.table_leaks import table_leaks
from turnstream.engine.conformance.walk import Walker
from turnstream.engine.ruleset import AnyRuleset, defines
from turnstream.engine.testing import Position

__all__ = ["Case", "Check", "Finding", "Report", "assert_conforms", "check_game", "reproduce"]

GAMES = 40
MAX_MOVES = 10_000
STRIDE = 3
CPU_SECONDS = 5.0
GAMES_ELSEWHERE = 8
LONG_LIST = 2_000
"""More legal moves than this get a warning."""


def check_game(
    rules: AnyRuleset,
    *,
    games: int = GAMES,
    seed: int = 0,
    max_moves: int = MAX_MOVES,
    stride: int = STRIDE,
    cpu_seconds: float = CPU_SECONDS,
    skip: Collection[str] = (),
) -> Report:
    """Plays at least `games` games, and at least one for each seat count and set of options.

    Every `stride`th position is examined closely, as is each one after a rare event.
    """
    faults: list[Fault] = []
    tables = []
    with guarded(faults, cpu_seconds):
        faults += [Fault(Check.DECLARATION, detail) for detail in misdeclared(rules)]
        tables = [] if faults else configurations(rules)
        faults += [Fault(Check.DECLARATION, one) for one in misdeclared_teams(rules, tables)]
    if faults:
        return _report(rules, 0, [], 0, [Finding(*fault) for fault in faults])

    walker = Walker(rules, max_moves, cpu_seconds, stride)
    costly = {Check.LOOPS, Check.ENDLESS}
    if rules.untrusted and Check.RAISES not in skip:
        costly.add(Check.RAISES)  # A program is started anew after each failure.
    played: list[Case] = []
    found: list[Finding] = []
    for number, (seats, options) in enumerate(tables * max(1, ceil(games / len(tables)))):
        case, findings = walker.walk(Case(seats, options, seed + number))
        played.append(case)
        found += findings
        is_slow = walker.most_listed > limits.LEGAL_MOVES
        if is_slow or any(one.check in costly for one in findings):
            break
    found += direction_faults(rules, walker.endings)
    is_sound = not found  # A fault that is skipped could still stop the game at a table.
    found = [one for one in found if one.check not in skip]
    closely = Walker(rules, max_moves, cpu_seconds, stride=1)
    found = [one if is_slow else shrink(closely, one) for one in _shortest(found)]
    if not found and Check.RANDOMNESS not in skip:
        some = played[:: ceil(len(played) / GAMES_ELSEWHERE)]
        found = _shortest(list(differs_elsewhere(rules, some)))
    if is_sound and not found and Check.LEAK not in skip:
        with guarded(faults, cpu_seconds):
            found = _shortest(list(table_leaks(rules, played[-1])))
        found += [Finding(*fault) for fault in faults if fault.check not in skip]
    if is_sound and not found and defines(rules, "recall"):
        with guarded(faults, cpu_seconds):
            some = played[:: ceil(len(played) / GAMES_ELSEWHERE)]
            found = _shortest([one for case in some for one in misremembered(rules, case, stride)])
        found = [one for one in (*found, *(Finding(*f) for f in faults)) if one.check not in skip]
    warnings = [one for one in _doubts(walker, played) if one.check not in skip] if is_sound else []
    if is_sound and not found and Check.PLAY_ON not in skip:
        lost = _playing_on(rules, played, stride, cpu_seconds)
        # A game with no `redeal` of its own is sound, but its players get less than they expect.
        (found if defines(rules, "redeal") else warnings).extend(lost)
    logs, changed = (0, []) if Check.RECORDED in skip else replay_recorded(rules, cpu_seconds)
    report = _report(rules, min(len(tables), len(played)), played, logs, found + changed)
    return replace(report, warnings=tuple(warnings))


def assert_conforms(rules: AnyRuleset, **settings: object) -> None:
    """`check_game` for pytest: fails with the report."""
    __tracebackhide__ = True
    report = check_game(rules, **settings)  # type: ignore[arg-type]
    if not report.ok:
        raise AssertionError(str(report))


def reproduce(rules: AnyRuleset, case: Case) -> Position:
    """The position after a finding's moves."""
    *_, last = replay(rules, case)
    return Position(rules, case.seats, last.after)


def _doubts(walker: Walker, cases: list[Case]) -> Iterator[Finding]:
    yield from undeclared_kinds(walker.rules, walker.endings)
    some = cases[:: ceil(len(cases) / GAMES_ELSEWHERE)]
    yield from _shortest([one for case in some for one in open_shuffles(walker.rules, case)])
    if walker.most_listed > LONG_LIST:
        yield Finding(Check.BLANKS, too_many_moves(walker.most_listed))


def _playing_on(
    rules: AnyRuleset, cases: list[Case], stride: int, cpu_seconds: float
) -> list[Finding]:
    faults: list[Fault] = []
    found: list[Finding] = []
    for case in cases:
        with guarded(faults, cpu_seconds):
            found += lost_in_playing_on(rules, case, stride)
    return _shortest([*found, *(Finding(*fault) for fault in faults)])


def _shortest(findings: list[Finding]) -> list[Finding]:
    """Keeps, for each check that failed, the finding with the fewest moves."""
    return [
        min(alike, key=lambda one: len(one.case.moves) if one.case else 0)
        for check in Check
        if (alike := [one for one in findings if one.check is check])
    ]


def _report(
    rules: AnyRuleset, tables: int, played: list[Case], logs: int, findings: list[Finding]
) -> Report:
    return Report(
        ruleset=getattr(rules, "id", type(rules).__name__),
        version=rules.version,
        ok=not findings,
        configurations=tables,
        games=len(played),
        moves=sum(len(case.moves) for case in played),
        recorded_logs=logs,
        findings=tuple(findings),
    )
