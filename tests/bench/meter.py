"""A running server of either kind, and what its processes use. Linux only."""

import asyncio
import gc
import time
from abc import ABC, abstractmethod
from contextlib import asynccontextmanager, suppress

import msgspec
import psutil

from turnstream.client.load import Http, Load

MEBIBYTE = 2**20


def cpu_seconds(process):
    """With that of its children that have ended, such as Redis's rewrites of its file."""
    # What clock_getcpuclockid(3) gives. It counts nanoseconds, where /proc has hundredths.
    own = time.clock_gettime(~process.pid << 3 | 2)
    times = process.cpu_times()
    return own + times.children_user + times.children_system


class Server(ABC):
    def __init__(self, processes):
        self._processes = processes

    @abstractmethod
    def new_table(self, load, http, number):
        """A table of the load that speaks this server's protocol."""

    def names(self):
        """By pid, the processes whose figures are also given apart."""
        return {}

    def by_process(self, measure):
        found = {}
        for process in (one for root in self._processes for one in root.family()):
            with suppress(psutil.NoSuchProcess, OSError):
                found[process.pid] = measure(process)
        return found

    @asynccontextmanager
    async def seated(self, tables):
        """A load whose tables have been dealt."""
        async with Http() as http:
            with Load() as load:
                load.tables += [self.new_table(load, http, number) for number in range(tables)]
                await load.deal()
                gc.freeze()  # Or the collector's pauses here would count as the server's latency.
                try:
                    yield load
                finally:
                    gc.unfreeze()

    async def measure(self, load, seconds, moves_each=None, rate=None):
        """One run of the load, as a flat dict of figures."""
        before = self.by_process(cpu_seconds)
        outcome = await load.run(seconds, moves_each, rate)
        assert outcome.moves and not outcome.failures, outcome
        return msgspec.structs.asdict(outcome) | self._usage(before, outcome.moves)

    async def cpu_per_move(self, load, seconds):
        """In µs. It leaves out memory, which takes longer to read than a short run lasts."""
        before = self.by_process(cpu_seconds)
        outcome = await load.run(seconds)
        assert outcome.moves and not outcome.failures, outcome
        after = self.by_process(cpu_seconds)
        return {"cpu_us": 1e6 * (sum(after.values()) - sum(before.values())) / outcome.moves}

    async def measure_at_rest(self, seconds):
        """What is used while nobody moves; the CPU is per second."""
        before = self.by_process(cpu_seconds)
        await asyncio.sleep(seconds)
        return self._usage(before, seconds)

    def _usage(self, before, units):
        after = self.by_process(cpu_seconds)
        # A process that has ended is now in its parent's figure, with all that it ever used.
        spent = {pid: after.get(pid, 0) - before.get(pid, 0) for pid in before | after}
        per_unit = {pid: 1e6 * used / units for pid, used in spent.items()}
        memory = self.by_process(lambda process: process.memory_full_info().pss / MEBIBYTE)
        return {
            "cpu_us": sum(per_unit.values()),
            "cpu_us_by_service": self.by_service(per_unit),
            "memory_mib": sum(memory.values()),
            "memory_mib_by_service": self.by_service(memory),
        }

    def by_service(self, figures):
        names, sums = self.names(), {}
        for pid, figure in figures.items():
            name = names.get(pid, "others")
            sums[name] = sums.get(name, 0) + figure
        return sums
