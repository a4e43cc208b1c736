"""The order in which a workspace gets its vectors: open and edited files, every file's own, then the rest."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from dowse.host.quotas import Quota
from dowse.index.container import Array
from dowse.index.segment import Segment
from dowse.index.snapshot import Snapshot, View
from dowse.index.vectors import Vectors

_LOOKUP_ROWS = 4_096
_EMBED_ROWS = 48


class Job(NamedTuple):
    segment: Segment
    vectors: Vectors
    rows: Array
    is_lookup: bool = False


def vectors_of(segment: Segment, fingerprint: str, width: int) -> Vectors:
    """Another model's vectors give way to empty ones; the store still has them."""
    if (vectors := segment.vectors_for(fingerprint)) is None:
        vectors = segment.vectors = Vectors.empty(fingerprint, len(segment.vector_keys), width)
    return vectors


def lacking_in(view: View, paths: list[str], fingerprint: str) -> Array:
    numbers = view.segment.file_numbers
    rows = [view.segment.vector_rows(numbers[path]) for path in dict.fromkeys(paths) if path in numbers]
    joined = np.concatenate([np.zeros(0, np.int64), *rows])
    return np.asarray(joined[view.lacking_vectors(fingerprint)[joined]])


def next_job(
    snapshot: Snapshot, urgent: list[str], only_urgent: bool, quota: Quota | None, fingerprint: str, width: int
) -> Job | None:
    """Claims the job's rows, so that no other thread takes them."""
    for view, wanted in _by_priority(snapshot, urgent, only_urgent, fingerprint):
        vectors = vectors_of(view.segment, fingerprint, width)
        wanted = wanted[quota.mask(view.segment)[wanted]] if quota else wanted
        if len(rows := wanted[~vectors.claimed[wanted]]):
            unknown = rows[~vectors.looked_up[rows]]
            rows = unknown[:_LOOKUP_ROWS] if len(unknown) else rows[:_EMBED_ROWS]
            vectors.claimed[rows] = True
            return Job(view.segment, vectors, rows, is_lookup=bool(len(unknown)))
    return None


def _by_priority(
    snapshot: Snapshot, urgent: list[str], only_urgent: bool, fingerprint: str
) -> Iterator[tuple[View, Array]]:
    unfinished = [view for view in snapshot.views if view.count_lacking(fingerprint)]
    for view in unfinished:
        yield view, lacking_in(view, urgent, fingerprint)
    if not only_urgent:
        lacking = [(view, np.flatnonzero(view.lacking_vectors(fingerprint))) for view in unfinished]
        for view, rows in lacking:
            yield view, rows[rows >= len(view.segment.chunks)]
        for view, rows in lacking:
            # Source files come before tests, examples and prose.
            roles = view.segment.files["role"][view.segment.vector_files[rows]]
            yield view, rows[roles == 0]
        yield from lacking
