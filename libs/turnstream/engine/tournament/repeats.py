"""Swapping players between tables, so that as few as possible meet again.

Players are numbered by their standing, from 0. The search counts its steps and not its time, so
that an audit gets the same tables on any machine.
"""

from collections.abc import Iterator, Sequence
from itertools import islice

from turnstream.engine.rng import Rng

_REACH = 100
"""How many places up or down the standings a player may be swapped in one step."""
_STEPS_PER_PLAYER = 2000
_MOST_STEPS = 200_000
_LARGE_TABLE = 8
"""Steps take longer at tables with more seats than this, so the search makes half as many."""


def seat_apart(sizes: Sequence[int], met: Sequence[bytearray], chance: Rng) -> list[list[int]]:
    """Fills tables from the top of the standings, and departs from that only to save a repeat.

    `met[a][b]` is how often two players have met.
    """
    search = _SwapSearch(sizes, met)
    search.improve()
    best, fewest = search.copy_of_tables(), search.repeats
    # No single swap helps any more, but one that is made by chance may open the way to some.
    while search.repeats and search.steps_left > 0 and len(sizes) > 1:
        before, repeats = search.copy_of_tables(), search.repeats
        search.shake(chance)
        search.improve()
        if search.repeats < fewest:
            best, fewest = search.copy_of_tables(), search.repeats
        elif search.repeats > repeats:
            search.seat(before)
    return best


class _SwapSearch:
    def __init__(self, sizes: Sequence[int], met: Sequence[bytearray]) -> None:
        self._met = met
        self._players = range(len(met))
        most = _MOST_STEPS // 2 if max(sizes) > _LARGE_TABLE else _MOST_STEPS
        self.steps_left = min(_STEPS_PER_PLAYER * len(met), most)
        in_order = iter(self._players)
        self.seat([list(islice(in_order, size)) for size in sizes])

    def seat(self, tables: list[list[int]]) -> None:
        self._tables = tables
        self._table_of = {player: table for table in tables for player in table}
        self.repeats = sum(self._known(one, self._table_of[one]) for one in self._players) // 2

    def copy_of_tables(self) -> list[list[int]]:
        return [list(table) for table in self._tables]

    def improve(self) -> None:
        """Swaps each player who has a repeat with the nearest for whom that is an improvement."""
        before = None
        while self.repeats != before and self.steps_left > 0:
            before = self.repeats
            for player in self._with_repeats():
                self._swap_with_nearest(player)

    def shake(self, chance: Rng) -> None:
        player = chance.choice(self._with_repeats())
        self._swap(player, chance.choice(list(self._nearest(player))))

    def _with_repeats(self) -> list[int]:
        """The lowest first, so that of two who have met, the better keeps their table."""
        self.steps_left -= len(self._players)
        return [one for one in reversed(self._players) if self._known(one, self._table_of[one])]

    def _swap_with_nearest(self, player: int) -> None:
        if self.steps_left <= 0 or not self._known(player, self._table_of[player]):
            return
        for other in self._nearest(player):
            self.steps_left -= 1
            if self._saved_by_swap(player, other) > 0:
                self._swap(player, other)
                return

    def _nearest(self, player: int) -> Iterator[int]:
        """The players at other tables, by how near they stand."""
        for distance in range(1, min(_REACH + 1, len(self._players))):
            for other in (player + distance, player - distance):
                if other in self._players and self._table_of[other] is not self._table_of[player]:
                    yield other

    def _known(self, player: int, table: list[int]) -> int:
        return sum(map(self._met[player].__getitem__, table))

    def _saved_by_swap(self, player: int, other: int) -> int:
        here, there = self._table_of[player], self._table_of[other]
        now = self._known(player, here) + self._known(other, there)
        then = self._known(player, there) + self._known(other, here) - 2 * self._met[player][other]
        return now - then

    def _swap(self, player: int, other: int) -> None:
        self.repeats -= self._saved_by_swap(player, other)
        here, there = self._table_of[player], self._table_of[other]
        here[here.index(player)], there[there.index(other)] = other, player
        self._table_of[player], self._table_of[other] = there, here
