"""Well-typed moves that `legal` does not list, to see whether `decide` refuses them."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import msgspec
from msgspec import inspect

from turnstream.engine.rng import Rng
from turnstream.engine.ruleset import AnyRuleset
from turnstream.engine.shapes import from_plain, shapes, to_plain

_NUMBERS = (-1, 0, 1, 2, 3, 4, 5, 7, 10, 100, 1000, -(10**6), 2**53 - 1)


def stray_moves(
    rules: AnyRuleset, legal: Sequence[Any], seen: Sequence[Any], rng: Rng, tries: int
) -> list[Any]:
    """Moves that were legal at other times, legal ones with a field changed, and made-up ones."""
    kinds = list(shapes(rules).moves.values())
    moves = []
    for attempt in range(tries):
        try:
            if attempt % 3 == 0 and seen:
                moves.append(rng.choice(seen))
            elif attempt % 3 == 1:
                moves.append(_altered(rng.choice(legal), rng))
            else:
                kind = rng.choice(kinds)
                moves.append(from_plain(_made_up(_info(kind), rng), kind))
        except msgspec.ValidationError:
            continue  # The platform turns such a move away before the game sees it.
    return [move for move in moves if move not in legal]


@cache
def _info(kind: type) -> Any:
    return inspect.type_info(kind)


def _altered(move: Any, rng: Rng) -> Any:
    kind: type = type(move)
    if not (fields := _info(kind).fields):
        return move
    field, plain = rng.choice(fields), to_plain(move)
    value = plain.get(field.encode_name)
    if type(value) is int and rng.below(2):
        value += rng.choice((-1, 1))
    elif isinstance(value, list | tuple) and value and rng.below(2):
        value = rng.choice(([*value, value[0]], value[1:], value[::-1]))
    else:
        value = _made_up(field.type, rng)
    return from_plain({**plain, field.encode_name: value}, kind)


def _made_up(kind: inspect.Type, rng: Rng, depth: int = 0) -> Any:
    def inner(part: inspect.Type) -> Any:
        return _made_up(part, rng, depth + 1) if depth < 6 else None

    match kind:
        case inspect.Metadata():
            return inner(kind.type)
        case inspect.UnionType():
            return inner(rng.choice(kind.types))
        case inspect.BoolType():
            return bool(rng.below(2))
        case inspect.IntType():
            return rng.choice(_NUMBERS)
        case inspect.StrType():
            return rng.choice(("", "?"))
        case inspect.LiteralType():
            return rng.choice(kind.values)
        case inspect.EnumType():
            return rng.choice(list(kind.cls)).value
        case inspect.CollectionType():
            return [inner(kind.item_type) for _ in range(rng.below(4))]
        case inspect.TupleType():
            return [inner(item) for item in kind.item_types]
        case inspect.NamedTupleType():
            return [inner(field.type) for field in kind.fields]
        case inspect.DictType():
            return {}
        case inspect.StructType():
            tag = {kind.tag_field: kind.tag} if kind.tag_field else {}
            return tag | {field.encode_name: inner(field.type) for field in kind.fields}
    return None
