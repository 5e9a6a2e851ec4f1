"""Connect Four: a grid game, whose whole board comes from one annotation."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Struct

from turnstream.engine import Grid, NoOptions, Refusal, Rng, Ruleset, Seat, Standing, Undrawn, rank

COLUMNS, ROWS = 7, 6
BOARD = Grid(COLUMNS, style="holes", origin="bottom", sides=("red", "yellow"), column="Drop.column")


class State(Struct, frozen=True):
    board: Annotated[tuple[Seat | None, ...], BOARD] = (None,) * (COLUMNS * ROWS)
    player: Annotated[Seat, Undrawn()] = 0
    winner: Annotated[Seat | None, Undrawn()] = None


class Drop(Struct, frozen=True, tag=True):
    column: int


class Dropped(Struct, frozen=True, tag=True):
    seat: Seat
    column: int


class Rules(Ruleset[NoOptions, State, Drop, Dropped, State]):
    id = "connect-four"
    name = "Connect Four"
    min_seats = max_seats = 2

    def initial(self, seats: int, options: NoOptions) -> State:
        return State()

    def legal(self, state: State, seat: Seat) -> Sequence[Drop]:
        if seat != state.player or state.winner is not None:
            return []
        return [Drop(column) for column, top in enumerate(state.board[-COLUMNS:]) if top is None]

    def decide(self, state: State, seat: Seat, move: Drop, rng: Rng) -> list[Dropped] | Refusal:
        if move not in self.legal(state, seat):
            return Refusal("1", "that column has no room")
        return [Dropped(seat, move.column)]

    def evolve(self, state: State, event: Dropped) -> State:
        row = state.board[event.column :: COLUMNS].index(None)
        cell = row * COLUMNS + event.column
        board = (*state.board[:cell], event.seat, *state.board[cell + 1 :])
        won = four_through(board, event.column, row)
        return State(board, player=1 - event.seat, winner=event.seat if won else None)

    def result(self, state: State) -> Sequence[Standing] | None:
        if state.winner is None and None in state.board:
            return None
        return rank([{"four": int(seat == state.winner)} for seat in range(2)])


def four_through(board: Sequence[Seat | None], column: int, row: int) -> bool:
    def same(x: int, y: int) -> bool:
        inside = 0 <= x < COLUMNS and 0 <= y < ROWS
        return inside and board[y * COLUMNS + x] == board[row * COLUMNS + column]

    return any(
        all(same(column + n * across, row + n * up) for n in range(start, start + 4))
        for across, up in ((1, 0), (0, 1), (1, 1), (1, -1))
        for start in range(-3, 1)
    )


RULES = Rules()
