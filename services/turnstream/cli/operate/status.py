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
from turnstream.runtime.dispatcher import Dispatcher
from turnstream.runtime.survey import ServiceState, Survey, survey

_SAMPLE_SECONDS = 1
_PROBE_SECONDS = 3


class Status(Survey, kw_only=True):
    moves_per_second: float
    latency_ms: dict[str, float | None]
    """The latency of each writing service's slowest partition, or None if one gave no answer."""

    @property
    def healthy(self) -> bool:
        # A game's retired version has no worker, and that is no fault while nothing waits for it.
        needed = [
            one for one in self.services if "@" not in one.name or one.workers or one.lag_seconds
        ]
        served = all(one.workers and all(one.holders) for one in needed)
        return served and not (self.stopped_tables or self.dead_letters)


def status(*, json: Flag = False, target: Where = None) -> int:
    """Show workers, partitions, lag, latency and moves. Exits with 1 if something needs attention.

    Parameters
    ----------
    json
        Print one JSON document.
    """
    found = operate(target, _measure)
    if json:
        print(
            msgspec.json.encode({"healthy": found.healthy, **msgspec.to_builtins(found)}).decode()
        )
    else:
        _show(found)
    return 0 if found.healthy else 1


async def _measure(system: System) -> Status:
    started, first = time.monotonic(), await survey(system.redis)
    writers = [one.name for one in first.services if one.name == SESSIONS or "@" in one.name]
    async with system.dispatcher() as dispatcher:
        latencies = {name: await _probe(dispatcher, name, first.partitions) for name in writers}
    await asyncio.sleep(max(0, started + _SAMPLE_SECONDS - time.monotonic()))
    seconds, last = time.monotonic() - started, await survey(system.redis)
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
    if found.stopped_tables or found.dead_letters:
        print(
            f"{found.stopped_tables} stopped tables, {found.dead_letters} dead letters:"
            " see `turnstream dead-letters list`"
        )
