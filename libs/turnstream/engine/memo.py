"""Caches work that all the views of one state have in common."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar

StateT = TypeVar("StateT")
ResultT = TypeVar("ResultT")


def once_per_state(function: Callable[[StateT], ResultT]) -> Callable[[StateT], ResultT]:
    """Keeps the result for the last state, since a host asks for each seat's view in turn.

    States are told apart by identity, so they need not be hashable. Do not change the result.
    """
    last: tuple[StateT, ResultT] | None = None

    @wraps(function)
    def remembering(state: StateT) -> ResultT:
        nonlocal last
        known = last
        if known is None or known[0] is not state:
            known = last = state, function(state)
        return known[1]

    return remembering
