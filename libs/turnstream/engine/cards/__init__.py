"""Card sets: a game's cards as CSV, to be edited in a spreadsheet. See docs/card-sets.md."""

import base64
import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import islice
from typing import Any

import msgspec

from turnstream.contracts import limits
from turnstream.engine.cards import sheet
from turnstream.engine.cards.cells import BadCell, Column, clean_text, write_cell
from turnstream.engine.errors import BadInput
from turnstream.engine.ruleset import AnyRuleset, CardSet
from turnstream.engine.shapes import to_plain

__all__ = ["card_set", "export_cards", "shipped_cards"]

PROBLEMS_SHOWN = 3


@cache
def shipped_cards(rules: AnyRuleset) -> tuple[Any, ...]:
    """The set that comes with the game."""
    spec = _spec(rules)
    try:
        return _from_csv(spec, (rules.folder / spec.file).read_bytes())
    except (BadInput, OSError) as error:
        raise BadInput(f"{spec.file} of the game {rules.id}: {error}") from None


def card_set(rules: AnyRuleset, given: Any) -> tuple[Any, ...]:
    """The checked cards for the option `cards`. Raises `BadInput` with row, column and cause.

    `given` is a sequence of cards, CSV text, a file's bytes, `{"base64": a file}`, or None for
    the shipped set.
    """
    spec = _spec(rules)
    match given:
        case None:
            return shipped_cards(rules)
        case str() | bytes():
            cards = _from_csv(spec, given)
        case {"base64": str(encoded), **rest} if not rest:
            cards = _from_csv(spec, _unwrapped(encoded))
        case [*items]:
            cards = _from_objects(spec, items)
        case _:
            raise BadInput('cards must be a list of cards, CSV text, or {"base64": a CSV file}')
    if not cards:
        raise BadInput("the card set has no cards")
    _refuse(spec.check(cards), "no game can be played with these cards: ")
    return cards


def export_cards(rules: AnyRuleset, cards: Sequence[Any] | None = None) -> str:
    """A set as CSV; by default the shipped one. Text that begins like a formula gets a `'`."""
    fields = msgspec.structs.fields(_spec(rules).card)
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(field.encode_name for field in fields)
    for card in shipped_cards(rules) if cards is None else cards:
        values = [(getattr(card, field.name), field.default) for field in fields]
        # A blank cell reads as the default, and a sheet is easier to read without its zeros.
        writer.writerow(
            "" if not value and value == default else write_cell(to_plain(value))
            for value, default in values
        )
    return out.getvalue()


def _spec(rules: AnyRuleset) -> CardSet:
    if rules.cards is None:
        raise BadInput(f"the game {rules.id} has no card set")
    return rules.cards


def _columns(spec: CardSet) -> list[Column]:
    return [Column(field) for field in msgspec.structs.fields(spec.card)]


def _unwrapped(encoded: str) -> bytes:
    try:
        return base64.b64decode("".join(encoded.split()), validate=True)
    except ValueError:
        raise BadInput("cards.base64 is not valid base64") from None


def _from_csv(spec: CardSet, file: str | bytes) -> tuple[Any, ...]:
    if len(file) > limits.CARD_SET_BYTES:
        raise BadInput(f"a card file may have at most {limits.CARD_SET_BYTES // 1024} KiB")
    columns = _columns(spec)
    text = sheet.decode(file) if isinstance(file, bytes) else file
    rows = sheet.read_rows(text, [column.name for column in columns])
    whole = {column.name: [row.cells[column.name] for row in rows] for column in columns}
    cards, problems = [], []
    for number, cells in rows:
        values = {}
        for column in columns:
            try:
                if clean_text(cell := cells[column.name]):
                    values[column.name] = column.read(cell, whole[column.name])
                elif column.required and column.nullable:
                    values[column.name] = None
                elif column.required:
                    raise BadCell("it is blank, and needs a value")
            except BadCell as error:
                problems.append(f"row {number}, column {column.name}: {error}")
        if len(problems) > PROBLEMS_SHOWN:
            break
        if not problems:
            cards.append(_card(spec, values, f"row {number}"))
    _refuse(problems)
    return tuple(cards)


def _from_objects(spec: CardSet, items: Sequence[Any]) -> tuple[Any, ...]:
    if len(items) > limits.CARD_SET_ROWS:
        raise BadInput(f"a card set may have {limits.CARD_SET_ROWS:,} rows, got {len(items):,}")
    columns = {column.name: column for column in _columns(spec)}
    cards = []
    for number, item in enumerate(items, 1):
        plain = to_plain(item) if isinstance(item, spec.card) else item
        if not isinstance(plain, Mapping):
            raise BadInput(f"row {number}: a card is an object with {', '.join(columns)}")
        values = {}
        for name, value in plain.items():
            try:
                if name not in columns:
                    raise BadCell(f"there is no such column; these are: {', '.join(columns)}")
                cleaned = clean_text(value) if isinstance(value, str) else value
                values[name] = columns[name].checked(cleaned)
            except BadCell as error:
                raise BadInput(f"row {number}, column {str(name)[:40]}: {error}") from None
        cards.append(_card(spec, values, f"row {number}"))
    return tuple(cards)


def _card(spec: CardSet, values: dict[str, Any], place: str) -> Any:
    try:
        return msgspec.convert(to_plain(values), spec.card)
    except msgspec.ValidationError as error:
        raise BadInput(f"{place}: {error}") from None


def _refuse(problems: Iterable[str], lead: str = "") -> None:
    if found := list(islice(problems, PROBLEMS_SHOWN + 1)):
        more = "; and more" if len(found) > PROBLEMS_SHOWN else ""
        raise BadInput(lead + "; ".join(found[:PROBLEMS_SHOWN]) + more)
