"""How much a sandboxed program may use, and how that is measured from outside."""

import os
import re
import resource
import sys
from contextlib import suppress
from pathlib import Path

MIB = 1024 * 1024
MEMORY = 512 * MIB
SCRATCH = 16 * MIB
SCRATCH_FILES = 1000
THREADS = 64
OPEN_FILES = 64
IDLE_CPU_SECONDS = 1.0

# Node and Go reserve far more addresses than they use, so the kernel cannot cap memory for them by
# address space. `Meter` enforces the cap, and RLIMIT_DATA bounds a rush between two of its looks.
_KERNEL_LIMITS = {
    "RLIMIT_DATA": 4 * MEMORY,
    "RLIMIT_NPROC": 2 * THREADS,
    "RLIMIT_NOFILE": OPEN_FILES,
    "RLIMIT_SIGPENDING": 256,
    "RLIMIT_CORE": 0,
}


def impose(pid: int) -> None:
    """Limits the sandbox's first process, from which the program inherits."""
    assert sys.platform == "linux"
    for name, wanted in _KERNEL_LIMITS.items():
        _, hard = resource.prlimit(pid, getattr(resource, name))
        limit = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        resource.prlimit(pid, getattr(resource, name), (limit, limit))
    # If the whole machine runs out of memory, the kernel is to end this program first.
    with suppress(OSError):
        Path(f"/proc/{pid}/oom_score_adj").write_text("1000")
    # Where Linux shares the CPU by session, the program's own session would escape our niceness.
    with suppress(OSError):
        Path(f"/proc/{pid}/autogroup").write_text(str(max(os.nice(0), 0)))


def children_file(pid: int) -> Path:
    return Path(f"/proc/{pid}/task/{pid}/children")


class Meter:
    """Looks at the one program that the sandbox's first process has started."""

    def __init__(self, first_pid: int) -> None:
        self._children = children_file(first_pid)
        self._scratch = f"/proc/{first_pid}/root/tmp"
        self._cpu = self._idle_cpu = 0.0
        self._blind_looks = 0

    def excess(self, was_idle: bool) -> str | None:
        """Names a limit that is exceeded. `was_idle`: nothing was asked since the last look."""
        try:
            process = Path("/proc", self._children.read_text().split()[0])
            status = (process / "status").read_bytes()
            times = (process / "stat").read_bytes().rpartition(b")")[2].split()[11:13]
        except (FileNotFoundError, ProcessLookupError, IndexError):
            return None  # It has not begun, or has ended.
        figures = {name: int(n) for name, n in re.findall(rb"(?m)^(\w+):\s+(\d+)", status)}
        before, self._cpu = self._cpu, sum(map(int, times)) / os.sysconf("SC_CLK_TCK")
        self._idle_cpu = self._idle_cpu + self._cpu - before if was_idle else 0
        if self._idle_cpu > IDLE_CPU_SECONDS:
            return "went on working after its answer"
        if figures[b"Threads"] > THREADS:
            return f"started more than {THREADS} threads"
        if b"VmRSS" not in figures:
            # The kernel tells a process's memory only while its main thread lives.
            self._blind_looks += 1
            return "ended its main thread alone" if self._blind_looks > 2 else None
        if 1024 * sum(figures[name] for name in (b"VmRSS", b"VmSwap", b"VmPTE")) > MEMORY:
            return f"used more than {MEMORY // MIB} MiB of memory"
        with suppress(FileNotFoundError, ProcessLookupError, PermissionError):
            scratch = os.statvfs(self._scratch)
            if scratch.f_files - scratch.f_ffree > SCRATCH_FILES:
                return f"made more than {SCRATCH_FILES} files"
        return None
