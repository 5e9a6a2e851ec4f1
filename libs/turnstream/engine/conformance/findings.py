"""What the kit reports."""

from enum import StrEnum
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from turnstream.engine.shapes import to_plain

MOVES_SHOWN = 60


class Check(StrEnum):
    DECLARATION = "declaration"
    RAISES = "raises"
    LOOPS = "loops"
    STUCK = "stuck"
    ENDLESS = "endless"
    TO_MOVE = "to-move"
    LEGAL = "legal"
    BLANKS = "blanks"
    MUTATION = "mutation"
    RANDOMNESS = "randomness"
    REPLAY = "replay"
    ENCODING = "encoding"
    STANDINGS = "standings"
    SAMPLE = "sample"
    LEAK = "leak"
    BOTS = "bots"
    RECORDED = "recorded"
    PLAY_ON = "play-on"


class Fault(NamedTuple):
    check: Check
    detail: str


class Case(Struct, frozen=True):
    """A game that can be played again: its deal, and its moves as (seat, move)."""

    seats: int
    options: dict[str, Any]
    seed: int
    moves: tuple[tuple[int, Any], ...] = ()


class Finding(Struct, frozen=True):
    check: Check
    detail: str
    case: Case | None = None
    """The shortest game found that shows the fault. None where no game is needed."""

    def __str__(self) -> str:
        lines = [f"{self.check}: {self.detail}"]
        if case := self.case:
            options = "".join(f", {key}={_json(value)}" for key, value in case.options.items())
            moves = "moves:" if case.moves else "no moves"
            lines.append(f"  {case.seats} seats{options}, seed {case.seed}, {moves}")
            for number, (seat, move) in enumerate(case.moves[:MOVES_SHOWN], 1):
                lines.append(f"  {number:4}. seat {seat}: {move!r}")
            if (more := len(case.moves) - MOVES_SHOWN) > 0:
                lines.append(f"        and {more} more, which --json lists")
        return "\n".join(lines)


class Report(Struct, frozen=True):
    ruleset: str
    version: int
    ok: bool
    configurations: int
    games: int
    moves: int
    recorded_logs: int
    findings: tuple[Finding, ...]
    warnings: tuple[Finding, ...] = ()
    """What the author should look at, though the game passes."""

    def __str__(self) -> str:
        faults = len(self.findings)
        outcome = "passes" if self.ok else f"has {faults} fault{'s' * (faults > 1)}"
        summary = (
            f"{self.ruleset}@{self.version} {outcome}: {self.games} games and {self.moves:,} moves"
            f" over {self.configurations} combinations of seats and options;"
            f" recorded logs: {self.recorded_logs}"
        )
        warnings = [f"warning, {one}" for one in self.warnings]
        return "\n\n".join([*map(str, self.findings), *warnings, summary])


def differences(one: Any, other: Any) -> list[tuple[tuple[Any, ...], Any, Any]]:
    """Where two values differ, as (path, one's part, the other's part)."""

    def compare(path: tuple[Any, ...], a: Any, b: Any) -> list[tuple[tuple[Any, ...], Any, Any]]:
        if a == b:
            return []
        if isinstance(a, dict) and isinstance(b, dict) and a.keys() == b.keys():
            keys: Any = a
        elif isinstance(a, list | tuple) and isinstance(b, list | tuple) and len(a) == len(b):
            keys = range(len(a))
        else:
            return [(path, a, b)]
        return [found for key in keys for found in compare((*path, key), a[key], b[key])]

    return compare((), to_plain(one), to_plain(other))


def contrast(one: Any, other: Any) -> str:
    """The first difference between two values, in a few words."""
    for path, a, b in differences(one, other):
        place = f"at {'.'.join(map(str, path))}, " if path else ""
        return f"{place}{brief(_json(a))} against {brief(_json(b))}"
    # The values are equal as JSON but not in Python, as a list and a tuple would be.
    if isinstance(one, Struct) and type(one) is type(other):
        for name in one.__struct_fields__:
            if getattr(one, name) != getattr(other, name):
                return f"in {name}, {contrast(getattr(one, name), getattr(other, name))}"
    return f"{brief(repr(one))} against {brief(repr(other))}"


def brief(text: object, limit: int = 200) -> str:
    whole = str(text)
    return whole if len(whole) <= limit else whole[: limit - 1] + "…"


def _json(value: Any) -> str:
    return msgspec.json.encode(value).decode()
