"""Go, with area scoring by the Tromp-Taylor rules."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Annotated, Literal, TypeAlias

from msgspec import Struct

from turnstream.engine import Rng, Ruleset, Seat, Standing, rank
from turnstream.engine.layout import Grid, Piece, Text
from turnstream.rulesets.spiel.adapter import Ended, Position, Seen, Spiel
from turnstream.rulesets.spiel.search import Native

_STONES = "XO"
_COLUMNS = "ABCDEFGHJKLMNOPQRST"
_LARGEST = 19
_KOMI = 7
"""OpenSpiel's komi is 7.5. Scores are whole, so the half point is a tie-break."""


class Options(Struct, frozen=True):
    size: Literal[9, 13, 19] = 9


class Place(Struct, frozen=True, tag=True):
    point: str


class Pass(Struct, frozen=True, tag=True):
    pass


class Placed(Struct, frozen=True, tag=True):
    seat: Seat
    point: str
    captured: int
    action: int


class Passed(Struct, frozen=True, tag=True):
    seat: Seat
    action: int


Move: TypeAlias = Place | Pass
Event: TypeAlias = Placed | Passed | Ended

_BOARD = Grid(
    style="crossings",
    origin="bottom",
    coordinates=True,
    cell="Place.point",
    pieces={stone: Piece("disc", seat) for seat, stone in enumerate(_STONES)},
    sides=("black", "white"),
)


class View(Seen, frozen=True):
    board: Annotated[tuple[str, ...], _BOARD]
    news: Annotated[str | None, Text()]


@cache
def _moves(size: int) -> list[Move]:
    """By action."""
    points = (f"{column}{row + 1}" for row in range(size) for column in _COLUMNS[:size])
    return [*map(Place, points), Pass()]


def _rows(native: Native) -> tuple[str, ...]:
    """From row 1 upwards."""
    rows = [line[3:] for line in str(native).splitlines() if line[:2].strip().isdigit()]
    return tuple(row.replace("+", ".") for row in reversed(rows))


def _pass(native: Native) -> int:
    return int(native.num_distinct_actions()) - 1


def _territory(rows: Sequence[str]) -> dict[str, int]:
    """By stone, the empty points that reach only stones of that colour."""
    board = {(x, y): stone for y, row in enumerate(rows) for x, stone in enumerate(row)}
    empty = {point for point, stone in board.items() if stone == "."}
    owned = dict.fromkeys(_STONES, 0)
    while empty:
        region, border = [empty.pop()], set()
        for x, y in region:
            for point in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)):
                if point in empty:
                    empty.remove(point)
                    region.append(point)
                elif board.get(point, ".") != ".":
                    border.add(board[point])
        if len(border) == 1:
            owned[border.pop()] += len(region)
    return owned


class Go(Spiel[Move], Ruleset[Options, Position, Move, Event, View]):
    def initial(self, seats: int, options: Options) -> Position:
        return Position(seats, size=options.size)

    def choices(self, state: Position) -> Mapping[Move, Sequence[int]]:
        native = self.native(state)
        moves = _moves(native.get_game().board_size())
        return {moves[action]: (action,) for action in native.legal_actions()}

    def moved(self, state: Position, seat: Seat, move: Move, action: int) -> Placed | Passed:
        if isinstance(move, Pass):
            return Passed(seat, action)
        native, rival = self.native(state), _STONES[1 - seat]
        before, after = ("".join(_rows(one)).count(rival) for one in (native, native.child(action)))
        return Placed(seat, move.point, before - after, action)

    def ending(self, native: Native) -> str:
        if not self.winners(native):
            return "repeated"
        return "passed" if native.history()[-2:] == [_pass(native)] * 2 else "limit"

    def standings(self, native: Native) -> Sequence[Standing]:
        if not self.winners(native):
            return rank([{}, {}])
        rows = _rows(native)
        territory = _territory(rows)
        black, white = (
            {"stones": "".join(rows).count(stone), "territory": territory[stone]}
            for stone in _STONES
        )
        return rank([black, {**white, "komi": _KOMI}], tiebreak=lambda seat: seat)

    def tie_break(self, state: Position, ahead: Seat, behind: Seat) -> str:
        return "komi"

    def view(self, state: Position, seat: Seat | None) -> View:
        native = self.native(state)
        if native.is_terminal():
            return View(state, _rows(native), self.ending(native))
        passed = f" {state.actions}".endswith(f" {_pass(native)} ")
        return View(state, _rows(native), "pass" if passed else None)

    def think(self, state: Position, actions: list[int], simulations: int, rng: Rng) -> int:
        # The budget is for the largest board. On a smaller one, roll-outs cost much less.
        size = self.native(state).get_game().board_size()
        return super().think(state, actions, simulations * _LARGEST**3 // size**3, rng)
