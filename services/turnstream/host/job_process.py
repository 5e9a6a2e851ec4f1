"""A process in which a ruleset's slow jobs run, one at a time and at a low priority."""

import asyncio
import multiprocessing
import multiprocessing.connection
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from multiprocessing.process import BaseProcess
from typing import Any

from turnstream.contracts.errors import Rejected
from turnstream.engine.errors import BadInput
from turnstream.engine.ruleset import AnyRuleset

Load = Callable[[str], AnyRuleset]
"""Finds a game by `ID@VERSION`, in another process."""

JOB_CPU_SECONDS = 30
JOB_CLOCK_SECONDS = 60
"""For a game that is a separate program, whose CPU time is not that of the pool's process."""
FRONT_NICENESS = 10
BACK_NICENESS = 19


def _prepare() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGPROF, _interrupt)
    signal.signal(signal.SIGALRM, _interrupt)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _interrupt(number: int, _frame: object) -> None:
    seconds = JOB_CPU_SECONDS if number == signal.SIGPROF else JOB_CLOCK_SECONDS
    raise RuntimeError(f"the job took more than {seconds} seconds")


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    multiprocessing.connection.wait([parent.sentinel])
    os._exit(0)


def _run(load: Load, service: str, job: Callable[..., bytes], *args: Any) -> bytes:
    signal.setitimer(signal.ITIMER_PROF, JOB_CPU_SECONDS, 1)
    try:
        rules = load(service)
        if rules.untrusted:
            signal.setitimer(signal.ITIMER_REAL, JOB_CLOCK_SECONDS, 1)
        return job(rules, *args)
    except BadInput as error:
        raise Rejected(422, "bad_input", str(error)) from None
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.setitimer(signal.ITIMER_REAL, 0)


class JobProcess:
    """It starts with its first job, and again with the first after it has died."""

    def __init__(self, niceness: int, load: Load) -> None:
        self._niceness = niceness
        self._load = load
        self._executor: ProcessPoolExecutor | None = None
        self._children: set[BaseProcess] = set()

    async def run(self, service: str, job: Callable[..., bytes], *args: Any) -> bytes:
        # The process is spawned, since a fork of this one would hold every table's secret.
        executor = self._executor = self._executor or ProcessPoolExecutor(
            1, multiprocessing.get_context("spawn"), _prepare
        )
        try:
            return await asyncio.wrap_future(self._submit(executor, service, job, *args))
        except BrokenProcessPool:
            if self._executor is executor:
                self._executor = None
            raise Rejected(503, "job_lost", "the process at work on this has died") from None

    def _submit(self, executor: ProcessPoolExecutor, *call: Any) -> Future[bytes]:
        """Submits a job, and notes any process started for it, so that `close` can kill it."""
        others = set(multiprocessing.active_children()) - self._children
        future = executor.submit(_run, self._load, *call)
        children = set(multiprocessing.active_children()) - others
        for process in children - self._children:
            # From outside, so that even its imports do not compete with what others wait for.
            with suppress(ProcessLookupError):
                own = os.getpriority(os.PRIO_PROCESS, 0)
                os.setpriority(os.PRIO_PROCESS, process.pid or 0, min(19, own + self._niceness))
        self._children = children
        return future

    def kill(self) -> None:
        for process in self._children:
            process.kill()

    def close(self, wait: bool = False) -> None:
        """Wait if this process is about to exit, or Python may write to a pipe as it closes."""
        self.kill()
        if self._executor:
            self._executor.shutdown(wait, cancel_futures=True)
