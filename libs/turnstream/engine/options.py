"""A table's options: checked against the game's struct, with the card set filled in."""

from collections.abc import Mapping
from typing import Any

import msgspec

from turnstream.engine.cards import card_set, shipped_cards
from turnstream.engine.errors import BadInput
from turnstream.engine.ruleset import AnyRuleset
from turnstream.engine.shapes import from_plain, shapes, to_plain


def check_seats(rules: AnyRuleset, seats: int, called: str = "seats") -> None:
    if not rules.min_seats <= seats <= rules.max_seats:
        raise BadInput(
            f"{called} must be {rules.min_seats} to {rules.max_seats} for {rules.id}, got {seats}"
        )


def resolve_options(rules: AnyRuleset, given: Mapping[str, Any]) -> Any:
    """The game's options struct, with defaults for all that is not given. Raises `BadInput`."""
    shape = shapes(rules).options
    known = [name for name in shape.__struct_encode_fields__ if name not in rules.pinned]
    for name in given:
        if name not in known:
            choices = f"its options are {', '.join(known)}" if known else "it has none"
            raise BadInput(f"{rules.id} has no option {name[:40]!r}; {choices}")
    plain = {name: value for name, value in given.items() if not (rules.cards and name == "cards")}
    try:
        options = from_plain({**plain, **rules.pinned}, shape)
    except msgspec.ValidationError as error:
        raise BadInput(f"bad option for {rules.id}: {error}{_choices(rules, error)}") from None
    if rules.cards:
        return msgspec.structs.replace(options, cards=card_set(rules, given.get("cards")))
    return options


def _choices(rules: AnyRuleset, error: Exception) -> str:
    for name, schema in options_schema(rules)["properties"].items():
        if f"`$.{name}`" in str(error) and "enum" in schema:
            return f"; choose from {', '.join(map(str, schema['enum']))}"
    return ""


def has_custom_cards(rules: AnyRuleset, options: Any) -> bool:
    return rules.cards is not None and options.cards != shipped_cards(rules)


def split_options(rules: AnyRuleset, options: Any) -> tuple[dict[str, Any], list[Any] | None]:
    """Resolved options as a log's header holds them: the plain options, and the card set."""
    plain = {name: value for name, value in to_plain(options).items() if name not in rules.pinned}
    return plain, list(plain.pop("cards")) if rules.cards else None


def join_options(rules: AnyRuleset, plain: dict[str, Any], cards: list[Any] | None) -> Any:
    """The reverse of `split_options`. Raises `msgspec.ValidationError`."""
    plain = {**plain, **rules.pinned}
    return from_plain(plain if cards is None else {**plain, "cards": cards}, shapes(rules).options)


def flat_schema(shape: Any) -> dict[str, Any]:
    """A type's JSON Schema, with no references."""
    (root,), parts = msgspec.json.schema_components([shape], ref_template="{name}")

    def inline(node: Any) -> Any:
        if isinstance(node, list):
            return [inline(item) for item in node]
        if not isinstance(node, dict):
            return node
        own = {key: inline(value) for key, value in node.items() if key != "$ref"}
        return {**inline(parts[node["$ref"]]), **own} if "$ref" in node else own

    schema: dict[str, Any] = to_plain(inline(root))
    return schema


def options_schema(rules: AnyRuleset) -> dict[str, Any]:
    """A JSON Schema of the options, from which the lobby makes its form."""
    schema = flat_schema(shapes(rules).options)
    schema["additionalProperties"] = False
    for name in rules.pinned:
        del schema["properties"][name]
    if rules.cards:
        schema["properties"]["cards"] = {
            "format": "card-set",
            "description": "A list of cards, CSV text, or {base64: a CSV, .xlsx or .ods file}.",
            "default": None,
        }
    return schema
