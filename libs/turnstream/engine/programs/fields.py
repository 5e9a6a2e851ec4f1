"""The fields that a manifest declares, in a part of JSON Schema, and the types made from them."""

from collections.abc import Mapping
from types import GenericAlias
from typing import Annotated, Any, Literal, TypeAlias, Union

import msgspec
from msgspec import UNSET, Meta, Struct

from turnstream.contracts import limits

SAFE_INTEGER = 2**53 - 1

Whole: TypeAlias = Annotated[int, Meta(ge=-SAFE_INTEGER, le=SAFE_INTEGER)]
Name: TypeAlias = Annotated[str, Meta(pattern=r"^[A-Za-z][A-Za-z0-9_]{0,63}\Z")]
Kind: TypeAlias = Literal["integer", "string", "boolean", "null", "array", "object"]
_Length: TypeAlias = Annotated[int, Meta(ge=0, le=SAFE_INTEGER)]

_PLAIN: dict[Kind | None, Any] = {"boolean": bool, "null": None, "object": dict[str, Any]}


class Schema(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, rename="camel"):
    """There is no `pattern`, since a stranger's regular expression would run in the host."""

    type: Kind | None = None
    enum: tuple[Whole | str, ...] = ()
    any_of: "tuple[Schema | Kind, ...]" = ()
    items: "Schema | Kind | None" = None
    minimum: Whole | None = None
    maximum: Whole | None = None
    min_length: _Length | None = None
    max_length: _Length | None = None
    min_items: _Length | None = None
    max_items: _Length | None = None
    default: Any = UNSET
    title: str | None = None
    description: str | None = None


Fields: TypeAlias = dict[Name, Schema | Kind]
"""A field with nothing but a type may be written as that type's name."""


def struct_fields(fields: Mapping[str, Schema | Kind]) -> list[Any]:
    """The fields as `msgspec.defstruct` takes them. Raises `ValueError`."""
    made: list[Any] = []
    for name, schema in fields.items():
        shape = _shape(schema)
        try:
            msgspec.json.Decoder(shape)
            if isinstance(schema, str) or schema.default is UNSET:
                made.append((name, shape))
            elif problem := unloggable(schema.default):
                raise ValueError(f"its default {problem}")
            else:
                made.append((name, shape, _default(schema.default, shape)))
        except (TypeError, ValueError) as error:
            raise ValueError(f"the field {name}: {error}") from None
    return made


def _default(plain: Any, shape: Any) -> Any:
    try:
        value = msgspec.convert(plain, shape)
    except msgspec.ValidationError as error:
        raise ValueError(f"its default does not fit: {error}") from None
    # A struct takes a list or a dict as a default only from a factory.
    return msgspec.field(default_factory=lambda: value) if type(value) in (list, dict) else value


def _shape(schema: Schema | Kind) -> Any:
    if isinstance(schema, str):
        schema = Schema(schema)
    shape: Any
    if schema.any_of:
        shape = Union[tuple(map(_shape, schema.any_of))]  # noqa: UP007
    elif schema.enum:
        shape = Literal[schema.enum]
    elif schema.type == "integer":
        shape = _noted(int, ge=schema.minimum, le=schema.maximum)
    elif schema.type == "string":
        shape = _noted(str, min_length=schema.min_length, max_length=schema.max_length)
    elif schema.type == "array":
        items = GenericAlias(tuple, (_shape(schema.items or Schema()), ...))
        shape = _noted(items, min_length=schema.min_items, max_length=schema.max_items)
    else:
        shape = _PLAIN.get(schema.type, Any)
    return _noted(shape, title=schema.title, description=schema.description)


def _noted(shape: Any, **notes: Any) -> Any:
    given = {name: note for name, note in notes.items() if note is not None}
    return Annotated[shape, Meta(**given)] if given else shape


def unloggable(plain: Any, depth: int = 0) -> str | None:
    """Describes the first part of a JSON value that a log cannot hold."""
    kind = type(plain)
    if kind is int:
        return None if abs(plain) <= SAFE_INTEGER else "holds a number beyond 2^53 - 1"
    if kind is float:
        return f"holds {plain}, but a log holds whole numbers only"
    if isinstance(plain, dict | list | tuple):
        if depth >= limits.NESTING:
            return f"is nested more than {limits.NESTING} deep"
        for part in plain.values() if isinstance(plain, dict) else plain:
            if problem := unloggable(part, depth + 1):
                return problem
    return None
