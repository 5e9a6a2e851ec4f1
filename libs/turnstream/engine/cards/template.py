"""A card set as an `.xlsx` workbook to fill in, with notes and drop-down lists."""

import io
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from msgspec import Struct

from turnstream.contracts import limits
from turnstream.engine.cards.cells import write_cell

_LARGEST_NUMBER = 2**31 - 1
_NOTE_WIDTH, _NOTE_LINE_CHARS, _NOTE_LINE_HEIGHT = 300, 40, 18


class Heading(Struct, frozen=True):
    name: str
    notes: dict[str, str]
    """By language. There is always one in English."""
    choices: list[Any]
    bounds: tuple[int | None, int | None] | None
    """The least and the most, for a column of numbers."""


class Template(Struct, frozen=True):
    """All that a workbook holds. A game's service announces it, and a gateway writes the file."""

    headings: list[Heading]
    rows: list[list[Any]]


def write_workbook(template: Template, language: str = "en") -> bytes:
    import xlsxwriter  # type: ignore[import-untyped]

    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True}) as book:
        # With a fixed date, the same cards give the same bytes, which a browser can cache.
        book.set_properties({"created": datetime(2000, 1, 1)})
        sheet, lists = book.add_worksheet("cards"), book.add_worksheet("choices")
        lists.hide()
        sheet.freeze_panes(1, 0)
        bold = book.add_format({"bold": True, "bottom": 1, "bg_color": "#EEEEEE"})
        as_text = book.add_format({"num_format": "@"})
        for at, heading in enumerate(template.headings):
            cells = [row[at] for row in template.rows]
            width = max(len(str(one)) for one in (heading.name, *heading.choices, *cells)) + 4
            sheet.set_column(at, at, width, None if heading.bounds else as_text)
            sheet.write_string(0, at, heading.name, bold)
            _write_note(sheet, at, heading.notes.get(language, heading.notes["en"]))
            _write_column(sheet, at, cells)
            _write_column(lists, at, heading.choices)
            if rule := _validation(heading, xlsxwriter.utility.xl_col_to_name(at, True)):
                sheet.data_validation(1, at, limits.CARD_SET_ROWS, at, rule)
    return out.getvalue()


def _write_note(sheet: Any, at: int, note: str) -> None:
    lines = sum(len(line) // _NOTE_LINE_CHARS + 1 for line in note.splitlines())
    size = {"width": _NOTE_WIDTH, "height": (lines + 1) * _NOTE_LINE_HEIGHT, "font_size": 10}
    sheet.write_comment(0, at, note, size)


def _write_column(sheet: Any, at: int, values: Sequence[Any]) -> None:
    for row, value in enumerate(values, 1):
        if type(value) is int:
            sheet.write_number(row, at, value)
        elif value is not None:
            # A text cell is never run, so it needs a `'` only where the reader would change it.
            bare = isinstance(value, str) and not value.startswith(("'", '="'))
            sheet.write_string(row, at, value if bare else write_cell(value))


def _validation(heading: Heading, letter: str) -> dict[str, Any] | None:
    if heading.choices:
        last = len(heading.choices) + 1
        return {"validate": "list", "source": f"=choices!{letter}$2:{letter}${last}"}
    if heading.bounds:
        least, most = heading.bounds
        return {
            "validate": "integer",
            "criteria": "between",
            "minimum": -_LARGEST_NUMBER if least is None else least,
            "maximum": _LARGEST_NUMBER if most is None else most,
        }
    return None
