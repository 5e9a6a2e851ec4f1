"""A ruleset's five types, and conversion between its structs and plain JSON values."""

from functools import cache
from typing import Any, NamedTuple, get_args, get_origin

import msgspec
from msgspec import Struct

from turnstream.engine.ruleset import AnyRuleset, Ruleset


class Shapes(NamedTuple):
    options: Any
    state: Any
    view: Any
    moves: dict[str, type[Struct]]
    events: dict[str, type[Struct]]


@cache
def shapes(rules: AnyRuleset) -> Shapes:
    """The types that the game named when it subclassed `Ruleset`."""
    for cls in type(rules).__mro__:
        for base in vars(cls).get("__orig_bases__", ()):
            if get_origin(base) is Ruleset:
                options, state, move, event, view = get_args(base)
                return Shapes(options, state, view, _by_tag(move), _by_tag(event))
    raise TypeError(
        f"{type(rules).__name__} must subclass Ruleset[Options, State, Move, Event, View]"
    )


def _by_tag(union: Any) -> dict[str, type[Struct]]:
    tagged = {}
    for member in get_args(union) or (union,):
        config = getattr(member, "__struct_config__", None)
        if config is None or config.tag_field != "type" or not isinstance(config.tag, str):
            raise TypeError(f"{member!r} must be a msgspec.Struct with tag=True")
        tagged[config.tag] = member
    return tagged


def to_plain(value: Any) -> Any:
    """A struct as dicts, sequences, text and numbers."""
    return msgspec.to_builtins(value, str_keys=True)


def from_plain(plain: Any, shape: Any) -> Any:
    """The reverse of `to_plain`. Raises `msgspec.ValidationError`."""
    return msgspec.convert(plain, shape, str_keys=True)


def read_move(rules: AnyRuleset, plain: dict[str, Any]) -> Struct:
    """A move as a player sent it. Raises `msgspec.ValidationError` with the cause."""
    moves = shapes(rules).moves
    tag = plain.get("type")
    shape = moves.get(tag) if isinstance(tag, str) else None
    if shape is None:
        raise msgspec.ValidationError(f"a move's type must be one of {', '.join(moves)}")
    for field in plain:
        if field != "type" and field not in shape.__struct_encode_fields__:
            raise msgspec.ValidationError(f"{tag} has no field {field[:40]!r}")
    move: Struct = from_plain(plain, shape)
    return move
