"""Finds the table of cards in a CSV file or a workbook, as spreadsheets save them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from msgspec import Struct

from turnstream.contracts import limits
from turnstream.engine.cards.faults import refusal
from turnstream.engine.cards.header import ROWS_SEARCHED, Rows, find_header, has_header, places_in
from turnstream.engine.errors import BadInput, printable

_DELIMITERS = ",;\t|"
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "cp1252"),
    *("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
)


class SheetRow(NamedTuple):
    number: int
    """As the spreadsheet shows it, from 1."""
    cells: dict[str, str]


class Workbook(Struct, frozen=True):
    sheets: dict[str, Rows]
    """The visible ones, by name."""


def decode(data: bytes) -> str:
    """A byte that cannot be read is replaced, so that its cell is refused by row and column."""
    import chardet

    found = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=limits.CARD_SET_BYTES)
    return data.decode(found["encoding"] or "utf-8", "replace")


def read_rows(text: str | Workbook, columns: Sequence[str]) -> list[SheetRow]:
    """The rows under the header, without the blank ones. Other columns are passed over."""
    if isinstance(text, Workbook):
        return _workbook_rows(text, columns)
    text = text.replace("\ufeff", "").rstrip("\x1a\0")
    if "\0" in text or text.startswith("%PDF"):
        raise refusal("not_a_sheet", "the card file is not text: save it as CSV, .xlsx or .ods")
    if not text.strip():
        raise refusal("no_cards", "the card file is empty")
    delimiter, top = find_header({one: _top_rows(text, one) for one in _DELIMITERS}, columns)
    records = _records(text, delimiter)
    places = places_in(records[top], columns, top + 1)
    if body := _body(records, top):
        _check_widths(body, records[top], delimiter, ends_cleanly=text[-1] in "\r\n")
    return _named(body, places)


def check_count(rows: int) -> None:
    if rows > (most := limits.CARD_SET_ROWS):
        cause = f"a card set may have {most:,} rows, got {rows:,}"
        raise refusal("many_rows", cause, most=most, count=rows)


def _workbook_rows(book: Workbook, columns: Sequence[str]) -> list[SheetRow]:
    if not any(book.sheets.values()):
        raise refusal("no_cards", "the card file is empty")
    name, top = find_header(book.sheets, columns)
    places = places_in(book.sheets[name][top], columns, top + 1)
    for other, rows in book.sheets.items():
        if other != name and has_header(rows, columns):
            first, second = printable(name[:40]), printable(other[:40])
            cause = f"the sheets '{first}' and '{second}' both have cards; hide or delete one"
            raise refusal("two_sheets", cause, first=first, second=second)
    return _named(_body(book.sheets[name], top), places)


def _body(rows: Rows, top: int) -> list[tuple[int, list[str]]]:
    body = [
        (number, cells)
        for number, cells in enumerate(rows[top + 1 :], top + 2)
        if any(cell.strip() for cell in cells) and cells != rows[top]
    ]
    check_count(len(body))
    return body


def _named(body: list[tuple[int, list[str]]], places: Mapping[str, int]) -> list[SheetRow]:
    return [
        SheetRow(number, {name: "".join(cells[at : at + 1]) for name, at in places.items()})
        for number, cells in body
    ]


def _top_rows(text: str, delimiter: str) -> Rows:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    rows: Rows = []
    with suppress(csv.Error):  # The rows up to there may still hold the header.
        rows.extend(islice(reader, ROWS_SEARCHED))
    return rows


def _records(text: str, delimiter: str) -> list[list[str]]:
    try:
        return _strictly(text, delimiter)
    except BadInput:
        # A space after a closing quote is harmless, but the strict reader stops at it.
        return _strictly(re.sub(rf'" +(?=[{re.escape(delimiter)}\r\n]|$)', '"', text), delimiter)


def _strictly(text: str, delimiter: str) -> list[list[str]]:
    source = io.StringIO(text, newline="")
    records: list[list[str]] = []
    try:
        for cells in csv.reader(source, delimiter=delimiter, skipinitialspace=True, strict=True):
            records.append(cells)
    except csv.Error as error:
        row = len(records) + 1
        if "limit" in str(error):
            raise refusal("long_cell", "a cell is too long", row) from None
        raise refusal("open_quote", "a quotation mark is not closed", row) from None
    return records


def _check_widths(
    body: list[tuple[int, list[str]]], header: list[str], delimiter: str, ends_cleanly: bool
) -> None:
    """Cells that have slipped sideways could still make a valid card."""
    widths = Counter(len(cells) for _, cells in body)
    usual = max(len(header), widths.most_common(1)[0][0])
    for number, cells in body:
        if len(cells) > usual or any(cell.strip() for cell in cells[len(header) :]):
            cause = (
                f"the header has only {len(header)} columns;"
                f" a cell that holds {delimiter!r} needs quotation marks"
            )
            raise refusal("long_row", cause, number, str(len(header) + 1), columns=len(header))
    # Some programs leave out every trailing blank cell. Beside rows that keep theirs, or at the
    # end of a file with no line break, a short row has lost something.
    short = [(number, cells) for number, cells in body if len(cells) < len(header)]
    keeps_blanks = any(not cells[-1].strip() for _, cells in body)
    if len(short) == 1 and (keeps_blanks or (short[0] == body[-1] and not ends_cleanly)):
        number, cells = short[0]
        column = header[len(cells)].strip()[:40] or str(len(cells) + 1)
        cause = f"the row ends early, with {len(cells)} of {len(header)} cells"
        raise refusal("short_row", cause, number, column, cells=len(cells), columns=len(header))
