"""Playing many tables at once, and timing each move, whatever the server's protocol."""

import asyncio
import itertools
import math
import random
import time
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import Self

from msgspec import Struct

from turnstream.client.load.transport import CONNECTIONS, PATIENCE_SECONDS, Link

_TICK_SECONDS = 0.001
_POLL_SECONDS = 0.005


class Measurement(Struct):
    moves: int
    """The number of moves that every seat has seen."""
    games_finished: int
    seconds: float
    moves_per_second: float
    p50_ms: float | None
    """The median time from when a move was sent, or was due, until the last opponent saw it."""
    p99_ms: float | None
    generator_cpu: float
    """The share of a core that this process used. Near 1, the generator was the bottleneck."""
    retries: dict[str, int]
    """Moves that had to be sent again, by the server's reason."""
    failures: dict[str, int]
    """Tables that dropped out, by cause."""


class LoadTable(ABC):
    """A table with a socket for each seat. Its next move waits until all have seen the last.

    A subclass speaks one server's protocol, and reports to `saw` and `fail`.
    """

    def __init__(self, load: "Load", seats: int) -> None:
        self.load = load
        self.seats = seats
        self.links: list[Link] = []
        self.failed = False
        self.moves_left = 0.0
        self.owed: list[float] = []
        """When each unsent move became due. This is used only when the load has a fixed rate."""
        self._version = -1
        self._unseen = set(range(seats))
        self._turn: tuple[int, Sequence[bytes]] | None = None
        self._mover: int | None = None
        self._sent_at = self._seen_at = 0.0
        self._dealing: asyncio.Task[None] | None = None

    @abstractmethod
    async def deal(self) -> None:
        """Starts a new game, and has each seat watch it."""

    @abstractmethod
    def send(self, seat: int, move: bytes, version: int) -> None: ...

    @property
    def busy(self) -> bool:
        return bool(self._unseen) and not self.failed

    def saw(self, seat: int, version: int, legal: Sequence[bytes]) -> None:
        """Notes that a seat has received the view at `version`, with these legal moves."""
        if version <= self._version or seat not in self._unseen:
            return
        self._unseen.remove(seat)
        if seat != self._mover or self.seats == 1:
            self._seen_at = time.perf_counter()
        if legal:
            self._turn = seat, legal
        if self._unseen:
            return
        self._version = version
        if self._mover is not None:
            self.load.latencies.append(self._seen_at - self._sent_at)
            self._mover = None
        if self._turn:
            self.play()
        else:
            self.load.games_finished += 1
            self._version, self._unseen = -1, set(range(self.seats))
            self._dealing = asyncio.create_task(self._deal_again())

    def play(self) -> None:
        """Makes a random move, if one is wanted and the table is ready for it."""
        load = self.load
        if self._unseen or not self._turn or self.moves_left <= 0 or (load.rate and not self.owed):
            return
        (seat, legal), self._turn = self._turn, None
        self.moves_left -= 1
        self._mover, self._unseen = seat, set(range(self.seats))
        # Time the move from when it was due. Otherwise a slow server would not be charged for the
        # time by which it delayed the sending.
        self._sent_at = self.owed.pop(0) if load.rate else time.perf_counter()
        self.send(seat, load.chance.choice(legal), self._version)

    def fail(self, cause: str = "socket_lost") -> None:
        if not self.failed:
            self.failed = True
            self.load.failures[cause] += 1
            self.close()

    def close(self) -> None:
        if self._dealing:
            self._dealing.cancel()
        for link in self.links:
            link.close()

    async def _deal_again(self) -> None:
        try:
            await self.deal()
        except Exception as error:
            self.fail(getattr(error, "code", type(error).__name__))


class Load:
    """A load test: add `tables`, call `deal`, then call `run` any number of times.

    Leaving its `with` block closes the sockets.
    """

    def __init__(self) -> None:
        self.tables: list[LoadTable] = []
        self.chance = random.Random(0)
        self.rate: float | None = None
        self.latencies: list[float] = []
        self.games_finished = 0
        self.retries: Counter[str] = Counter()
        self.failures: Counter[str] = Counter()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for table in self.tables:
            table.close()

    async def deal(self) -> None:
        """Starts every table's first game. Raises what a table's `deal` raises."""
        waiting = iter(self.tables)

        async def deal_some() -> None:
            for table in waiting:
                await table.deal()

        try:
            async with asyncio.TaskGroup() as group:
                for _ in range(CONNECTIONS):
                    group.create_task(deal_some())
        except ExceptionGroup as errors:
            raise errors.exceptions[0] from None
        await self._settle()

    async def run(
        self, seconds: float, moves_each: int | None = None, rate: float | None = None
    ) -> Measurement:
        """Plays for `seconds`, or until each table has made `moves_each` moves.

        With a `rate`, moves fall due at random moments, at that many a second over all tables.
        Without one, each move is sent as soon as the last has been seen.
        """
        self.rate, self.latencies, self.games_finished, self.retries = rate, [], 0, Counter()
        started, cpu = time.perf_counter(), time.process_time()
        for table in self.tables:
            table.moves_left = moves_each or math.inf
            table.owed.clear()
            table.play()
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await (self._pace(rate) if rate else self._wait_for_last_move())
        for table in self.tables:
            table.moves_left = 0
        await self._settle()
        took, times = time.perf_counter() - started, sorted(self.latencies)
        p50, p99 = (1000 * times[int(q * len(times))] if times else None for q in (0.5, 0.99))
        return Measurement(
            moves=len(times),
            games_finished=self.games_finished,
            seconds=took,
            moves_per_second=len(times) / took,
            p50_ms=p50,
            p99_ms=p99,
            generator_cpu=(time.process_time() - cpu) / took,
            retries=dict(self.retries),
            failures=dict(self.failures),
        )

    def _wants_moves(self) -> bool:
        return any(table.moves_left and not table.failed for table in self.tables)

    async def _wait_for_last_move(self) -> None:
        while self._wants_moves():
            await asyncio.sleep(_POLL_SECONDS)

    async def _pace(self, rate: float) -> None:
        due, tables = time.perf_counter(), itertools.cycle(self.tables)
        while self._wants_moves():
            now = time.perf_counter()
            while due <= now:
                due += self.chance.expovariate(rate)
                table = next(tables)
                table.owed.append(now)
                table.play()
            await asyncio.sleep(_TICK_SECONDS)

    async def _settle(self) -> None:
        """Waits for the moves and deals that are under way."""
        deadline, busy = time.monotonic() + PATIENCE_SECONDS, self.tables
        while (busy := [table for table in busy if table.busy]) and time.monotonic() < deadline:
            await asyncio.sleep(_POLL_SECONDS)
        for table in busy:
            table.fail("no_answer")
