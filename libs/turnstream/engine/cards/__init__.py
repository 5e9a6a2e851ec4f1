"""Card sets: a game's cards as a table, to be edited in a spreadsheet. See docs/card-sets.md."""

import csv
import io
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import Any

import msgspec

from turnstream.engine.cards import files, sheet
from turnstream.engine.cards.cells import BadCell, Column, as_word, clean_text, write_cell
from turnstream.engine.cards.faults import (
    PROBLEMS_SHOWN,
    BadCards,
    CardFault,
    fault,
    placed,
    refusal,
    refuse_any,
)
from turnstream.engine.cards.template import Heading, Template, write_workbook
from turnstream.engine.errors import BadInput
from turnstream.engine.ruleset import AnyRuleset, CardSet
from turnstream.engine.shapes import to_plain
from turnstream.engine.texts import fill, load_texts

__all__ = ["BadCards", "CardFault", "card_set", "export_cards", "export_workbook", "shipped_cards"]


@cache
def shipped_cards(rules: AnyRuleset) -> tuple[Any, ...]:
    """The set that comes with the game."""
    spec = _spec(rules)
    try:
        data = (rules.folder / spec.file).read_bytes()
        file: str | bytes = data
        # Every process of a game reads this file, and `decode` would add 25 MB to each.
        with suppress(UnicodeDecodeError):
            file = data.decode()
        return tuple(_from_file(spec, file).values())
    except (BadInput, OSError) as error:
        raise BadInput(f"{spec.file} of the game {rules.id}: {error}") from None


def card_set(rules: AnyRuleset, given: Any) -> tuple[Any, ...]:
    """The checked cards for the option `cards`. Raises `BadCards` with row, column and cause.

    `given` is a sequence of cards, CSV text, the bytes of a CSV file or a workbook,
    `{"base64": such a file}`, or None for the shipped set.
    """
    spec = _spec(rules)
    match given:
        case None:
            return shipped_cards(rules)
        case str() | bytes() | sheet.Workbook():
            by_row = _from_file(spec, given)
        case {"base64": str(encoded), **rest} if not rest:
            by_row = _from_file(spec, files.from_base64(encoded))
        case [*items]:
            by_row = _from_objects(spec, items)
        case _:
            forms = 'a list of cards, CSV text, or {"base64": a card file}'
            raise refusal("not_cards", f"cards must be {forms}")
    if not by_row:
        raise refusal("no_cards", "the card set has no cards")
    cards, rows = tuple(by_row.values()), list(by_row)
    faults = (placed(sentence, rows) for sentence in spec.check(cards))
    refuse_any(faults, "no game can be played with these cards: ")
    return cards


def export_cards(rules: AnyRuleset, cards: Sequence[Any] | None = None) -> str:
    """A set as CSV; by default the shipped one. Text that begins like a formula gets a `'`."""
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(column.name for column in _columns(_spec(rules)))
    writer.writerows(map(write_cell, row) for row in _rows(rules, cards))
    return out.getvalue()


def export_workbook(
    rules: AnyRuleset, cards: Sequence[Any] | None = None, language: str = "en"
) -> bytes:
    """A set as an `.xlsx` file, with a note on each column and lists for the choices."""
    return write_workbook(template_of(rules, cards), language)


def template_of(rules: AnyRuleset, cards: Sequence[Any] | None = None) -> Template:
    by_language = load_texts(rules)
    headings = [_heading(column, by_language) for column in _columns(_spec(rules))]
    return Template(headings, _rows(rules, cards))


def _heading(column: Column, by_language: Mapping[str, Mapping[str, str]]) -> Heading:
    key, notes = f"column.{column.name}", {"en": column.described()}
    for language, texts in by_language.items():
        if key in texts:
            notes[language] = fill(texts[key], column.limits, texts, [])
    return Heading(column.name, notes, column.offered(), column.bounds())


def _rows(rules: AnyRuleset, cards: Sequence[Any] | None) -> list[list[Any]]:
    fields = msgspec.structs.fields(_spec(rules).card)
    return [
        [_shown(getattr(card, field.name), field.default) for field in fields]
        for card in (shipped_cards(rules) if cards is None else cards)
    ]


def _shown(value: Any, default: Any) -> Any:
    # A blank cell reads as the default, and a sheet is easier to read without its zeros.
    return None if not value and value == default else to_plain(value)


def _spec(rules: AnyRuleset) -> CardSet:
    if rules.cards is None:
        raise BadInput(f"the game {rules.id} has no card set")
    return rules.cards


def _columns(spec: CardSet) -> list[Column]:
    return [Column(field) for field in msgspec.structs.fields(spec.card)]


def _from_file(spec: CardSet, file: str | bytes | sheet.Workbook) -> dict[int, Any]:
    """The cards, by the number of their row."""
    columns = _columns(spec)
    rows = _read(file, [column.name for column in columns])
    whole = {column.name: [row.cells[column.name] for row in rows] for column in columns}
    cards: dict[int, Any] = {}
    faults = []
    for number, cells in rows:
        values = {}
        for column in columns:
            try:
                if clean_text(cell := cells[column.name]):
                    values[column.name] = column.read(cell, whole[column.name])
                elif column.required and column.nullable:
                    values[column.name] = None
                elif column.required:
                    raise BadCell("it is blank, and needs a value", "blank")
            except BadCell as error:
                faults.append(fault(error.code, str(error), number, column.name, **error.values))
        if faults and faults[0].row == rows[-1].number and _is_total(cells):
            return cards
        if len(faults) > PROBLEMS_SHOWN:
            break
        if not faults:
            cards[number] = _card(spec, values, number)
    refuse_any(faults)
    return cards


def _is_total(cells: Mapping[str, str]) -> bool:
    """Whether a row has only sums, and the word for them. An owner may add up a box's cards."""
    words = [as_word(cell).rstrip(":") for cell in cells.values() if not re.search(r"\d", cell)]
    return [word for word in words if word] in (["total"], ["totale"])


def _read(file: str | bytes | sheet.Workbook, columns: list[str]) -> list[sheet.SheetRow]:
    match file:
        case bytes():
            file = files.open_file(file)
        case str():
            files.check_size(file)
    return sheet.read_rows(file, columns)


def _from_objects(spec: CardSet, items: Sequence[Any]) -> dict[int, Any]:
    sheet.check_count(len(items))
    columns = {column.name: column for column in _columns(spec)}
    names = ", ".join(columns)
    cards = {}
    for number, item in enumerate(items, 1):
        plain = to_plain(item) if isinstance(item, spec.card) else item
        if not isinstance(plain, Mapping):
            raise refusal("bad_card", f"a card is an object with {names}", number)
        values = {}
        for name, value in plain.items():
            try:
                if name not in columns:
                    raise BadCell(f"there is no such column; these are: {names}")
                cleaned = clean_text(value) if isinstance(value, str) else value
                values[name] = columns[name].checked(cleaned)
            except BadCell as error:
                column = str(name)[:40]
                raise refusal(error.code, str(error), number, column, **error.values) from None
        cards[number] = _card(spec, values, number)
    return cards


def _card(spec: CardSet, values: dict[str, Any], row: int) -> Any:
    try:
        return msgspec.convert(to_plain(values), spec.card)
    except msgspec.ValidationError as error:
        raise refusal("bad_card", str(error), row) from None
