"""One signal for everything that anyone waits on, so that waiting costs nothing and can always be cancelled."""

import threading
import time
from collections.abc import Callable

from dowse.core.errors import CancelledError, DowseError


class Activity:
    def __init__(self) -> None:
        self._condition = threading.Condition()
        self._count = 0

    def announce(self) -> None:
        with self._condition:
            self._count += 1
            self._condition.notify_all()

    def wait(self, until: Callable[[], object], seconds: float | None = None) -> bool:
        """`until` is tried now and after each announcement, with no lock held."""
        deadline = None if seconds is None else time.monotonic() + seconds
        while True:
            seen = self._count
            if until():
                return True
            left = None if deadline is None else deadline - time.monotonic()
            if left is not None and left <= 0:
                return False
            with self._condition:
                if self._count == seen:
                    self._condition.wait(left)


class CancellationToken:
    """A request's right to go on."""

    def __init__(self) -> None:
        self.cancelled = False
        self._deadline: float | None = None
        self._seconds = 0.0

    def allow(self, seconds: float) -> None:
        self._seconds, self._deadline = seconds, time.monotonic() + seconds

    def check(self) -> None:
        if self.cancelled:
            raise CancelledError("The request was cancelled.")
        if self._deadline is not None and time.monotonic() > self._deadline:
            raise DowseError(f"The query took longer than its limit of {self._seconds:.0f} s.")
