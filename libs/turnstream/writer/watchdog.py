"""Stopping a ruleset that loops."""

import signal
from types import FrameType

from turnstream.engine.sandbox.running import STARTING

TICK_SECONDS = 0.25
TICKS_ALLOWED = 6


class TookTooLong(BaseException):
    """Interrupts looping rules. It is no `Exception`, so that they cannot catch it by mistake."""


FAULT = (Exception, TookTooLong, SystemExit)
"""What broken rules can raise."""


class Watchdog:
    """A context manager that interrupts its block after about a second and a half.

    One timer ticks for the whole process, so entering costs no system call. Ticks are counted
    rather than time measured, so a process that was frozen blames no table when it wakes. Nor
    is a table blamed for the time that a game's program takes to start.
    """

    __slots__ = ("_ticks",)

    def __init__(self) -> None:
        self._ticks = -1

    def start(self) -> None:
        signal.signal(signal.SIGALRM, self._tick)
        signal.setitimer(signal.ITIMER_REAL, TICK_SECONDS, TICK_SECONDS)

    def stop(self) -> None:
        signal.setitimer(signal.ITIMER_REAL, 0)

    def __enter__(self) -> None:
        self._ticks = 0

    def __exit__(self, *_: object) -> None:
        self._ticks = -1

    def _tick(self, _signal: int, _frame: FrameType | None) -> None:
        if self._ticks >= 0 and not STARTING.is_set():
            self._ticks += 1
            if self._ticks > TICKS_ALLOWED:
                self._ticks = -1
                raise TookTooLong("the rules did not answer in time")


WATCHDOG = Watchdog()
