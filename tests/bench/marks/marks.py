"""The benchmark's small game. ../peer/server.js has the same rules for boardgame.io.

Two players take turns to mark one of three cells on offer, over any mark that is there.
After 2,500 moves, whoever has more of the 500 cells wins.
"""

from functools import cache

from msgspec import Struct

from turnstream.engine import NoOptions, Refusal, Ruleset, rank

CELLS = 500
MOVES = 2500
ON_OFFER = 3


class Mark(Struct, frozen=True, tag=True):
    cell: int


class Marked(Struct, frozen=True, tag=True):
    seat: int
    cell: int


class Board(Struct, frozen=True):
    cells: tuple[int, ...]
    """0 for no mark, otherwise the seat plus one."""
    moves: int


@cache
def on_offer(moves):
    return tuple(Mark((ON_OFFER * moves + step) % CELLS) for step in range(ON_OFFER))


class Marks(Ruleset[NoOptions, Board, Mark, Marked, Board]):
    id, name, min_seats, max_seats = "marks", "Marks", 2, 2

    def initial(self, seats, options):
        return Board((0,) * CELLS, 0)

    def to_move(self, state, seats):
        return (state.moves % 2,) if state.moves < MOVES else ()

    def legal(self, state, seat):
        return on_offer(state.moves) if seat in self.to_move(state, 2) else ()

    def decide(self, state, seat, move, rng):
        if move not in on_offer(state.moves):
            return Refusal("M1", "that cell is not on offer")
        return [Marked(seat, move.cell)]

    def evolve(self, state, event):
        cells = list(state.cells)
        cells[event.cell] = event.seat + 1
        return Board(tuple(cells), state.moves + 1)

    def result(self, state):
        if state.moves < MOVES:
            return None
        return rank([{"cells": state.cells.count(seat + 1)} for seat in range(2)])


RULES = Marks()
