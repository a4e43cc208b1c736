"""Holding back the hints about files that keep changing, such as logs, so that they take little of the machine."""

from collections.abc import Iterable
from dataclasses import dataclass

from dowse.index.snapshot import Snapshot

# So many changes in quick succession are taken in at once.
_PROMPT_CHANGES = 4
_SHORTEST_REST_SECONDS = 2
# A fortieth of the speed of parsing.
_BYTES_PER_SECOND = 30_000


@dataclass
class _Churn:
    changes: int
    changed_at: float
    # When it was last let through, and for how long it is held after that.
    passed_at: float
    rest: float


class Debouncer:
    """Tracks the indexed files that have changed lately."""

    def __init__(self) -> None:
        self._recent: dict[str, _Churn] = {}
        # The files whose last change has not been let through.
        self.held: set[str] = set()

    def admit(self, paths: Iterable[str], snapshot: Snapshot, now: float) -> set[str]:
        """Those of the changed paths that should be taken in now."""
        self._forget(now)
        passed = set()
        for path in paths:
            if place := snapshot.find(path):
                churn = self._recent.setdefault(path, _Churn(0, now, now, 0))
                churn.changes, churn.changed_at = churn.changes + 1, now
                churn.rest = max(_SHORTEST_REST_SECONDS, place.size / _BYTES_PER_SECOND if place.content_hash else 0)
                if churn.changes > _PROMPT_CHANGES:
                    self.held.add(path)
                    continue
                churn.passed_at = now
            passed.add(path)
        return passed

    def restless(self) -> list[str]:
        """The files that keep changing. Waiting for them to be done might never end."""
        return [path for path, churn in self._recent.items() if churn.changes > _PROMPT_CHANGES]

    def release(self, paths: Iterable[str], now: float) -> set[str]:
        """Lets through those of the paths that are held, and returns them."""
        for path in (released := self.held.intersection(paths)):
            self._recent[path].passed_at = now
        self.held -= released
        return released

    def due(self) -> dict[str, float]:
        """When each held file has rested enough."""
        return {path: self._recent[path].passed_at + self._recent[path].rest for path in self.held}

    def _forget(self, now: float) -> None:
        recent = self._recent.items()
        self._recent = {path: it for path, it in recent if path in self.held or now - it.changed_at < 2 * it.rest}
