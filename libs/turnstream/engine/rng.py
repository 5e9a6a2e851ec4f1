"""Chance. `Rng` is part of the log format: docs/log-format.md specifies it."""

import hmac
import random
from collections.abc import Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")


class Rng:
    """A counter generator: draw `n` is HMAC-SHA-256 of `n` under the seed."""

    __slots__ = ("_seed", "draws")

    def __init__(self, seed: bytes, draws: int = 0) -> None:
        self._seed = seed
        self.draws = draws

    def below(self, bound: int) -> int:
        """A whole number from 0 to `bound - 1`. Uses one draw."""
        if bound < 1:
            raise ValueError(f"the bound of a draw must be at least 1, got {bound}")
        block = hmac.digest(self._seed, self.draws.to_bytes(8, "big"), "sha256")
        self.draws += 1
        # With 256 bits the bias of a plain remainder is negligible, so no draw is rejected.
        return int.from_bytes(block, "big") % bound

    def choice(self, items: Sequence[T]) -> T:
        """One of the items. Uses one draw."""
        return items[self.below(len(items))]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        """The items in random order (Fisher-Yates, from the end). Uses `len - 1` draws."""
        pile = list(items)
        for last in range(len(pile) - 1, 0, -1):
            other = self.below(last + 1)
            pile[last], pile[other] = pile[other], pile[last]
        return pile


class QuickRng(Rng):
    """A fast, repeatable, predictable generator for bots' imagined games. Never for real ones."""

    __slots__ = ("fraction",)

    def __init__(self, seed: int | str | bytes) -> None:
        self.draws = 0
        # `random()` is the one method whose output Python keeps the same across versions.
        self.fraction = random.Random(seed).random

    def below(self, bound: int) -> int:
        self.draws += 1
        return int(self.fraction() * bound)
