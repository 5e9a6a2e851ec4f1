"""Finds the row that names a game's columns."""

from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from typing import TypeAlias

from turnstream.engine.cards.cells import as_word
from turnstream.engine.cards.faults import refusal
from turnstream.engine.errors import printable

Rows: TypeAlias = list[list[str]]

ROWS_SEARCHED = 51
_FEWEST_COLUMNS = 3
_COLUMNS_NAMED = 20


def find_header(tables: Mapping[str, Rows], columns: Sequence[str]) -> tuple[str, int]:
    """The table, and the index of its row, that has the most of the game's columns.

    The tables are the sheets of a workbook, or a CSV file as read with each delimiter.
    """
    wanted = set(map(as_word, columns))
    rows = {
        (name, index): cells
        for name, table in tables.items()
        for index, cells in enumerate(table[:ROWS_SEARCHED])
    }
    known = {place: len(wanted & _words(cells)) for place, cells in rows.items()}
    most = max(known.values(), default=0)
    if 2 * most < len(wanted):
        _refuse_another_game(
            max(rows.values(), key=lambda row: len(_words(row)), default=[]), columns
        )
    if not most:
        needed = ", ".join(columns)
        cause = f"the card file needs a header row with the columns {needed}"
        raise refusal("no_header", cause, needed=needed)
    return max(known, key=known.__getitem__)


def has_header(table: Rows, columns: Sequence[str]) -> bool:
    wanted = set(map(as_word, columns))
    return any(wanted <= _words(cells) for cells in table[:ROWS_SEARCHED])


def places_in(header: list[str], columns: Sequence[str], row: int) -> dict[str, int]:
    """The index of each column."""
    words, wanted = [as_word(cell) for cell in header], set(map(as_word, columns))
    for column in columns:
        if (count := words.count(as_word(column))) > 1:
            cause = f"the header has it {count} times"
            raise refusal("doubled_column", cause, row, column, count=count)
        if count:
            continue
        strangers = [word for word in words if word not in wanted]
        if alike := get_close_matches(column, strangers[:100], n=1):
            cause = f"the header lacks it; is {alike[0][:40]!r} meant?"
            raise refusal("misspelt_column", cause, row, column, text=printable(alike[0][:40]))
        needed = ", ".join(columns)
        cause = f"the header lacks it; it needs {needed}"
        raise refusal("missing_column", cause, row, column, needed=needed)
    return {column: words.index(as_word(column)) for column in columns}


def _words(cells: list[str]) -> set[str]:
    return set(map(as_word, set(cells))) - {""}


def _refuse_another_game(fullest: list[str], columns: Sequence[str]) -> None:
    """The fullest row is a header if it holds only names, where a card would have a number."""
    names = [as_word(cell) for cell in fullest if cell.strip()][:_COLUMNS_NAMED]
    strangers = set(names).difference(map(as_word, columns))
    if len(strangers) >= _FEWEST_COLUMNS and all(name[:1].isalpha() for name in names):
        found, needed = printable(", ".join(name[:40] for name in names)), ", ".join(columns)
        cause = (
            f"this looks like a sheet for another game: its columns are {found},"
            f" and this game needs {needed}"
        )
        raise refusal("another_game", cause, found=found, needed=needed)
