"""A workspace's segments as the disk's files stand: adding, masking and merging them. One thread writes."""

from collections.abc import Iterable
from pathlib import Path

from dowse.index.postings import MOST_ROWS
from dowse.index.segment import Segment, merge
from dowse.index.snapshot import Snapshot, View

# Bounds the memory and the time that one merge takes.
_LARGEST_MERGE = 120_000
_SMALL = 2_000
_MOST_SMALL = 3
_WORTHWHILE_WASTE = 0.2


def _rows(view: View) -> int:
    """What a view takes of a segment's room, which is counted in chunks but also bounded in definitions and files."""
    definitions = int(view.segment.files["definitions"][view.live].sum())
    return max(view.chunk_count, view.file_count + view.refused_count, definitions * _LARGEST_MERGE * 2 // MOST_ROWS)


class Catalog:
    def __init__(self, root: Path, views: Iterable[View] = ()) -> None:
        self.snapshot = Snapshot(root, tuple(views))

    def paths(self) -> list[str]:
        return [segment.paths[file] for view in self.snapshot.views for segment, file in view.places()]

    def update(self, added: list[Segment], removed: list[str]) -> None:
        """Replace and remove files in one step, as queries see it."""
        before = self.snapshot
        replaced = [path for segment in added for path in segment.paths]
        if any(view.segment.vectors for view in before.views):
            for segment in added:
                for file, path in enumerate(segment.paths):
                    if earlier := before.find(path):
                        segment.inherit_vectors(file, earlier)
        kept = before.hiding(removed + replaced).views
        self.snapshot = Snapshot(before.root, (*kept, *(View.whole(segment) for segment in added if segment.paths)))

    def replace(self, view: View, segment: Segment) -> None:
        """Swap in another copy of the same segment."""
        views = (View(segment, view.live) if other is view else other for other in self.snapshot.views)
        self.snapshot = Snapshot(self.snapshot.root, tuple(views))

    def merge_recent(self) -> None:
        """Keep the edits' segments few, at a cost that does not depend on the workspace's size."""
        small = [view for view in self.snapshot.views if len(view.segment.chunks) + len(view.live) < _SMALL]
        if len(small) > _MOST_SMALL:
            self._merge(small)

    def merge_all(self) -> None:
        """Merge segments of like size, and rewrite those that are largely masked."""
        group: list[View] = []
        for view in sorted(self.snapshot.views, key=_rows):
            held = sum(map(_rows, group))
            dwarfs_group = _rows(view) > max(_SMALL, 4 * held)
            if group and (held + _rows(view) > _LARGEST_MERGE or dwarfs_group):
                self._merge(group)
                group = []
            group.append(view)
        if group:
            self._merge(group)

    def _merge(self, group: list[View]) -> None:
        first = group[0]
        is_lean = first.chunk_count >= (1 - _WORTHWHILE_WASTE) * len(first.segment.chunks)
        if len(group) == 1 and is_lean and first.live.mean() >= 1 - _WORTHWHILE_WASTE:
            return
        merged = View.whole(merge([(view.segment, view.live) for view in group]))
        others = (view for view in self.snapshot.views if view not in group)
        self.snapshot = Snapshot(self.snapshot.root, (*others, merged))
