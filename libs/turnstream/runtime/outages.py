"""Telling a player why the store cannot be used, where that is known."""

from multiprocessing.connection import Connection as Pipe

from turnstream.contracts.errors import Problem
from turnstream.store.full import RedisFull

_CODE = "store_unavailable"
_UNKNOWN = "so the outcome is unknown: try again with the same idempotency key"
_AGAIN = "try again with the same idempotency key once there is room"
STORE_DOWN = Problem(503, _CODE, f"the store is down, or its disk is full, {_UNKNOWN}")
MEMORY_FULL = Problem(503, _CODE, f"the store's memory is full; {_AGAIN}")
DISK_FULL = Problem(503, _CODE, f"the host's disk is full; {_AGAIN}")

_disk_alarms: list[Pipe] = []


def heed_disk_alarm(alarm: Pipe) -> None:
    """`up` leaves a message unread in this pipe for as long as its Redis waits for disk space."""
    _disk_alarms.append(alarm)


def problem_of(error: BaseException) -> Problem:
    """The answer to a request that met an error of Redis."""
    if isinstance(error, RedisFull):
        return MEMORY_FULL
    return DISK_FULL if "No space left on device" in str(error) else STORE_DOWN


def with_cause(problem: Problem) -> Problem:
    """Names the disk, if the problem is a store that has stopped for lack of room on it."""
    is_the_disk = problem.code == _CODE and any(alarm.poll() for alarm in _disk_alarms)
    return DISK_FULL if is_the_disk else problem
