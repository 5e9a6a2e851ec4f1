"""What outlasts a reload: the table's chance, and the moves made at it."""

import secrets
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import Struct, field
from msgspec.structs import replace

from turnstream.contracts import entries as e
from turnstream.contracts.log import Log
from turnstream.contracts.people import Notes


class Flags(NamedTuple):
    seats: int | None = None
    options: tuple[str, ...] = ()


class Context(NamedTuple):
    """What is the same for every table of one `turnstream dev`."""

    folder: Path
    flags: Flags
    author: str
    """The id of the player whom the printed link signs in."""
    public_key: str


class ScriptedMove(NamedTuple):
    seat: int
    move: dict[str, Any]


class MoveScript(Struct, frozen=True):
    secret: bytes = field(default_factory=secrets.token_bytes)
    """All chance follows from it."""
    steps: tuple[ScriptedMove, ...] = ()
    opening: Log | None = None
    """For a table that the author made on the page, its log up to the deal."""
    notes: Notes = field(default_factory=lambda: Notes("", []))


def steps_of(log: Log) -> tuple[ScriptedMove, ...]:
    """The moves that have not been undone."""
    by_version: dict[int, ScriptedMove] = {}
    for record in log.records:
        first = record.facts[0]
        if first.type == "MoveMade":
            by_version[record.version] = ScriptedMove(first.data["seat"], first.data["move"])
        elif first.type == "Undone":
            last = first.data["to_version"]
            by_version = {version: one for version, one in by_version.items() if version <= last}
    return tuple(by_version.values())


def played_on(
    script: MoveScript, log: Log, replayed: int, failed: ScriptedMove | None = None
) -> MoveScript:
    """The script after play at its table, where the first `replayed` steps were replayed.

    `failed` is a move on which the rules raised an error. It is tried again after the next save.
    """
    play = [one for one in log.records if one.facts[0].type in ("MoveMade", "Undone")]
    author_played = any(one.actor != e.BOT for one in play[replayed:])
    # Steps that could not be replayed are kept until the author takes the game another way.
    if replayed < len(script.steps) and not author_played:
        return script
    return replace(script, steps=steps_of(log) + ((failed,) if failed else ()))


def adopted(log: Log) -> MoveScript | None:
    """The script of a table that was made on the page, if it has started."""
    for count, record in enumerate(log.records, 1):
        if record.facts[0].type == "TableStarted":
            opening = replace(log, records=log.records[:count], seal=None)
            return MoveScript(log.secret, (), opening)
    return None
