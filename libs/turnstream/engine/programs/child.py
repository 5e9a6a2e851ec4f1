"""A game's program as a child process, which answers each line with a line."""

import subprocess
from collections.abc import Sequence
from pathlib import Path


class ProgramFailed(Exception):
    """The program died, overran a limit, or gave an answer that the protocol does not allow."""


class Child:
    """The process starts with the first question, and again with the first after a failure."""

    def __init__(self, command: Sequence[str], folder: Path) -> None:
        self._command = command
        self._folder = folder
        self._process: subprocess.Popen[bytes] | None = None

    def ask(self, line: bytes, seconds: float | None = None) -> bytes:
        """Sends one line and returns the answering one. Neither includes its line break."""
        pipe = subprocess.PIPE
        if self._process is None:
            self._process = subprocess.Popen(
                self._command, cwd=self._folder, stdin=pipe, stdout=pipe
            )
        assert self._process.stdin and self._process.stdout
        self._process.stdin.write(line + b"\n")
        self._process.stdin.flush()
        if not (answer := self._process.stdout.readline()):
            self.close()
            raise ProgramFailed("the program ended without an answer")
        return answer[:-1]

    def close(self) -> None:
        if self._process:
            self._process.kill()
            self._process.communicate()
            self._process = None
