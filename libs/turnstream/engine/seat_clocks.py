"""How much time each seat has. It is a part of the fold of a table's log. Times are in ms."""

from collections.abc import Collection
from typing import NamedTuple

from turnstream.contracts.tables import Settings


class Reading(NamedTuple):
    """One seat's clock at one moment."""

    left: int | None
    spent: int


class SeatClocks:
    """T9: a clock only ever goes down, except where a method below gives it time."""

    __slots__ = ("_increment", "_spent", "full", "left", "started")

    def __init__(self, settings: Settings, seats: int) -> None:
        seconds, increment = settings.clock_seconds, settings.increment_seconds
        self.full = 1000 * seconds if seconds else None
        """The time for each move, or with a bank, for the whole game. None is no limit."""
        self._increment = 1000 * increment if seconds and increment is not None else None
        self.left = [self.full] * seats
        """By seat, the time that was left when its clock last started or stopped."""
        self.started: list[int | None] = [None] * seats
        """By seat, when its clock started, while it is running."""
        self._spent = [0] * seats

    def read(self, seat: int, at: int) -> Reading:
        left, started = self.left[seat], self.started[seat]
        if left is None or started is None:
            return Reading(left, self._spent[seat])
        used = min(max(at - started, 0), left)
        return Reading(left - used, self._spent[seat] + used)

    def run_only(self, seats: Collection[int], at: int) -> None:
        """Starts the clocks of these seats, and stops the others, which keep what they have."""
        for seat, started in enumerate(self.started):
            if seat not in seats:
                self._stop(seat, at)
            elif started is None and self.left[seat] is not None:
                self.started[seat] = at

    def give(self, seat: int, left: int | None, at: int) -> None:
        self._stop(seat, at)
        self.left[seat] = left

    def asked_to_move(self, seat: int, at: int) -> None:
        """T9: without a bank, each move has the full time."""
        if self._increment is None:
            self.give(seat, self.full, at)

    def moved(self, seat: int, by_stand_in: bool, at: int) -> None:
        """T9: a move adds the increment to a bank. A stand-in's moves do not build one up."""
        left = self.read(seat, at).left
        if self._increment is not None and left is not None:
            bank = max(left, self._increment) if by_stand_in else left + self._increment
            self.give(seat, bank, at)

    def left_after_own_undo(self, seat: int, then: Reading, at: int) -> int | None:
        """T16: what the seat had then, less all that its clock has run since."""
        spent_since = self.read(seat, at).spent - then.spent
        return None if then.left is None else max(then.left - spent_since, 0)

    def left_after_others_undo(self, then: Reading) -> int | None:
        """T16: an undo that others agreed to, or that someone else made, costs no time."""
        return self.full if self._increment is None else then.left

    def excuse(self, seat: int, milliseconds: int, at: int) -> None:
        """T13: the clock is read as if it had started so much later."""
        if (started := self.started[seat]) is not None:
            self.started[seat] = started + milliseconds
            self._stop(seat, at)

    def _stop(self, seat: int, at: int) -> None:
        self.left[seat], self._spent[seat] = self.read(seat, at)
        self.started[seat] = None
