"""Connect Four."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Annotated, TypeAlias

from msgspec import Struct

from turnstream.engine import NoOptions, Ruleset, Seat
from turnstream.engine.layout import Grid, Piece
from turnstream.rulesets.spiel.adapter import Ended, Position, Seen, Spiel

COLUMNS, ROWS, LINE = 7, 6, 4


class Drop(Struct, frozen=True, tag=True):
    column: int


class Dropped(Struct, frozen=True, tag=True):
    seat: Seat
    column: int
    action: int


Event: TypeAlias = Dropped | Ended

_BOARD = Grid(
    columns=COLUMNS,
    style="holes",
    coordinates=True,
    column="Drop.column",
    pieces={"x": Piece("disc", 0), "o": Piece("disc", 1)},
    sides=("red", "yellow"),
    marked="line",
)


class View(Seen, frozen=True):
    board: Annotated[str, _BOARD]
    line: tuple[int, ...]


class ConnectFour(Spiel[Drop], Ruleset[NoOptions, Position, Drop, Event, View]):
    def choices(self, state: Position) -> Mapping[Drop, Sequence[int]]:
        return {Drop(action): (action,) for action in self.native(state).legal_actions()}

    def moved(self, state: Position, seat: Seat, move: Drop, action: int) -> Dropped:
        return Dropped(seat, move.column, action)

    def view(self, state: Position, seat: Seat | None) -> View:
        native = self.native(state)
        board = str(native).replace("\n", "")
        line = sorted(set(_in_lines(board))) if native.is_terminal() else ()
        return View(state, board, tuple(line))


def _in_lines(board: str) -> Iterator[int]:
    directions = ((0, 1), (1, 0), (1, 1), (1, -1))
    for row, column, (down, across) in product(range(ROWS), range(COLUMNS), directions):
        if row + down * (LINE - 1) < ROWS and 0 <= column + across * (LINE - 1) < COLUMNS:
            cells = [(row + down * n) * COLUMNS + column + across * n for n in range(LINE)]
            if {board[cell] for cell in cells} in ({"x"}, {"o"}):
                yield from cells
