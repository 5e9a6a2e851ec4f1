"""One run of a program: its pipes, and the limits on its time and its output."""

import fcntl
import os
import re
import select
import sys
import termios
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from turnstream.engine.sandbox import launch
from turnstream.engine.sandbox.limits import MIB, Meter

START_SECONDS = 10.0
ANSWER_BYTES = 4 * MIB
STDERR_BYTES = 2000

_CHUNK = 65536
_LOOK_SECONDS = 0.1

STARTING = threading.Event()
"""Set while this process waits for a program to start, which is no table's fault."""


class ProgramFailed(Exception):
    """The program died, overran a limit, or gave an answer that the protocol does not allow."""


class Gone(ProgramFailed):
    """The program had ended before it was asked."""


class Running:
    def __init__(self, command: Sequence[str], folder: Path) -> None:
        STARTING.set()
        try:
            self._process, meter = launch.start(command, folder)
        except OSError as error:
            raise ProgramFailed(f"the program cannot be started: {error}") from None
        finally:
            STARTING.clear()
        process = self._process
        assert process.stdin and process.stdout and process.stderr
        self._pipes = (process.stdin, process.stdout, process.stderr)
        self._in, self._out, self._err = (pipe.fileno() for pipe in self._pipes)
        for pipe in self._pipes:
            os.set_blocking(pipe.fileno(), False)
        self._poll = select.poll()
        self._poll.register(self._out, select.POLLIN)
        self._poll.register(self._err, select.POLLIN)
        self._stderr = b""
        self._steps = 0  # It rises as a call begins and as it ends, and so is odd during one.
        self._excess: str | None = None
        self._ended = threading.Event()
        self._watcher = meter and threading.Thread(target=self._watch, args=[meter], daemon=True)
        if self._watcher:
            self._watcher.start()

    def ask(self, question: bytes, seconds: float) -> bytes:
        self._steps += 1
        self._stderr = b""  # What it wrote in earlier calls may concern other tables.
        if self._excess:
            raise Gone
        try:
            sent = os.write(self._in, question)
        except BlockingIOError:
            sent = 0
        except BrokenPipeError:
            raise Gone from None
        return self._answer(question[sent:], seconds)

    def ask_first(self, question: bytes, seconds: float) -> bytes:
        """The call's time begins when the program has started, and so reads its input."""
        self._steps += 1
        unsent = self._send(question)
        STARTING.set()
        try:
            for ready in self._wait(START_SECONDS, 0.005, "read its input"):
                waiting = fcntl.ioctl(self._in, termios.FIONREAD, bytes(4))
                was_read = int.from_bytes(waiting, sys.byteorder) < len(question) - len(unsent)
                if was_read or self._out in ready:
                    break
        finally:
            STARTING.clear()
        return self._answer(unsent, seconds)

    def _answer(self, unsent: bytes, seconds: float) -> bytes:
        answer = bytearray()
        if unsent:
            self._poll.register(self._in, select.POLLOUT)
        for ready in self._wait(seconds, _LOOK_SECONDS, "answer"):
            if self._in in ready and not (unsent := self._send(unsent)):
                self._poll.unregister(self._in)
            if self._out in ready:
                if not (chunk := os.read(self._out, _CHUNK)):
                    raise self._failure(self._excess)
                answer += chunk
                if len(answer) > ANSWER_BYTES:
                    raise self._failure(f"gave an answer of more than {ANSWER_BYTES // MIB} MiB")
                if (end := chunk.find(b"\n")) >= 0:
                    break
        if unsent or end + 1 < len(chunk):
            raise self._failure(f"wrote a line that is no answer ({_tamed(answer[:80])!r})")
        self._steps += 1
        return bytes(answer[:-1])

    def _wait(self, seconds: float, pause: float, what: str) -> Iterator[dict[int, int]]:
        """Yields the pipes that are ready, at least after each pause, until the time is up."""
        left, before = seconds, time.monotonic()
        while left > 0:
            ready = dict(self._poll.poll(1000 * pause))
            if self._err in ready and not self._read_stderr():
                self._poll.unregister(self._err)
            yield ready
            now = time.monotonic()
            # If this process was frozen, the program is not to blame for that time.
            left, before = left - min(now - before, 2 * _LOOK_SECONDS), now
        raise self._failure(f"did not {what} within {seconds:g} s")

    def _send(self, data: bytes) -> bytes:
        """Returns what the pipe has no room for."""
        try:
            return data[os.write(self._in, data) :]
        except BrokenPipeError:
            return b""

    def _read_stderr(self) -> bytes:
        chunk = os.read(self._err, _CHUNK)
        self._stderr = (self._stderr + chunk)[-STDERR_BYTES:]
        return chunk

    def _failure(self, what: str | None) -> ProgramFailed:
        self._kill()
        with suppress(BlockingIOError):
            self._read_stderr()
        what = what or f"ended with status {self._process.returncode}, and no answer"
        said = _tamed(self._stderr).strip()
        return ProgramFailed(f"the program {what}" + (f". It said:\n{said}" if said else ""))

    def _watch(self, meter: Meter) -> None:
        seen = -1
        while not self._ended.wait(_LOOK_SECONDS):
            steps = self._steps
            if excess := meter.excess(was_idle=steps == seen and steps % 2 == 0):
                self._excess = excess
                launch.kill(self._process)
                return
            seen = steps

    def _kill(self) -> None:
        # The watcher stops first, since another process may get this one's id once it is reaped.
        if self._process.returncode is None:
            launch.kill(self._process)
            self._ended.set()
            if self._watcher and self._watcher is not threading.current_thread():
                self._watcher.join()
            self._process.wait()

    def end(self) -> None:
        self._kill()
        self.close_pipes()

    def close_pipes(self) -> None:
        for pipe in self._pipes:
            pipe.close()


def _tamed(output: bytes | bytearray) -> str:
    """Replaces control characters, so that the program cannot steer the operator's terminal."""
    steering = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]"
    return re.sub(steering, "\N{REPLACEMENT CHARACTER}", output.decode(errors="replace"))
