"""Finds the table in a CSV file as spreadsheets save it."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Sequence
from difflib import get_close_matches
from typing import NamedTuple

from turnstream.contracts import limits
from turnstream.engine.cards.cells import as_word
from turnstream.engine.errors import BadInput

_DELIMITERS = ",;\t|"
_ROWS_ABOVE_HEADER = 50
_NOT_CSV = {
    b"PK\x03\x04": "a spreadsheet's own format",
    b"\xd0\xcf\x11\xe0": "a spreadsheet's own format",
    b"\x1f\x8b": "compressed",
    b"%PDF": "a PDF",
}


class SheetRow(NamedTuple):
    number: int
    """As the spreadsheet shows it, from 1."""
    cells: dict[str, str]


def decode(data: bytes) -> str:
    for start, kind in _NOT_CSV.items():
        if data.startswith(start):
            raise BadInput(f"the card file is {kind}: save it as CSV")
    encoding = json.detect_encoding(data)  # By its BOM, or by where its zero bytes are.
    try:
        return data.decode(encoding)
    except UnicodeDecodeError:
        if encoding != "utf-8":
            # The cell that holds the damage is refused, with its row and column.
            return data.decode(encoding, "replace")
    # Rows pasted from a Windows-1252 file into a UTF-8 one keep their own encoding.
    return "".join(map(_decode_line, data.splitlines(keepends=True)))


def _decode_line(line: bytes) -> str:
    try:
        return line.decode()
    except UnicodeDecodeError:
        return line.decode("cp1252", "replace")


def read_rows(text: str, columns: Sequence[str]) -> list[SheetRow]:
    """The rows under the header, without the blank ones. Other columns are passed over."""
    text = text.replace("\ufeff", "").rstrip("\x1a\0")
    if "\0" in text:
        raise BadInput("the card file is not text: save it as CSV")
    if not text.strip():
        raise BadInput("the card file is empty")
    delimiter, top = _find_header(text, columns)
    records = _records(text, delimiter)
    header = records[top]
    places = _places(header, columns, top + 1)
    body = [
        (number, cells)
        for number, cells in enumerate(records[top + 1 :], top + 2)
        if any(cell.strip() for cell in cells) and cells != header
    ]
    if len(body) > limits.CARD_SET_ROWS:
        raise BadInput(f"a card set may have {limits.CARD_SET_ROWS:,} rows, got {len(body):,}")
    if body:
        _check_widths(body, header, delimiter, ends_cleanly=text[-1] in "\r\n")
    return [
        SheetRow(number, {name: "".join(cells[at : at + 1]) for name, at in places.items()})
        for number, cells in body
    ]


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
        cause = "a cell is too long" if "limit" in str(error) else "a quotation mark is not closed"
        raise BadInput(f"row {len(records) + 1}: {cause}") from None
    return records


def _find_header(text: str, columns: Sequence[str]) -> tuple[str, int]:
    """The delimiter, and the index of the row, that give the most of the game's columns."""
    wanted = set(map(as_word, columns))
    best, found = 0, (",", 0)
    for delimiter in _DELIMITERS:
        source = io.StringIO(text, newline="")
        reader = csv.reader(source, delimiter=delimiter, skipinitialspace=True)
        try:
            for index, cells in zip(range(_ROWS_ABOVE_HEADER + 1), reader, strict=False):
                if (score := len(wanted.intersection(map(as_word, cells)))) > best:
                    best, found = score, (delimiter, index)
        except csv.Error:
            continue  # Not this delimiter.
    if not best:
        raise BadInput(f"the card file needs a header row with the columns {', '.join(columns)}")
    return found


def _places(header: list[str], columns: Sequence[str], row: int) -> dict[str, int]:
    words = [as_word(cell) for cell in header]
    strangers = [word for word in words if word not in map(as_word, columns)]
    for column in columns:
        if (count := words.count(as_word(column))) > 1:
            raise BadInput(f"row {row}, column {column}: the header has it {count} times")
        if not count:
            alike = get_close_matches(column, strangers[:100], n=1)
            hint = f"is {alike[0][:40]!r} meant?" if alike else f"it needs {', '.join(columns)}"
            raise BadInput(f"row {row}, column {column}: the header lacks it; {hint}")
    return {column: words.index(as_word(column)) for column in columns}


def _check_widths(
    body: list[tuple[int, list[str]]], header: list[str], delimiter: str, ends_cleanly: bool
) -> None:
    """Cells that have slipped sideways could still make a valid card."""
    widths = Counter(len(cells) for _, cells in body)
    usual = max(len(header), widths.most_common(1)[0][0])
    for number, cells in body:
        if len(cells) > usual or any(cell.strip() for cell in cells[len(header) :]):
            raise BadInput(
                f"row {number}, column {len(header) + 1}: the header has only {len(header)}"
                f" columns; a cell that holds {delimiter!r} needs quotation marks"
            )
    # Some programs leave out every trailing blank cell. Beside rows that keep theirs, or at the
    # end of a file with no line break, a short row has lost something.
    short = [(number, cells) for number, cells in body if len(cells) < len(header)]
    keeps_blanks = any(not cells[-1].strip() for _, cells in body)
    if len(short) == 1 and (keeps_blanks or (short[0] == body[-1] and not ends_cleanly)):
        number, cells = short[0]
        raise BadInput(
            f"row {number}, column {header[len(cells)].strip()[:40] or len(cells) + 1}:"
            f" the row ends early, with {len(cells)} of {len(header)} cells"
        )
