"""A token bucket per player or address."""

import time

from turnstream.contracts.errors import Problem

BURST_SECONDS = 10
_BUCKETS_KEPT = 100_000

TOO_FAST = Problem(429, "rate_limited", "too many requests; slow down")


class RateLimit:
    def __init__(self, per_second: float) -> None:
        self._per_second = per_second
        # A bucket is stored as the time at which it will be full again, from which its level
        # follows.
        self._full_at: dict[str, float] = {}

    def allows(self, who: str, cost: int = 1, paid: int = 0) -> bool:
        """Charges `cost` to a bucket, or returns False if it is empty.

        `paid` is what the same request has been charged already, which must not get it refused.
        """
        if not self._per_second:
            return True
        now = time.monotonic()
        full_at = max(self._full_at.get(who, now), now)
        if full_at - paid / self._per_second - now >= BURST_SECONDS:
            return False
        if len(self._full_at) >= _BUCKETS_KEPT:
            owing = {key: at for key, at in self._full_at.items() if at > now}
            self._full_at = owing if len(owing) < _BUCKETS_KEPT // 2 else {}
        self._full_at[who] = full_at + cost / self._per_second
        return True
