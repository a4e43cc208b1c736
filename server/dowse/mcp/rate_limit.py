"""A limit on requests a minute, for each of many callers."""

import time
from collections.abc import Callable

_MOST_CALLERS = 10_000


class RateLimiter:
    """A token bucket: a caller may use a minute's worth at once, and earns it back evenly."""

    def __init__(self, per_minute: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._per_minute, self._clock = per_minute, clock
        # What each caller had left, and when; the one seen longest ago comes first.
        self._buckets: dict[str, tuple[float, float]] = {}

    def take(self, caller: str) -> float:
        """0 if the request may go ahead, else the seconds until one may."""
        now, per_second = self._clock(), self._per_minute / 60
        left, then = self._buckets.pop(caller, (self._per_minute, now))
        left = min(self._per_minute, left + (now - then) * per_second)
        self._buckets[caller] = (left - 1 if left >= 1 else left, now)
        if len(self._buckets) > _MOST_CALLERS:
            del self._buckets[next(iter(self._buckets))]
        return max(0.0, (1 - left) / per_second)
