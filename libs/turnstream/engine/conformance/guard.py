"""Turns an exception or an endless loop in a game's code into a fault."""

import signal
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from turnstream.engine.conformance.findings import Check, Fault, brief
from turnstream.engine.programs import ProgramFailed

_ENGINE = Path(__file__).parent.parent


class Overrun(BaseException):
    """Interrupts an endless loop. It is no `Exception`, so that the game's code cannot catch it."""


@contextmanager
def guarded(faults: list[Fault], seconds: float) -> Iterator[None]:
    """Adds to `faults` if the block raises, or uses more CPU time than allowed."""
    try:
        with _cpu_limit(seconds):
            yield
    except Overrun as error:
        faults.append(Fault(Check.LOOPS, f"no answer after {seconds:g} s of CPU{_place(error)}"))
    except ProgramFailed as error:
        faults.append(
            Fault(Check.RAISES, ", ".join([str(error), *getattr(error, "__notes__", ())]))
        )
    except Exception as error:
        notes = "".join(f", {note}" for note in getattr(error, "__notes__", ()))
        faults.append(Fault(Check.RAISES, f"{brief(repr(error))}{_place(error)}{notes}"))


@contextmanager
def _cpu_limit(seconds: float) -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield  # Only the main thread receives signals.
        return

    def interrupt(*_: object) -> None:
        raise Overrun

    # The timer counts CPU time, so that a busy machine causes no false alarm.
    earlier = signal.signal(signal.SIGVTALRM, interrupt)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, earlier)


def _place(error: BaseException) -> str:
    """Names the innermost line of the traceback that is outside the engine, and so in the game."""
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        path = Path(frame.filename)
        if not path.is_relative_to(_ENGINE) and path.name != "contextlib.py":
            return f" in {frame.name} ({path.name}:{frame.lineno})"
    return ""
