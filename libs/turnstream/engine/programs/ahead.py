"""The answers that come with a move, kept until the platform asks for them."""

from collections.abc import Collection, Iterator
from functools import cache
from typing import Any, TypeAlias

Call: TypeAlias = tuple[Any, ...]
"""A function's name, and its arguments after the first."""

OF_EVENTS = ("redact", "reveals")
_EVENT_BYTES_KEPT = 2 * 1024 * 1024
_BYTES_PER_ENTRY = 100


class State(dict[str, Any]):
    """A state that is a JSON object, with what is known of it. Any other is passed on as it is."""

    __slots__ = ("known", "seats")

    known: dict[Call, Any]
    seats: int
    """It is 0 in a sampled or a stored state, until `to_move` gives it."""

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)


def state_of(plain: Any, seats: int) -> Any:
    if type(plain) is not dict:
        return plain
    state = State(plain)
    state.known, state.seats = {}, seats
    return state


def seats_of(state: Any) -> int:
    return state.seats if type(state) is State else 0


@cache
def wanted(functions: frozenset[str], seats: int, imagined: bool) -> tuple[Call, ...]:
    """What the platform asks after a move. Nobody looks at a game that a bot imagines."""
    return tuple(_wanted(functions, seats, imagined))


def _wanted(functions: Collection[str], seats: int, imagined: bool) -> Iterator[Call]:
    yield ("result",)
    yield from (("legal", seat) for seat in range(seats))
    if "blanks" in functions:
        yield from (("blanks", seat) for seat in range(seats))
    if not imagined:
        for name in ("view", "redact"):
            if name in functions:
                yield from ((name, seat) for seat in (*range(seats), None))
        if "reveals" in functions:
            yield ("reveals",)


class EventAnswers(dict[tuple[bytes, Call], bytes]):
    """Answers about events, by the event's JSON, since the platform reads events back from logs."""

    size = 0

    def keep(self, event: bytes, call: Call, answer: bytes) -> None:
        if self.size > _EVENT_BYTES_KEPT:
            self.clear()
            self.size = 0
        self[event, call] = answer
        self.size += len(event) + len(answer) + _BYTES_PER_ENTRY
