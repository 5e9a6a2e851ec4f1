"""Lists of tables, as the API shows them."""

from msgspec import Struct

from turnstream.contracts.api import TableSummary


class TablePage(Struct):
    items: list[TableSummary]
    next: str | None
    """The `after` of the next page; null on the last."""


class MyTable(TableSummary, frozen=True, kw_only=True):
    your_turn: bool


class MyTables(Struct):
    items: list[MyTable]
    next: str | None = None
    """Always null: all of them come at once."""
