"""Whose slow job runs next, and in which kind of process. No I/O.

A worker has front processes, and back processes at the lowest priority, which the operating system
pre-empts for any other. The front is for people who wait for a few things, and no one of them can
fill it. Heavy users and tables that nobody attends get the back. In both, the player who has lately
had the least time goes first.
"""

import time
from collections import Counter
from collections.abc import Callable, Iterable
from enum import IntEnum
from typing import Generic, NamedTuple, TypeVar

from turnstream.contracts.errors import Rejected

JobT = TypeVar("JobT")

SPARE_PROCESSES = 2
"""The front has so many processes more than one player's bots may use."""
TABLES_OF_A_LIGHT_USER = 3
QUICK_MOVES_PER_SECOND = 200

_HALF_LIFE_SECONDS = 30
_PLAYERS_KEPT = 4096


class Need(IntEnum):
    """What a job is for. Of one player's jobs, those of a lower number go first."""

    ANSWER = 0
    """A hint, a replay or an earlier view."""
    MOVE = 1
    """A bot's move, at a table where someone plays or watches."""
    STUDY = 2
    """A review, or the audit of an uploaded log, which takes seconds."""
    UNATTENDED = 3
    """A bot's move that nobody waits for."""


WAITING_PER_PLAYER = {Need.ANSWER: 16, Need.MOVE: 512, Need.STUDY: 8, Need.UNATTENDED: 512}
WAITING_IN_ALL = {Need.ANSWER: 1024, Need.MOVE: 8192, Need.STUDY: 64, Need.UNATTENDED: 8192}


class JobClaim(NamedTuple):
    payer: str
    """Whose share the job counts against."""
    need: Need
    table_id: str


class _Account(Generic[JobT]):
    """One player's jobs of one need."""

    def __init__(self) -> None:
        self.waiting: dict[JobT, JobClaim] = {}
        self.tables = Counter[str]()
        """How many of these jobs each table has, running ones included."""


class FairQueue(Generic[JobT]):
    def __init__(self, processes: int, clock: Callable[[], float] = time.monotonic) -> None:
        self.front_size, self.back_size = processes + SPARE_PROCESSES, processes
        self._clock = clock
        self._accounts: dict[tuple[str, Need], _Account[JobT]] = {}
        self._claims: dict[JobT, list[JobClaim]] = {}
        self._waiting = Counter[Need]()
        self._front: dict[JobT, JobClaim] = {}
        self._back: dict[JobT, JobClaim] = {}
        self._used: dict[str, tuple[float, float]] = {}
        """For each payer, the seconds that they have had, and when that was last worked out."""

    @property
    def is_under_strain(self) -> bool:
        """Whether some job waits, or a front process will be busy for seconds."""
        studies = any(claim.need is Need.STUDY for claim in self._front.values())
        return bool(self._claims or studies)

    def least_busy(self, payers: Iterable[str]) -> str:
        """Who pays for a table's bot, so that a heavy user does not slow their opponents down."""
        return min(payers, key=lambda payer: self._tables_of(payer, Need.MOVE))

    def add(self, job: JobT, claim: JobClaim) -> None:
        """A job that several want waits in each one's line, and runs at the first of their turns.

        Raises `Rejected` if too many are waiting.
        """
        account = self._accounts.get(claim[:2]) or _Account()
        if job in account.waiting or job in self._front or job in self._back:
            return
        if len(account.waiting) >= WAITING_PER_PLAYER[claim.need]:
            raise Rejected(503, "overloaded", "too much of your work is waiting; try again shortly")
        if job not in self._claims:
            # A first job always finds room, unless it may bring megabytes of log with it.
            is_exempt = not account.waiting and claim.need is not Need.STUDY
            if self._waiting[claim.need] >= WAITING_IN_ALL[claim.need] and not is_exempt:
                raise Rejected(503, "overloaded", "too much work is waiting; try again shortly")
            self._waiting[claim.need] += 1
        self._accounts[claim[:2]] = account
        self._claims.setdefault(job, []).append(claim)
        account.waiting[job] = claim
        account.tables[claim.table_id] += 1

    def withdraw(self, job: JobT) -> bool:
        """Takes a job out of every line. Returns False if it was not waiting."""
        claims = self._claims.pop(job, [])
        for claim in claims:
            del self._accounts[claim[:2]].waiting[job]
            self._release(claim)
        if claims:
            self._waiting[claims[0].need] -= 1
        return bool(claims)

    def start_next(self) -> tuple[JobT, bool] | None:
        """The job that is to start now, if one is, and whether it runs in front."""
        for running, size, may_start in (
            (self._front, self.front_size, self._may_start_in_front),
            (self._back, self.back_size, self._may_start_at_the_back),
        ):
            if len(running) < size and (found := self._first(may_start)):
                job, claim = found
                self._accounts[claim[:2]].tables[claim.table_id] += 1
                self.withdraw(job)
                running[job] = claim
                return job, running is self._front
        return None

    def finish(self, job: JobT, seconds: float) -> None:
        claim = self._front.pop(job, None) or self._back.pop(job)
        self._release(claim)
        used = self._time_used(claim.payer) + seconds
        self._used.pop(claim.payer, None)
        self._used[claim.payer] = used, self._clock()
        if len(self._used) > _PLAYERS_KEPT:
            del self._used[next(iter(self._used))]

    def _release(self, claim: JobClaim) -> None:
        tables = self._accounts[claim[:2]].tables
        tables[claim.table_id] -= 1
        if not tables[claim.table_id]:
            del tables[claim.table_id]
        if not tables:
            del self._accounts[claim[:2]]

    def _first(self, may_start: Callable[[JobClaim], bool]) -> tuple[JobT, JobClaim] | None:
        running = Counter(claim.payer for claim in (*self._front.values(), *self._back.values()))

        def rank(head: tuple[JobT, JobClaim]) -> tuple[int, float, Need]:
            claim = head[1]
            return running[claim.payer], self._time_used(claim.payer), claim.need

        heads = (next(iter(one.waiting.items())) for one in self._accounts.values() if one.waiting)
        return min((head for head in heads if may_start(head[1])), key=rank, default=None)

    def _time_used(self, payer: str) -> float:
        seconds, at = self._used.get(payer, (0.0, 0.0))
        return seconds and seconds * 2 ** ((at - self._clock()) / _HALF_LIFE_SECONDS)

    def _tables_of(self, payer: str, need: Need) -> int:
        account = self._accounts.get((payer, need))
        return len(account.tables) if account else 0

    def _is_heavy(self, payer: str, need: Need) -> bool:
        return self._tables_of(payer, need) > TABLES_OF_A_LIGHT_USER

    def _is_only_study(self, claim: JobClaim) -> bool:
        """A study takes seconds, so one in front would slow other players' hints all that time."""
        studies = self._accounts[claim[:2]].tables.total()
        return studies == 1 and not self._is_heavy(claim.payer, Need.MOVE)

    def _may_start_in_front(self, claim: JobClaim) -> bool:
        if claim.need is Need.UNATTENDED or self._is_heavy(claim.payer, claim.need):
            return False
        running = list(self._front.values())
        own = [one.need for one in running if one.payer == claim.payer]
        if claim.need is Need.STUDY:
            studies = sum(one.need is Need.STUDY for one in running)
            if not self._is_only_study(claim) or studies >= self.front_size // 2:
                return False
        free = self.front_size - len(running)
        return not own or free > (SPARE_PROCESSES if claim.need in own else 1)

    def _may_start_at_the_back(self, claim: JobClaim) -> bool:
        if claim.need is not Need.UNATTENDED:
            return claim.need is Need.STUDY or self._is_heavy(claim.payer, claim.need)
        # All such tables together keep to one process while a person's job waits.
        has_one = any(one.need is Need.UNATTENDED for one in self._back.values())
        return not (has_one and self._waiting.total() > self._waiting[Need.UNATTENDED])


class QuickMovePace:
    """Spaces out the moves that need no search at one player's tables of bots alone.

    Nothing else limits them, and a few thousand such tables would crowd out everyone's moves.
    """

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._free_at: dict[str, float] = {}

    def delay(self, payer: str) -> float:
        """The seconds that this payer's next such move has to wait."""
        now = self._clock()
        if payer not in self._free_at:
            self._free_at = {one: at for one, at in self._free_at.items() if at > now}
        turn = max(self._free_at.get(payer, now), now)
        self._free_at[payer] = turn + 1 / QUICK_MOVES_PER_SECOND
        return turn - now
