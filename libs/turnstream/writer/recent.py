"""Answers that are kept for the next reader who asks the same."""

from collections import OrderedDict
from collections.abc import Hashable
from typing import Generic, TypeVar

T = TypeVar("T")

_KEY_BYTES = 512


class RecentAnswers(Generic[T]):
    """Keeps the latest answer, and those before it as far as a number of bytes allows."""

    def __init__(self, most_bytes: int) -> None:
        self._most_bytes = most_bytes
        self._bytes = 0
        self._kept: OrderedDict[Hashable, tuple[T, int]] = OrderedDict()

    def get(self, key: Hashable) -> T | None:
        if key not in self._kept:
            return None
        self._kept.move_to_end(key)
        return self._kept[key][0]

    def put(self, key: Hashable, answer: T, size: int) -> None:
        if key in self._kept:
            return
        size += _KEY_BYTES
        self._kept[key] = answer, size
        self._bytes += size
        while self._bytes > self._most_bytes and len(self._kept) > 1:
            self._bytes -= self._kept.popitem(last=False)[1][1]
