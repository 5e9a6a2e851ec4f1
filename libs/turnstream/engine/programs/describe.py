"""Prints the manifest of a Python `Ruleset`: `python -m ...describe MODULE:NAME`."""

import json
import pkgutil
import sys
from pathlib import Path
from typing import Any, get_args

from msgspec import NODEFAULT, Struct, convert, inspect
from msgspec.structs import asdict, replace

from turnstream.engine.errors import BadInput
from turnstream.engine.layout import layout_of
from turnstream.engine.programs.fields import Fields, Schema
from turnstream.engine.programs.manifest import Budget, Cards, Function, Manifest
from turnstream.engine.ruleset import AnyRuleset, Ruleset, defines
from turnstream.engine.shapes import shapes, to_plain

RUNNER = "turnstream.engine.programs.runner"


def manifest_json(target: str) -> str:
    """For the ruleset at `MODULE:NAME`, in the current directory. Raises `BadInput`."""
    rules = pkgutil.resolve_name(target)
    if not isinstance(rules, Ruleset):
        raise BadInput(f"{target} must be an instance of a Ruleset")
    newest = describe(rules, target)
    earlier = tuple(_changes(newest, describe(one, target)) for one in rules.earlier)
    return json.dumps(to_plain(replace(newest, earlier=earlier)), indent=2)


def _changes(newest: Manifest, earlier: Manifest) -> dict[str, Any]:
    return {key: value for key, value in asdict(earlier).items() if value != getattr(newest, key)}


def describe(rules: AnyRuleset, target: str) -> Manifest:
    types, cards = shapes(rules), rules.cards
    files, here = rules.folder.resolve(), Path().resolve()
    if not files.is_relative_to(here):
        raise BadInput(f"{target} is in {files}: run this in the game's own folder")
    options = _fields(types.options)
    if cards:
        del options["cards"]
    return Manifest(
        id=rules.id,
        name=rules.name,
        version=rules.version,
        min_seats=rules.min_seats,
        max_seats=rules.max_seats,
        command=("python", "-m", RUNNER, target, str(rules.version)),
        # The runner could not read `recall`'s events, since a game need not declare redacted ones.
        functions=tuple(
            one for one in get_args(Function) if defines(rules, one) and one != "recall"
        ),
        options=options,
        moves={tag: _fields(move) for tag, move in types.moves.items()},
        events={tag: event.__struct_encode_fields__ for tag, event in types.events.items()},
        cooperative=rules.cooperative,
        lowest_wins=rules.lowest_wins,
        layout=layout_of(rules) or {},
        standing_orders=rules.standing_orders,
        efforts={
            level: convert(one, Budget, from_attributes=True)
            for level, one in rules.efforts.items()
        },
        cards=Cards(_fields(cards.card), cards.stand_in, cards.file) if cards else None,
        files=files.relative_to(here).as_posix(),
        pinned=to_plain(dict(rules.pinned)),
    )


def _fields(shape: type[Struct]) -> Fields:
    info = inspect.type_info(shape)
    assert isinstance(info, inspect.StructType)
    fields: Fields = {}
    for field in info.fields:
        schema = _schema(field.type)
        default = field.default if field.default_factory is NODEFAULT else field.default_factory()
        if default is not NODEFAULT:
            schema = replace(schema, default=json.loads(json.dumps(to_plain(default))))
        is_bare = schema == Schema(schema.type)
        fields[field.encode_name] = schema.type if schema.type and is_bare else schema
    return fields


def _schema(kind: inspect.Type) -> Schema:
    """What this cannot say is left open, and the runner checks it."""
    match kind:
        case inspect.Metadata():
            notes = kind.extra_json_schema or {}
            title, description = notes.get("title"), notes.get("description")
            return replace(_schema(kind.type), title=title, description=description)
        case inspect.UnionType():
            members = tuple(dict.fromkeys(map(_schema, kind.types)))
            return Schema() if Schema() in members else Schema(any_of=members)
        case inspect.NoneType():
            return Schema("null")
        case inspect.BoolType():
            return Schema("boolean")
        case inspect.IntType():
            least = kind.ge if kind.gt is None else kind.gt + 1
            most = kind.le if kind.lt is None else kind.lt - 1
            return Schema("integer", minimum=least, maximum=most)
        case inspect.StrType():
            return Schema("string", min_length=kind.min_length, max_length=kind.max_length)
        case inspect.LiteralType():
            return _one_of(kind.values)
        case inspect.EnumType():
            return _one_of(tuple(member.value for member in kind.cls))
        case inspect.CollectionType():
            items, least, most = _schema(kind.item_type), kind.min_length, kind.max_length
            return Schema("array", items=items, min_items=least, max_items=most)
        case inspect.TupleType():
            return Schema("array", min_items=len(kind.item_types), max_items=len(kind.item_types))
    return Schema()


def _one_of(values: tuple[Any, ...]) -> Schema:
    return Schema(enum=values) if {type(one) for one in values} <= {int, str} else Schema()


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("name the game's ruleset, as in turnstream_pearl_divers:RULES")
    try:
        print(manifest_json(sys.argv[1]))
    except (BadInput, ImportError, AttributeError, ValueError) as error:
        sys.exit(f"cannot describe {sys.argv[1]}: {error}")
