"""Runs a ruleset's slow jobs in other processes, so that they delay no table's moves."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Coroutine, Hashable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from turnstream.engine.registry import load_ruleset
from turnstream.engine.ruleset import AnyRuleset
from turnstream.host.job_process import BACK_NICENESS, FRONT_NICENESS, JobProcess
from turnstream.host.job_process import JOB_CPU_SECONDS as JOB_CPU_SECONDS
from turnstream.host.job_process import Load as Load
from turnstream.host.shares import FairQueue, JobClaim, Need
from turnstream.writer.recent import RecentAnswers

IDLE_SECONDS = 120
"""A process ends after so long without a job, unless it is the last idle one in front."""

_KEPT_BYTES = 8 * 1024 * 1024

Arguments = Callable[[], Awaitable[Sequence[Any]]]
"""Fetches a job's arguments once its turn has come."""


@dataclass(eq=False)
class _Job:
    service: str
    function: Callable[..., bytes]
    arguments: Arguments
    answer: asyncio.Future[bytes] = field(default_factory=asyncio.Future)
    askers: int = 0


def at_hand(*arguments: Any) -> Arguments:
    async def fetch() -> Sequence[Any]:
        return arguments

    return fetch


def _nothing(_: AnyRuleset) -> bytes:
    return b""


class _Tier:
    """The processes of one priority. Each starts when it is first needed."""

    def __init__(self, niceness: int, load: Load, kept: int) -> None:
        self._niceness, self._load, self._kept = niceness, load, kept
        self.all: set[JobProcess] = set()
        self.idle: dict[JobProcess, asyncio.TimerHandle] = {}

    def take(self) -> JobProcess:
        if self.idle:
            process, retirement = self.idle.popitem()
            retirement.cancel()
        else:
            self.all.add(process := JobProcess(self._niceness, self._load))
        return process

    def give_back(self, process: JobProcess) -> None:
        later = asyncio.get_running_loop().call_later
        self.idle[process] = later(IDLE_SECONDS, self._retire, process)

    def close(self) -> None:
        for process in self.all:
            process.kill()
        for process in self.all:
            process.close(wait=True)

    def _retire(self, process: JobProcess) -> None:
        if len(self.idle) > self._kept:
            del self.idle[process]
            self.all.remove(process)
            process.close()


class Processes:
    """A worker's processes, which all its games share. `shares` says whose job runs when."""

    def __init__(self, processes: int, load: Load = load_ruleset) -> None:
        self._queue = FairQueue[_Job](processes)
        self._front = _Tier(FRONT_NICENESS, load, kept=1)
        self._back = _Tier(BACK_NICENESS, load, kept=0)
        self._unfinished: dict[Hashable, _Job] = {}
        # Reviews are small and dear, so replays must not push them out.
        self._kept = {need: RecentAnswers[bytes](_KEPT_BYTES) for need in Need}
        self._tasks: set[asyncio.Task[None]] = set()
        self._is_closed = False

    def least_busy(self, payers: Iterable[str]) -> str:
        return self._queue.least_busy(payers)

    async def run(self, job: _Job, claim: JobClaim, key: Hashable, keep: bool) -> bytes:
        if answer := self._kept[claim.need].get(key):
            return answer
        job = self._unfinished.get(key, job)
        if not job.answer.done():
            self._queue.add(job, claim)
        self._unfinished[key] = job
        job.askers += 1
        self._start_jobs(job.service)
        try:
            answer = await asyncio.shield(job.answer)
        finally:
            job.askers -= 1
            if not job.askers:
                self._queue.withdraw(job)
                del self._unfinished[key]
        if keep:
            self._kept[claim.need].put(key, answer, len(answer))
        return answer

    def close(self) -> None:
        self._is_closed = True
        for task in self._tasks:
            task.cancel()
        self._front.close()
        self._back.close()

    def _start_jobs(self, service: str) -> None:
        if self._is_closed:
            return
        while found := self._queue.start_next():
            job, in_front = found
            tier = self._front if in_front else self._back
            self._spawn(self._carry_out(job, tier, tier.take()))
        front = self._front
        has_no_spare = not front.idle and len(front.all) < self._queue.front_size
        if has_no_spare and self._queue.is_under_strain:
            # The next player's job should not also have to wait for a process to start.
            spare = front.take()
            front.give_back(spare)
            self._spawn(self._warm_up(spare, service))

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _warm_up(self, process: JobProcess, service: str) -> None:
        with suppress(Exception):  # A real job will meet the same failure, and report it.
            await process.run(service, _nothing)

    async def _carry_out(self, job: _Job, tier: _Tier, process: JobProcess) -> None:
        began = time.monotonic()
        try:
            arguments = await job.arguments()
            job.answer.set_result(await process.run(job.service, job.function, *arguments))
        except (Exception, SystemExit) as error:
            is_exit = isinstance(error, SystemExit)
            job.answer.set_exception(RuntimeError("the rules tried to exit") if is_exit else error)
        self._queue.finish(job, time.monotonic() - began)
        tier.give_back(process)
        self._start_jobs(job.service)


class Pool:
    """One game's use of some processes: a number of its own, or those that its worker shares."""

    def __init__(self, service: str, processes: int | Processes) -> None:
        self._service = service
        self.processes = Processes(processes) if isinstance(processes, int) else processes

    async def run(self, job: Callable[..., bytes], *args: Any) -> bytes:
        """Calls `job(rules, *args)`, for nobody in particular."""
        return await self.run_for(JobClaim("", Need.MOVE, ""), job, at_hand(*args))

    async def run_for(
        self,
        claim: JobClaim,
        job: Callable[..., bytes],
        arguments: Arguments,
        same_as: Hashable = None,
        keep: bool = False,
    ) -> bytes:
        """Calls `job(rules, *arguments)` in its payer's turn. Raises `Rejected`.

        Calls of one job with an equal `same_as` share a run, and with `keep` so do later ones.
        """
        key = object() if same_as is None else (self._service, job, same_as)
        return await self.processes.run(_Job(self._service, job, arguments), claim, key, keep)

    def close(self) -> None:
        self.processes.close()
