"""Holding a workspace that was opened only for the team store to the vectors that a push needs."""

import threading
from pathlib import Path

import numpy as np

from dowse.index.container import Array
from dowse.index.segment import Segment
from dowse.index.snapshot import Snapshot
from dowse.index.vectors import Vectors


class Quota:
    def __init__(self, keys: Array) -> None:
        self.keys = keys
        self._masks: dict[Segment, Array] = {}

    def mask(self, segment: Segment) -> Array:
        if segment not in self._masks:
            self._masks[segment] = np.isin(segment.vector_keys, self.keys)
        return self._masks[segment]

    def collect(self, snapshot: Snapshot, fingerprint: str, size: int) -> tuple[Array, Array, bool]:
        """Keys and vectors of a full batch, or of the last one, or none; and whether all have been made."""
        made: list[tuple[Segment, Vectors, Array]] = []
        is_all = True
        for view in snapshot.views:
            wanted, lacking = view.embeddable & self.mask(view.segment), view.lacking_vectors(fingerprint)
            is_all = is_all and not (wanted & lacking).any()
            if (vectors := view.segment.vectors_for(fingerprint)) is not None:
                rows = np.flatnonzero(wanted & ~lacking)[: size - sum(len(each) for *_, each in made)]
                made.append((view.segment, vectors, rows))
        if not made or not (is_all or sum(len(rows) for *_, rows in made) == size):
            return self.keys[:0], np.zeros((0, 0), np.float32), is_all
        keys = np.concatenate([segment.vector_keys[rows] for segment, _, rows in made])
        # A reader rounds these back to the very same bytes.
        values = np.concatenate([each.codes[rows] * each.scales[rows, None] for _, each, rows in made])
        # The files' order is kept, so that a reader's batch lies in few ranges of the store.
        firsts = np.sort(np.unique(keys, return_index=True)[1])
        return keys[firsts], values[firsts], is_all


class Quotas:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._quotas: dict[Path, Quota] = {}

    def of(self, root: Path) -> Quota | None:
        """None for a workspace that gets all its vectors."""
        return self._quotas.get(root)

    def impose(self, root: Path) -> None:
        with self._lock:
            self._quotas[root] = Quota(np.zeros(0, np.uint64))

    def widen(self, root: Path, keys: Array) -> None:
        with self._lock:
            if quota := self._quotas.get(root):
                self._quotas[root] = Quota(np.union1d(quota.keys, keys))

    def lift(self, root: Path) -> bool:
        with self._lock:
            return self._quotas.pop(root, None) is not None
