"""What can be checked without playing, and the seat counts and options to play with."""

import itertools
import re
from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import inspect

from turnstream.contracts import limits
from turnstream.contracts.entries import HIDDEN, TABLE_ENTRIES
from turnstream.engine.cards import shipped_cards
from turnstream.engine.errors import BadInput
from turnstream.engine.kinds import kind_of
from turnstream.engine.layout import layout_of
from turnstream.engine.options import resolve_options
from turnstream.engine.rng import QuickRng
from turnstream.engine.ruleset import AnyRuleset
from turnstream.engine.shapes import shapes, to_plain
from turnstream.engine.texts import load_texts

GAME_ID = re.compile(r"[a-z][a-z0-9_-]{0,39}")
RESERVED_TAGS = frozenset({*TABLE_ENTRIES, HIDDEN, "seal", "unsealed"})
OPTION_SETS = 48
"""The most combinations of options that are all tried.

If a game has more, each value is tried alone, and then random combinations up to this number.
"""


def misdeclared(rules: AnyRuleset) -> Iterator[str]:
    for name in ("id", "name", "min_seats", "max_seats"):
        if not hasattr(rules, name):
            yield f"the ruleset has no `{name}`"
            return
    if not GAME_ID.fullmatch(rules.id):
        yield f"the id {rules.id!r} must be lower-case letters, digits, - and _, from a letter"
    if not 1 <= rules.min_seats <= rules.max_seats <= limits.SEATS:
        yield f"min_seats and max_seats must be in order, from 1 to {limits.SEATS}"
    try:
        types = shapes(rules)
        for shape in (types.state, types.view, *types.moves.values(), *types.events.values()):
            msgspec.json.Decoder(shape)
        msgspec.json.schema(types.options)
    except (TypeError, NameError) as error:
        yield str(error)
        return
    try:
        layout_of(rules)
    except BadInput as error:
        yield str(error)
    for tag in sorted(RESERVED_TAGS & types.events.keys()):
        yield f"the event tag {tag} belongs to the platform: rename the event"
    for tag, shape in (*types.moves.items(), *types.events.items()):
        if shape.__struct_config__.array_like:
            yield f"{tag} is array_like, but a move or an event is logged as an object"
    for field in msgspec.structs.fields(types.options):
        if field.required:
            yield f"the option {field.name} needs a default"
    try:
        load_texts(rules)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        yield f"a file in texts/ is not one flat JSON object of texts: {error}"
    if rules.cards and "cards" not in types.options.__struct_fields__:
        yield "a game with a card set needs the option `cards: tuple[Card, ...] = ()`"
    elif rules.cards:
        for problem in rules.cards.check(shipped_cards(rules)):
            yield f"the shipped card set fails the game's own check: {problem}"


def misdeclared_teams(rules: AnyRuleset, tables: list[tuple[int, dict[str, Any]]]) -> list[str]:
    try:
        for seats, options in tables:
            kind_of(rules, seats, resolve_options(rules, options))
    except BadInput as error:
        return [str(error)]
    return []


def configurations(rules: AnyRuleset) -> list[tuple[int, dict[str, Any]]]:
    """Every seat count with every combination of options, the simplest first."""
    defaults = resolve_options(rules, {})
    shape = inspect.type_info(type(defaults))
    assert isinstance(shape, inspect.StructType)
    values = {
        field.encode_name: choices
        for field in shape.fields
        if field.encode_name not in rules.pinned
        and (choices := _values(field.type, to_plain(getattr(defaults, field.name))))[1:]
    }
    combinations = list(itertools.islice(itertools.product(*values.values()), OPTION_SETS + 1))
    sets = [dict(zip(values, combination, strict=True)) for combination in combinations]
    if len(sets) > OPTION_SETS:
        rng = QuickRng(0)
        sets = [{}, *({name: value} for name in values for value in values[name][1:])]
        while len(sets) < OPTION_SETS:
            sets.append({name: rng.choice(choices) for name, choices in values.items()})
    return [(seats, one) for seats in range(rules.min_seats, rules.max_seats + 1) for one in sets]


def _values(kind: inspect.Type, default: Any) -> list[Any]:
    """Lists an option's default and then its other values. For a number, those are its bounds."""
    others: list[Any] = []
    match kind:
        case inspect.Metadata():
            return _values(kind.type, default)
        case inspect.UnionType():
            others = [value for member in kind.types for value in _values(member, default)]
        case inspect.NoneType():
            others = [None]
        case inspect.BoolType():
            others = [False, True]
        case inspect.LiteralType():
            others = list(kind.values)
        case inspect.EnumType():
            others = [member.value for member in kind.cls]
        case inspect.IntType():
            others = [bound for bound in (kind.ge, kind.le) if bound is not None]
            others += [kind.gt + 1] if kind.gt is not None else []
            others += [kind.lt - 1] if kind.lt is not None else []
    values = [default]
    for value in others:
        if value not in values:
            values.append(value)
    return values
