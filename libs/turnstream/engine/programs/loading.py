"""Makes a game's folder into a `Ruleset`, with types of its own that can be pickled."""

import types
from functools import cache
from pathlib import Path
from typing import Any, Union

import msgspec
from msgspec import UNSET, Struct
from msgspec.structs import astuple

from turnstream.engine.errors import BadInput
from turnstream.engine.layout import layout_of
from turnstream.engine.programs import files
from turnstream.engine.programs.adapter import Extras, Program
from turnstream.engine.programs.answers import decoders
from turnstream.engine.programs.calls import Caller
from turnstream.engine.programs.child import Child
from turnstream.engine.programs.fields import struct_fields
from turnstream.engine.programs.manifest import Manifest, bad_manifest, read_manifest
from turnstream.engine.ruleset import CardSet, Effort, Ruleset
from turnstream.engine.shapes import from_plain, shapes, to_plain

_COPIED = (
    *("id", "name", "version", "min_seats", "max_seats"),
    *("cooperative", "lowest_wins", "layout", "standing_orders", "pinned"),
)


def load_folder(folder: Path) -> Program:
    """The game in a folder, with its earlier versions. It starts no process. Raises `BadInput`."""
    newest, *_ = _versions(folder.resolve()).values()
    return newest


@cache
def _versions(folder: Path) -> dict[int, Program]:
    versions = {one.version: _program(folder, one) for one in read_manifest(folder)}
    newest, *earlier = versions.values()
    newest.keeping(*earlier)
    return versions


def _program(folder: Path, manifest: Manifest) -> Program:
    try:
        command, home = files.command_of(manifest, folder), files.checked_files(manifest, folder)
        card, options, move, event = _types(folder, manifest)
    except (ValueError, OSError) as error:
        raise bad_manifest(folder, error) from None
    members = {name: getattr(manifest, name) for name in _COPIED}
    members |= {name: vars(Extras)[name] for name in manifest.functions}
    members["efforts"] = {level: Effort(*astuple(one)) for level, one in manifest.efforts.items()}
    members["__reduce__"] = lambda _: (_version, (folder, manifest.version))
    if cards := manifest.cards:
        members["cards"] = CardSet(
            card, lambda given: rules.check_cards(given), cards.stand_in, cards.file
        )
    bases = (Program, Ruleset[options, Any, move, event, Any])  # type: ignore[valid-type]
    subclass = types.new_class("Program", bases, exec_body=lambda body: body.update(members))
    caller = Caller(manifest.id, Child(command, folder))
    rules: Program = subclass(manifest, home, caller, decoders(move, event))
    try:
        layout_of(rules)
        from_plain(manifest.pinned, options)
    except (BadInput, msgspec.ValidationError) as error:
        raise bad_manifest(folder, error) from None
    return rules


def _types(folder: Path, manifest: Manifest) -> tuple[Any, Any, Any, Any]:
    """The types of a card, the options, a move and an event."""

    def struct(group: str, name: str, fields: list[Any], **settings: Any) -> Any:
        def reduce(value: Struct) -> tuple[Any, ...]:
            return _revive, (folder, manifest.version, group, name, to_plain(value))

        settings |= {"frozen": True, "kw_only": True, "forbid_unknown_fields": True}
        return msgspec.defstruct(name, fields, namespace={"__reduce__": reduce}, **settings)

    card, options = None, struct_fields(manifest.options)
    if manifest.cards:
        card = struct("cards", "Card", struct_fields(manifest.cards.columns))
        options.append(("cards", tuple[card, ...], ()))  # type: ignore[valid-type]
    moves = [
        struct("moves", tag, struct_fields(fields), tag=tag)
        for tag, fields in manifest.moves.items()
    ]
    events = [
        struct("events", tag, [(name, Any, UNSET) for name in names], tag=tag)
        for tag, names in manifest.events.items()
    ]
    return card, struct("options", "Options", options), Union[*moves], Union[*events]


def _version(folder: Path, version: int) -> Program:
    return _versions(folder)[version]


def _revive(folder: Path, version: int, group: str, name: str, plain: Any) -> Any:
    rules = _version(folder, version)
    if group == "cards":
        assert rules.cards
        return from_plain(plain, rules.cards.card)
    found = getattr(shapes(rules), group)
    return from_plain(plain, found if group == "options" else found[name])
