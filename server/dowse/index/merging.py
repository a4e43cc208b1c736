"""Keeping a snapshot's segments few: which to merge, and putting the result in their place."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dowse.index.postings import MOST_ROWS
from dowse.index.segment import merge
from dowse.index.snapshot import Snapshot, View

# Bounds the memory and the time that one merge takes.
_LARGEST_MERGE = 120_000
_SMALL = 2_000
_MOST_SMALL = 3
_WORTHWHILE_WASTE = 0.2


class Replacement(NamedTuple):
    """A view that holds the same files as some others did: their merger, or a copy that is on disk."""

    sources: list[View]
    result: View

    def applied_to(self, snapshot: Snapshot) -> Snapshot:
        """The snapshot may have moved on since the sources were taken from it, and all its changes are kept."""
        present, result = {view.segment: view for view in snapshot.views}, self.result
        for source in self.sources:
            now, paths = present.pop(source.segment, None), source.segment.paths
            gone = source.live if now is None else source.live & ~now.live
            result = result.without(result.numbers_of(paths[file] for file in np.flatnonzero(gone)))
            if now is not None and now is not source:
                confirmed = np.flatnonzero(now.live & (now.signatures != source.signatures))
                result = result.with_signatures({paths[file]: int(now.signatures[file]) for file in confirmed})
                result = result.inheriting(now).with_occurrences_of(now)
        return snapshot.with_views([*present.values(), result])


def merged(group: list[View]) -> View:
    """One view of the current files of several."""
    result = View.whole(merge([(view.segment, view.live, view.signatures) for view in group]))
    for view in group:
        result = result.inheriting(view).with_occurrences_of(view)
    return result


def recent_group(views: Sequence[View]) -> list[View]:
    """The segments of edits, once they are too many. Merging them costs the same in a workspace of any size."""
    small = [view for view in views if len(view.segment.chunks) + len(view.live) < _SMALL]
    return small if len(small) > _MOST_SMALL else []


def merge_all(views: Sequence[View]) -> list[Replacement]:
    """Merges segments of like size, and rewrites those that are largely masked. Any other replaces itself."""
    groups: list[list[View]] = []
    for view in sorted(views, key=_rows):
        held = sum(map(_rows, groups[-1])) if groups else 0
        if not groups or held + _rows(view) > _LARGEST_MERGE or _rows(view) > max(_SMALL, 4 * held):
            groups.append([])
        groups[-1].append(view)
    return [Replacement(group, merged(group) if group[1:] or _is_wasteful(group[0]) else group[0]) for group in groups]


def _rows(view: View) -> int:
    """What a view takes of a segment's room, which is counted in chunks but also bounded in definitions and files."""
    definitions = int(view.segment.files["definitions"][view.live].sum())
    return max(view.chunk_count, view.file_count + view.refused_count, definitions * _LARGEST_MERGE * 2 // MOST_ROWS)


def _is_wasteful(view: View) -> bool:
    least = 1 - _WORTHWHILE_WASTE
    return bool(view.chunk_count < least * len(view.segment.chunks) or view.live.mean() < least)
