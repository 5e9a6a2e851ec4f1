"""Checks that a table which plays on from a moment really starts from that moment."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from turnstream.engine import play_on
from turnstream.engine.conformance.findings import Case, Check, Finding, contrast, differences
from turnstream.engine.conformance.steps import Step, Subject, replay, who
from turnstream.engine.rng import QuickRng
from turnstream.engine.ruleset import AnyRuleset, defines
from turnstream.engine.shapes import from_plain, shapes, to_plain

Path = tuple[Any, ...]

MOMENTS = 100
"""About the most that are tried in one game, all of which share one limit of CPU time."""


def lost_in_playing_on(rules: AnyRuleset, case: Case, stride: int) -> Iterator[Finding]:
    """Finds the first moment of a game that a new table would not start from."""
    game = Subject.of(rules, case)
    stride = max(stride, len(case.moves) // MOMENTS)
    unseen: set[Path] = set()
    for number, step in enumerate(replay(rules, case)):
        unseen |= _written_unseen(game, step)
        to_move = rules.to_move(step.after, game.seats)
        if number % stride or not to_move:
            continue
        origin = play_on.origin_of(rules, step.after, to_move[0], ("", 0, ""))
        start, again = (
            play_on.starting_state(rules, origin, game.options, QuickRng(number)) for _ in range(2)
        )
        if loss := _unrepeatable(rules, start, again) or _loss(game, step.after, start, unseen):
            advice = "" if defines(rules, "redeal") else "; give the game a `redeal`"
            detail = f"a table that plays on from here {loss}{advice}"
            yield Finding(Check.PLAY_ON, detail, replace(case, moves=case.moves[:number]))
            return


def _written_unseen(game: Subject, step: Step) -> set[Path]:
    """The parts of the state that were written by an event which no seat saw whole."""
    rules, state, written = game.rules, step.before, set[Path]()
    for event in step.events:
        after = rules.evolve(state, event)
        if all(rules.redact(event, seat) != event for seat in range(game.seats)):
            written |= {_fields(path) for path, *_ in differences(state, after)}
        state = after
    return written


def _unrepeatable(rules: AnyRuleset, start: Any, again: Any) -> str | None:
    """An audit deals the position again, and a worker that takes over reads it from the log."""
    if start != again:
        return f"is dealt in two ways by one `rng`: {contrast(start, again)}"
    if start != (logged := from_plain(to_plain(start), shapes(rules).state)):
        return f"starts from a state that its log does not give back: {contrast(start, logged)}"
    return None


def _loss(game: Subject, moment: Any, start: Any, unseen: set[Path]) -> str | None:
    rules = game.rules
    for observer in game.observers:
        if (then := rules.view(moment, observer)) != (now := rules.view(start, observer)):
            return f"changes what {who(observer)} sees: {contrast(then, now)}"
    for path, then, now in differences(moment, start):
        fields = _fields(path)
        if not any(fields[: len(one)] == one[: len(fields)] for one in unseen):
            place = ".".join(map(str, path))
            return f"changes {place}, which follows from what was seen: {contrast(then, now)}"
    return None


def _fields(path: Path) -> Path:
    """A path without its places in lists, since cards shift within a pile."""
    return tuple(key for key in path if not isinstance(key, int))
