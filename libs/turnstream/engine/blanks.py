"""Moves that a player fills in, because there are too many to list. See docs/kinds.md."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any

from msgspec.structs import replace

from turnstream.contracts import limits
from turnstream.contracts.errors import Problem
from turnstream.contracts.views import Blank
from turnstream.engine.evidence import canonical
from turnstream.engine.options import flat_schema
from turnstream.engine.ruleset import AnyRuleset, Seat
from turnstream.engine.shapes import shapes, to_plain

Schema = dict[str, Any]

SAFE_INTEGER = 2**53 - 1
BOUNDS = {"integer": ("minimum", "maximum"), "string": ("minLength", "maxLength")}

# The second half are the marks that reorder the text around them.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def blanks_of(rules: AnyRuleset, state: Any, seat: Seat) -> list[Blank]:
    """A seat's blanks, each with the types and bounds of the fields to fill in."""
    return [_described(rules, blank) for blank in rules.blanks(state, seat)]


def _described(rules: AnyRuleset, blank: Blank) -> Blank:
    declared = blank.fields or declared_fields(shapes(rules).moves[blank.type])
    fields = {
        name: _narrowed(schema, blank.ranges.get(name))
        for name, schema in declared.items()
        if name not in blank.given
    }
    return replace(blank, given=to_plain(blank.given), fields=fields)


@cache
def declared_fields(move: type) -> dict[str, Schema]:
    fields = flat_schema(move)["properties"]
    return {name: _simplified(schema) for name, schema in fields.items() if name != "type"}


def _simplified(schema: Schema) -> Schema:
    """Gives `X | None` the schema of `X` with `nullable`, and makes a number's bounds inclusive."""
    schema = dict(schema)
    others = [form for form in schema.get("anyOf", ()) if form.get("type") != "null"]
    if len(others) == 1:
        del schema["anyOf"]
        schema |= {**others[0], "nullable": True}
    if "exclusiveMinimum" in schema:
        schema["minimum"] = schema.pop("exclusiveMinimum") + 1
    if "exclusiveMaximum" in schema:
        schema["maximum"] = schema.pop("exclusiveMaximum") - 1
    return schema


def _narrowed(schema: Schema, allowed: tuple[int, int] | None) -> Schema:
    if allowed is None or schema.get("type") not in BOUNDS:
        return schema
    (low, high), (least, most) = BOUNDS[schema["type"]], allowed
    return {
        **schema,
        low: max(least, schema.get(low, least)),
        high: min(most, schema.get(high, most)),
    }


def fits(blank: Blank, move: Any) -> bool:
    """Whether a move is one way to fill in a blank of `blanks_of`. The rules may yet refuse it."""
    plain = to_plain(move)
    return (
        plain["type"] == blank.type
        and all(canonical(plain.get(k, v)) == canonical(v) for k, v in blank.given.items())
        and all(_is_within(plain.get(name), schema) for name, schema in blank.fields.items())
    )


def _is_within(value: Any, schema: Schema) -> bool:
    if not isinstance(value, int | str) or schema.get("type") not in BOUNDS:
        return True
    size, (low, high) = len(value) if isinstance(value, str) else value, BOUNDS[schema["type"]]
    return bool(schema.get(low, size) <= size <= schema.get(high, size))


def too_many_moves(count: int) -> str:
    return (
        f"`legal` lists {count:,} moves, and a player is sent all of them: offer a `Blank` to fill"
        " in instead, with `blanks` and `propose` (see docs/kinds.md)"
    )


def unless_loggable(plain: Mapping[str, Any], size: int) -> Problem | None:
    """Refuses a typed move that a log could not hold, or that a page could not show as it is."""
    if size > limits.TYPED_MOVE_BYTES:
        return Problem(413, "too_large", f"a move may have {limits.TYPED_MOVE_BYTES} bytes at most")
    for value in plain.values():
        if isinstance(value, str) and _CONTROL.search(value):
            return Problem(422, "bad_text", "a move may not hold control characters")
        if isinstance(value, int) and abs(value) > SAFE_INTEGER:
            return Problem(400, "malformed_move", f"a move's numbers end at ±{SAFE_INTEGER}")
    return None
