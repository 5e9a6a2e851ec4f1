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
        return [drop for drop in DROPS if state.board[drop.column - COLUMNS] is None]

    def decide(self, state: State, seat: Seat, move: Drop, rng: Rng) -> list[Dropped] | Refusal:
        if not 0 <= move.column < COLUMNS or state.board[move.column - COLUMNS] is not None:
            return Refusal("1", "that column has no room")
        return [Dropped(seat, move.column)]

    def evolve(self, state: State, event: Dropped) -> State:
        row = state.board[event.column :: COLUMNS].index(None)
        cell = row * COLUMNS + event.column
        board = (*state.board[:cell], event.seat, *state.board[cell + 1 :])
        for a, b, c, d in FOURS_THROUGH[cell]:
            if board[a] == board[b] == board[c] == board[d]:
                return State(board, player=1 - event.seat, winner=event.seat)
        return State(board, player=1 - event.seat)

    def result(self, state: State) -> Sequence[Standing] | None:
        if state.winner is None and None in state.board:
            return None
        return rank([{"four": int(seat == state.winner)} for seat in range(2)])


def line(column: int, row: int, across: int, up: int) -> list[int]:
    """Four cells in a row, or fewer where the board ends."""
    places = ((column + n * across, row + n * up) for n in range(4))
    return [y * COLUMNS + x for x, y in places if x < COLUMNS and 0 <= y < ROWS]


CELLS, DIRECTIONS = range(COLUMNS * ROWS), ((1, 0), (0, 1), (1, 1), (1, -1))
LINES = [line(cell % COLUMNS, cell // COLUMNS, *way) for cell in CELLS for way in DIRECTIONS]
FOURS_THROUGH = [[one for one in LINES if len(one) == 4 and cell in one] for cell in CELLS]
DROPS = [Drop(column) for column in range(COLUMNS)]

RULES = Rules()
