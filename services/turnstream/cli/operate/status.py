"""`turnstream status`: shows the health of a running system."""

import asyncio
import time
from contextlib import suppress

import msgspec
from rich.console import Console
from rich.table import Table

from turnstream.cli.operate.target import Flag, System, Where, operate
from turnstream.contracts.commands import Unwatch
from turnstream.contracts.errors import Rejected
from turnstream.contracts.services import SESSIONS
from turnstream.engine.errors import printable
from turnstream.runtime.dispatcher import Dispatcher
from turnstream.runtime.survey import ServiceState, Survey, WaitingTables, survey

_SAMPLE_SECONDS = 1
_PROBE_SECONDS = 3
_STARVING_SECONDS = 15
_LAGGING_SECONDS = 30


class Status(Survey, kw_only=True):
    moves_per_second: float
    latency_ms: dict[str, float | None]
    """The latency of each writing service's slowest partition, or None if one gave no answer."""

    @property
    def problems(self) -> list[str]:
        """A sentence for each thing that needs attention."""
        found = [text for one in self.services if (text := self._problem_of(one))]
        if self.bot_wait_seconds > _STARVING_SECONDS:
            found.append(
                f"Bots are starving: one has waited {self.bot_wait_seconds:,.0f} s to move."
                " Raise --bot-processes, or add workers of the game."
            )
        if self.redis_full:
            found.append("Redis is full, and refuses moves. Raise its maxmemory, or end tables.")
        if self.stopped_tables or self.dead_letters:
            found.append(
                f"{self.stopped_tables} stopped tables, {self.dead_letters} dead letters:"
                " see `turnstream dead-letters list`"
            )
        # A managed Redis may refuse every rewrite, and nothing that its operator does changes that.
        return found + [text for kind, text in self.troubles.items() if kind != "rewrite"]

    def _problem_of(self, service: ServiceState) -> str | None:
        name = service.name
        if service.waiting_tables:
            return f"{name} is not running, and {service.waiting_tables:,} tables wait for it."
        if not service.workers:
            # A game's retired version has no worker, which is no fault while nothing waits for it.
            is_needed = "@" not in name or service.lag_seconds
            return f"{name} is not running." if is_needed else None
        if not all(service.holders):
            return f"{name} has partitions that no worker holds."
        if service.lag_seconds > _LAGGING_SECONDS:
            return f"{name} is {service.lag_seconds:,.0f} s behind."
        return f"{name} does not answer." if self.latency_ms.get(name, 0) is None else None


def status(*, json: Flag = False, target: Where = None) -> int:
    """Show workers, partitions, lag, latency and moves. Exits with 1 if something needs attention.

    Parameters
    ----------
    json
        Print one JSON document.
    """
    found = operate(target, _measure)
    if json:
        verdict = {"healthy": not found.problems, "problems": found.problems}
        print(msgspec.json.encode({**verdict, **msgspec.to_builtins(found)}).decode())
    else:
        _show(found)
    return 1 if found.problems else 0


async def _measure(system: System) -> Status:
    waiting = WaitingTables()
    first, started = await survey(system.redis, waiting), time.monotonic()
    writers = [one.name for one in first.services if one.name == SESSIONS or "@" in one.name]
    async with system.dispatcher() as dispatcher:
        latencies = {name: await _probe(dispatcher, name, first.partitions) for name in writers}
    await asyncio.sleep(max(0, started + _SAMPLE_SECONDS - time.monotonic()))
    seconds, last = time.monotonic() - started, await survey(system.redis, waiting)
    rate = round((last.moves - first.moves) / seconds, 1)
    return Status(**msgspec.structs.asdict(last), moves_per_second=rate, latency_ms=latencies)


async def _probe(dispatcher: Dispatcher, service: str, partitions: int) -> float | None:
    """Times a command that changes nothing, but takes the whole way of a move, disk included."""
    slowest = 0.0
    with suppress(Rejected):
        for partition in range(partitions):
            started = time.perf_counter()
            await dispatcher.ask(
                f"{partition}-", Unwatch(), service=service, timeout=_PROBE_SECONDS
            )
            slowest = max(slowest, time.perf_counter() - started)
        return round(1000 * slowest, 1)
    return None


def _shares(service: ServiceState) -> str:
    if not service.holders:
        return ""
    shares = " + ".join(str(service.holders.count(worker)) for worker in service.workers)
    free = service.holders.count(None)
    return ", ".join(part for part in (shares, f"{free} not held" if free else "") if part)


def _show(found: Status) -> None:
    table = Table(
        "Service", "Workers", f"Partitions of {found.partitions}", "Lag", "Latency", box=None
    )
    for service in found.services:
        latency = found.latency_ms.get(service.name, "")
        table.add_row(
            service.name,
            str(len(service.workers) or "none"),
            _shares(service),
            f"{service.lag_seconds:.1f} s" if service.holders else "",
            "no answer" if latency is None else f"{latency} ms" if latency != "" else "",
        )
    Console(markup=False, highlight=False).print(table)
    print(
        f"\n{found.tables:,} tables, {found.moves:,} moves, {found.moves_per_second:g} a second now"
    )
    for problem in found.problems:
        print(printable(problem))
    if count := found.waiting_workers:
        print(f"Note: {count} new workers wait until every process of release 0.1.0 has stopped.")
    if rewrite := found.troubles.get("rewrite"):
        print(f"Note: {printable(rewrite)}")
