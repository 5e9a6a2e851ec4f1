"""`game.json`, which declares a game. Reading it never runs the game's program."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal, TypeAlias

import msgspec
from msgspec import UNSET, Meta, Struct

from turnstream.contracts import limits
from turnstream.contracts.entries import HIDDEN, TABLE_ENTRIES
from turnstream.contracts.services import PLATFORM
from turnstream.engine.errors import BadInput
from turnstream.engine.programs.fields import Fields, Name, unloggable

MANIFEST = "game.json"
MANIFEST_BYTES = 256 * 1024
RESERVED_TAGS = frozenset({*TABLE_ENTRIES, "seal", "unsealed", HIDDEN})

REQUIRED = ("initial", "legal", "decide", "evolve", "result")
Function: TypeAlias = Literal[
    "setup",
    "view",
    "open_view",
    "redact",
    "sample",
    "recall",
    "redeal",
    "reveals",
    "teams",
    "blanks",
    "propose",
    "tie_break",
    "ordered_move",
    "order_lapses",
    "evaluate",
    "playout_move",
    "candidates",
    "bot_move",
    "win_chances",
]

_Seats: TypeAlias = Annotated[int, Meta(ge=1, le=limits.SEATS)]
_Count: TypeAlias = Annotated[int, Meta(ge=1, le=1_000_000)]
_Tag: TypeAlias = Annotated[str, Meta(pattern=r"^[A-Za-z][A-Za-z0-9_-]{0,63}\Z")]
_Word: TypeAlias = Annotated[str, Meta(min_length=1, max_length=200)]


class _Strict(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    pass


class Budget(_Strict, frozen=True):
    playouts: _Count
    depth: Annotated[int, Meta(ge=0, le=1_000_000)] | None = None
    moves: _Count | None = None
    overlooks: Annotated[int, Meta(ge=0, le=99)] = 0


class Cards(_Strict, frozen=True):
    columns: Fields
    stand_in: bool = False
    file: _Word = "cards.csv"


class Manifest(_Strict, frozen=True, kw_only=True):
    id: Annotated[str, Meta(pattern=r"^[a-z][a-z0-9_-]{0,39}\Z")]
    name: _Word
    version: _Count = 1
    min_seats: _Seats
    max_seats: _Seats
    command: Annotated[tuple[_Word, ...], Meta(min_length=1, max_length=32)]
    functions: tuple[Function, ...] = ()
    """The optional functions that the program answers."""
    options: Fields = {}
    moves: Annotated[dict[_Tag, Fields], Meta(min_length=1)]
    events: Annotated[dict[_Tag, tuple[Name, ...]], Meta(min_length=1)]
    cooperative: bool = False
    lowest_wins: bool = False
    layout: dict[str, Any] = {}
    standing_orders: tuple[_Word, ...] = ()
    efforts: dict[Name, Budget] = {}
    cards: Cards | None = None
    files: _Word = "."
    """The folder that holds `texts/`, `board/`, `games/` and the cards."""
    pinned: dict[str, Any] = {}
    earlier: tuple[dict[str, Any], ...] = ()
    """Each earlier version, as the keys in which it differs."""


def read_manifest(folder: Path) -> list[Manifest]:
    """The game's versions, the present one first. Raises `BadInput`."""
    path = folder / MANIFEST
    try:
        plain = _read_json(path)
        newest = _checked(plain)
        versions = [newest]
        for number, changes in enumerate(newest.earlier):
            try:
                versions.append(_checked({**plain, "earlier": (), **changes}))
            except ValueError as error:
                raise ValueError(f"in earlier[{number}]: {error}") from None
        numbers = {one.version for one in versions if one.id == newest.id}
        if len(numbers) < len(versions):
            raise ValueError("each earlier version needs the same id and a `version` of its own")
    except OSError as error:
        raise bad_manifest(folder, error.strerror) from None
    except (ValueError, RecursionError) as error:
        raise bad_manifest(folder, error) from None
    return versions


def bad_manifest(folder: Path, cause: object) -> BadInput:
    return BadInput(printable(f"{folder / MANIFEST}: {cause}"))


def printable(text: str, most: int = 800) -> str:
    """A stranger's text as one short line that cannot steer a terminal."""
    if len(text) > most:  # A stack trace has its cause first or last, by language.
        text = f"{text[: most // 2]} … {text[-most // 2 :]}"
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())


def _read_json(path: Path) -> dict[str, Any]:
    if path.is_symlink() or (path.exists() and not path.is_file()):
        raise ValueError("it must be an ordinary file")
    if path.stat().st_size > MANIFEST_BYTES:
        raise ValueError(f"it may have at most {MANIFEST_BYTES // 1024} KiB")
    # Unlike msgspec, this reads any encoding that an editor saves, and gives a mistake's line.
    plain = json.loads(path.read_bytes())
    if problem := unloggable(plain):
        raise ValueError(f"it {problem}")
    return msgspec.json.decode(msgspec.json.encode(plain), type=dict[str, Any])


def _checked(plain: dict[str, Any]) -> Manifest:
    if isinstance(listed := plain.get("functions"), list):
        plain = {**plain, "functions": [name for name in listed if name not in REQUIRED]}
    manifest = msgspec.convert(plain, Manifest)
    for mistake in _mistakes(manifest):
        raise ValueError(mistake)
    return manifest


def _mistakes(manifest: Manifest) -> Iterator[str]:
    if manifest.id in PLATFORM:
        yield f"the id {manifest.id} is the name of one of the platform's services"
    if not all(text.isprintable() for text in (manifest.name, *manifest.standing_orders)):
        yield "a name holds a character that cannot be shown"
    if manifest.min_seats > manifest.max_seats:
        yield "min_seats is more than max_seats"
    for tag in sorted(RESERVED_TAGS & manifest.events.keys()):
        yield f"the event {tag} belongs to the platform: rename it"
    for tag, fields in (*manifest.moves.items(), *manifest.events.items()):
        if "type" in fields or len(set(fields)) < len(fields):
            yield f"{tag} needs a different name for each field, and none may be `type`"
    for name, option in manifest.options.items():
        if isinstance(option, str) or option.default is UNSET:
            yield f"the option {name} needs a default"
    if manifest.cards and "cards" in manifest.options:
        yield "a game with a card set cannot have another option called cards"
    for name in manifest.pinned.keys() - manifest.options.keys():
        yield f"`pinned` names {name}, which is no option"
