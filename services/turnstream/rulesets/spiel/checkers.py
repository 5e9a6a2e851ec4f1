"""Checkers, by the English rules. Each jump of a series is a move of its own."""

from collections.abc import Mapping, Sequence
from typing import Annotated, TypeAlias

from msgspec import Struct

from turnstream.engine import NoOptions, Ruleset, Seat
from turnstream.engine.layout import Grid, Piece, Text
from turnstream.rulesets.spiel.adapter import Ended, Position, Seen, Spiel
from turnstream.rulesets.spiel.search import Native

_LETTERS = str.maketrans("o8+*", "rRwW")


class Move(Struct, frozen=True, tag=True):
    origin: str
    target: str


class Moved(Struct, frozen=True, tag=True):
    seat: Seat
    origin: str
    target: str
    jump: bool
    crowned: bool
    action: int


Event: TypeAlias = Moved | Ended

_BOARD = Grid(
    columns=8,
    style="chequered",
    origin="bottom",
    coordinates=True,
    cell=("Move.origin", "Move.target"),
    pieces={
        "r": Piece("disc", 0),
        "R": Piece("crowned", 0),
        "w": Piece("disc", 1),
        "W": Piece("crowned", 1),
    },
    sides=("red", "white"),
    turned=(1,),
)


class View(Seen, frozen=True):
    board: Annotated[str, _BOARD]
    news: Annotated[str | None, Text()]


def _board(native: Native) -> str:
    """The squares from a1 to h8."""
    rows = str(native).splitlines()[:8]
    return "".join(row[1:] for row in reversed(rows)).translate(_LETTERS)


def _is_jump(move: Move) -> bool:
    return abs(int(move.origin[1]) - int(move.target[1])) == 2


class Checkers(Spiel[Move], Ruleset[NoOptions, Position, Move, Event, View]):
    def choices(self, state: Position) -> Mapping[Move, Sequence[int]]:
        native = self.native(state)
        labels = {one: native.action_to_string(one) for one in native.legal_actions()}
        return {Move(label[:2], label[2:]): (one,) for one, label in labels.items()}

    def moved(self, state: Position, seat: Seat, move: Move, action: int) -> Moved:
        native, king = self.native(state), "RW"[seat]
        crowned = _board(native.child(action)).count(king) > _board(native).count(king)
        return Moved(seat, move.origin, move.target, _is_jump(move), crowned, action)

    def ending(self, native: Native) -> str:
        if not self.winners(native):
            return "drawn"
        return "blocked" if {"r", "w"} <= set(_board(native).lower()) else "taken"

    def view(self, state: Position, seat: Seat | None) -> View:
        native = self.native(state)
        if native.is_terminal():
            return View(state, _board(native), self.ending(native))
        must_jump = any(map(_is_jump, self.legal(state, self.mover(native))))
        return View(state, _board(native), "jump" if must_jump else None)
