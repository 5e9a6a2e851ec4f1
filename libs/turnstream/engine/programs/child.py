"""A game's program as a child process in a sandbox, which answers each line with a line."""

import os
import weakref
from collections.abc import Sequence
from pathlib import Path

from turnstream.engine.sandbox import choice, launch, mounts
from turnstream.engine.sandbox.running import Gone, ProgramFailed, Running

__all__ = ["CALL_SECONDS", "Child", "ProgramFailed"]

CALL_SECONDS = 5.0


class Child:
    """The process starts with the first question, and again with the first after a failure.

    Making one raises `BadInput` if the program needs a sandbox and cannot be given one.
    """

    def __init__(self, command: Sequence[str], folder: Path) -> None:
        self._command = command
        self._folder = folder.resolve()
        self._running: Running | None = None
        if not choice.is_off():
            launch.working_bubblewrap()
            mounts.mounts_for(command, self._folder)
        _CHILDREN.add(self)

    def ask(self, line: bytes, seconds: float | None = None) -> bytes:
        """Sends one line and returns the answering one. Neither includes its line break."""
        try:
            if self._running:
                try:
                    return self._running.ask(line + b"\n", seconds or CALL_SECONDS)
                except Gone:
                    self.close()  # It ended between two calls, which is not this caller's fault.
            self._running = Running(self._command, self._folder)
            self._end = weakref.finalize(self, self._running.end)
            return self._running.ask_first(line + b"\n", seconds or CALL_SECONDS)
        except BaseException:
            # After an interruption too, or the late answer would go to the next caller.
            self.close()
            raise

    def close(self) -> None:
        if self._running:
            self._running = None
            self._end()

    def _disown(self) -> None:
        if self._running:
            self._end.detach()
            self._running.close_pipes()
            self._running = None


_CHILDREN: weakref.WeakSet[Child] = weakref.WeakSet()


def _leave_programs_to_parent() -> None:
    for child in _CHILDREN:
        child._disown()


os.register_at_fork(after_in_child=_leave_programs_to_parent)
