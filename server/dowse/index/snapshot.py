"""What one query reads: segments, each with the files that are current in it, and unsaved buffers on top."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np

from dowse.index.container import Array
from dowse.index.segment import IndexedFile, Segment
from dowse.sources.reading import read_text
from dowse.sources.scope import EVERYTHING, Scope

_CACHED_SCOPES = 8


@dataclass(frozen=True, eq=False)
class View:
    segment: Segment
    live: Array
    _scopes: dict[Scope, Array] = field(default_factory=dict)
    _lacking: dict[tuple[int, int], int] = field(default_factory=dict)

    @classmethod
    def whole(cls, segment: Segment) -> "View":
        return cls(segment, np.ones(len(segment.files), bool))

    def without(self, files: list[int]) -> "View":
        live = self.live.copy()
        live[files] = False
        return View(self.segment, live, self._scopes)

    def files_in(self, scope: Scope) -> Array:
        if scope == EVERYTHING:
            return self.live
        if (held := self._scopes.get(scope)) is None:
            if len(self._scopes) >= _CACHED_SCOPES:
                self._scopes.clear()
            held = self._scopes[scope] = np.fromiter(map(scope.holds, self.segment.paths), bool)
        return np.asarray(held & self.live)

    def vector_rows_in(self, scope: Scope) -> Array:
        return self.embeddable if scope == EVERYTHING else np.asarray(self.files_in(scope)[self.segment.vector_files])

    @cached_property
    def file_count(self) -> int:
        return int(np.count_nonzero(self.live & self.segment.admitted))

    @cached_property
    def refused_count(self) -> int:
        return int(np.count_nonzero(self.live)) - self.file_count

    @cached_property
    def chunk_count(self) -> int:
        return int(self.segment.files["chunks"][self.live].sum())

    @cached_property
    def length(self) -> int:
        return int(self.segment.files["length"][self.live].sum())

    @cached_property
    def embeddable(self) -> Array:
        return np.asarray(self.live[self.segment.vector_files] & (self.segment.vector_keys != 0))

    @cached_property
    def embeddable_count(self) -> int:
        return int(np.count_nonzero(self.embeddable))

    def lacking_vectors(self, fingerprint: str) -> Array:
        vectors = self.segment.vectors_for(fingerprint)
        return self.embeddable if vectors is None else self.embeddable & (vectors.scales == 0)

    def count_lacking(self, fingerprint: str) -> int:
        if (vectors := self.segment.vectors_for(fingerprint)) is None:
            return self.embeddable_count
        state = id(vectors), vectors.revision
        if (count := self._lacking.get(state)) is None:
            count = int(np.count_nonzero(self.lacking_vectors(fingerprint)))
            self._lacking.clear()
            self._lacking[state] = count
        return count

    def places(self, scope: Scope = EVERYTHING) -> Iterator[IndexedFile]:
        return (IndexedFile(self.segment, file) for file in np.flatnonzero(self.files_in(scope)).tolist())


@dataclass(frozen=True)
class Snapshot:
    root: Path
    views: tuple[View, ...]
    # The text of each segment that is an unsaved buffer.
    buffers: Mapping[Segment, str] = field(default_factory=dict)

    def find(self, path: str) -> IndexedFile | None:
        for view in self.views:
            file = view.segment.file_numbers.get(path)
            if file is not None and view.live[file]:
                return IndexedFile(view.segment, file)
        return None

    def count_lacking(self, fingerprint: str) -> int:
        return sum(view.count_lacking(fingerprint) for view in self.views)

    def count_embeddable(self) -> int:
        return sum(view.embeddable_count for view in self.views)

    def text(self, place: IndexedFile) -> str | None:
        """The text that was indexed, or None if the file has moved on."""
        if place.segment in self.buffers:
            return self.buffers[place.segment]
        source = read_text(self.root, place.path)
        return source.text if source and source.content_hash == place.content_hash else None

    def hiding(self, paths: list[str]) -> "Snapshot":
        views = []
        for view in self.views:
            numbers = view.segment.file_numbers
            files = [numbers[path] for path in paths if path in numbers and view.live[numbers[path]]]
            views.append(view.without(files) if files else view)
        return Snapshot(self.root, tuple(view for view in views if view.live.any()), self.buffers)

    def overlaid(self, buffers: Mapping[Segment, str]) -> "Snapshot":
        below = self.hiding([segment.paths[0] for segment in buffers])
        return Snapshot(self.root, (*below.views, *map(View.whole, buffers)), buffers)
