"""What one lone move makes each process do: its wake-ups, system calls and disk syncs."""

import signal
import subprocess
from contextlib import ExitStack, contextmanager

SYNCS = ("fdatasync", "fsync")
MOVES = 1000
_NO_LIMIT_SECONDS = 300


async def counts(bench):
    """Wake-ups are counted first, since tracing stops a process at each of its system calls."""
    async with bench.warm("ours", 1) as (server, load):

        def wake_ups():
            return server.by_process(lambda process: process.num_ctx_switches().voluntary)

        def round_trips():
            return server.store.info("stats")["total_reads_processed"]

        def per_move(by_pid):
            return server.by_service({pid: count / MOVES for pid, count in by_pid.items()})

        before, trips = wake_ups(), round_trips()
        await load.run(_NO_LIMIT_SECONDS, MOVES)
        woken = {pid: count - before[pid] for pid, count in wake_ups().items()}
        trips = round_trips() - trips
        with ExitStack() as stack:
            calls = {pid: stack.enter_context(_traced(pid)) for pid in woken}
            await load.run(_NO_LIMIT_SECONDS, MOVES)
        syncs = {pid: sum(made.get(name, 0) for name in SYNCS) for pid, made in calls.items()}
        figures = {
            "round_trips": trips / MOVES,
            "wake_ups": per_move(woken),
            "system_calls": per_move({pid: made.get("total", 0) for pid, made in calls.items()}),
            "syncs": per_move(syncs),
        }
        bench.add("counts", figures)


@contextmanager
def _traced(pid):
    """Gives a dict, which has the number of each system call once the block has ended."""
    calls = {}
    command = ["strace", "--summary-only", "--summary-columns=name,calls", "-f", "-p", str(pid)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as tracer:
        greeting = tracer.stderr.readline()
        assert "attached" in greeting, greeting
        try:
            yield calls
        finally:
            tracer.send_signal(signal.SIGINT)
        rows = (line.split() for line in tracer.stderr)
        calls |= {row[0]: int(row[1]) for row in rows if len(row) == 2 and row[1].isdigit()}
