"""Othello."""

from collections.abc import Mapping, Sequence
from typing import Annotated, TypeAlias

from msgspec import Struct

from turnstream.engine import NoOptions, Ruleset, Seat, Standing, rank
from turnstream.engine.layout import Grid, PerSeat, Piece
from turnstream.rulesets.spiel.adapter import Ended, Position, Seen, Spiel
from turnstream.rulesets.spiel.search import Native

_DISCS = "xo"
_PASS = 64


class Place(Struct, frozen=True, tag=True):
    cell: str


class Placed(Struct, frozen=True, tag=True):
    seat: Seat
    cell: str
    flipped: int
    action: int


class Passed(Struct, frozen=True, tag=True):
    seat: Seat
    action: int


Event: TypeAlias = Placed | Passed | Ended

_BOARD = Grid(
    columns=8,
    style="felt",
    coordinates=True,
    cell="Place.cell",
    pieces={disc: Piece("disc", seat) for seat, disc in enumerate(_DISCS)},
    sides=("black", "white"),
)


class View(Seen, frozen=True):
    board: Annotated[str, _BOARD]
    discs: Annotated[tuple[int, ...], PerSeat()]


def _board(native: Native) -> str:
    rows = (line[1:-1] for line in str(native).splitlines() if line[0].isdigit())
    return "".join(rows).replace(" ", "").replace("-", ".")


class Othello(Spiel[Place], Ruleset[NoOptions, Position, Place, Event, View]):
    def choices(self, state: Position) -> Mapping[Place, Sequence[int]]:
        native = self.native(state)
        return {Place(native.action_to_string(one)): (one,) for one in native.legal_actions()}

    def moved(self, state: Position, seat: Seat, move: Place, action: int) -> Placed:
        native, rival = self.native(state), _DISCS[1 - seat]
        flipped = _board(native).count(rival) - _board(native.child(action)).count(rival)
        return Placed(seat, move.cell, flipped, action)

    def forced(self, state: Position) -> Passed | None:
        native = self.native(state)
        return Passed(self.mover(native), _PASS) if native.legal_actions() == [_PASS] else None

    def standings(self, native: Native) -> Sequence[Standing]:
        return rank([{"discs": _board(native).count(disc)} for disc in _DISCS])

    def view(self, state: Position, seat: Seat | None) -> View:
        board = _board(self.native(state))
        return View(state, board, tuple(map(board.count, _DISCS)))
