"""A workspace's folder in the cache: a record of it, and the segments that the record names.

Segments are written before the record and removed after it, so a crash leaves the last record whole.
"""

import contextlib
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

import msgspec
import numpy as np
import xxhash

from dowse.core import places
from dowse.index import container
from dowse.index.catalog import Catalog
from dowse.index.container import DamagedError
from dowse.index.segment import SEGMENT_VERSION, Segment
from dowse.index.snapshot import View
from dowse.index.vectors import Vectors

_RECORD = "workspace.json"
_FORMAT = 1


class Manifest(msgspec.Struct, kw_only=True):
    format: int = _FORMAT
    root: str
    ignore_patterns: list[str] = []
    # Whether a whole build has finished, and whether it had vectors.
    complete: bool = False
    has_vectors: bool = False
    # Whether files were left out for the limit on chunks.
    is_full: bool = False
    files: int = 0
    chunks: int = 0
    skipped: int = 0
    updated_at: str | None = None
    # For a library: its id, and the workspaces that have asked for it.
    library: str = ""
    users: list[str] = []
    # The name of each segment, and the files in it that are masked.
    segments: dict[str, list[int]] = {}


def workspace_id(root: Path) -> str:
    return xxhash.xxh3_64_hexdigest(os.fsencode(root))


def folder_bytes(folder: Path) -> int:
    total = 0
    for file in folder.rglob("*"):
        with contextlib.suppress(OSError):
            total += file.stat().st_size if file.is_file() else 0
    return total


def _all_shelves() -> Path:
    return places.cache_folder() / "workspaces"


def _library_shelves() -> Path:
    return places.cache_folder() / "library-indexes"


class IndexFolder:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.met_damage = False

    @classmethod
    def of(cls, root: Path) -> "IndexFolder":
        return cls(_all_shelves() / workspace_id(root))

    @classmethod
    def each(cls) -> Iterator["IndexFolder"]:
        return map(cls, sorted(_all_shelves().glob("*/")))

    @classmethod
    def of_library(cls, library_id: str) -> "IndexFolder":
        return cls(_library_shelves() / xxhash.xxh3_64_hexdigest(library_id.encode()))

    @classmethod
    def each_library(cls) -> Iterator["IndexFolder"]:
        return map(cls, sorted(_library_shelves().glob("*/")))

    def record(self) -> Manifest | None:
        try:
            record = msgspec.json.decode((self.folder / _RECORD).read_bytes(), type=Manifest)
        except (OSError, ValueError, msgspec.DecodeError):
            return None
        return record if record.format == _FORMAT else None

    def views(self, record: Manifest) -> list[View]:
        """The segments that can be read; the files of any other are simply indexed again."""
        views = []
        for name, masked in record.segments.items():
            try:
                views.append(View.whole(self._load(name)).without(masked))
            except (DamagedError, LookupError, ValueError, OverflowError, msgspec.DecodeError):
                self.met_damage = True
        return views

    def _load(self, name: str) -> Segment:
        segment = Segment(container.load(self.folder / f"{name}.segment", SEGMENT_VERSION))
        segment.saved_as = name
        if (file := self.folder / f"{name}.vectors").exists():
            try:
                segment.vectors = Vectors.load(file)
            except DamagedError:
                self.met_damage = True
                with contextlib.suppress(OSError):
                    file.unlink()
        return segment

    def save(self, record: Manifest, catalog: Catalog) -> None:
        """What is saved is then read from the disk, so the system can take its memory back."""
        places.make_private(self.folder)
        for view in catalog.snapshot.views:
            segment = view.segment
            if not segment.saved_as:
                name = os.urandom(8).hex()
                places.write_whole(self.folder / f"{name}.segment", segment.to_bytes())
                segment, vectors = self._load(name), segment.vectors
                segment.vectors = vectors
                catalog.replace(view, segment)
            vectors = segment.vectors
            if vectors and not vectors.is_saved and not view.lacking_vectors(vectors.fingerprint).any():
                places.write_whole(file := self.folder / f"{segment.saved_as}.vectors", vectors.to_bytes())
                segment.vectors = Vectors.load(file)
        record.segments = {
            view.segment.saved_as: np.flatnonzero(~view.live).tolist() for view in catalog.snapshot.views
        }
        self.save_record(record)
        for file in self.folder.iterdir():
            if file.name != _RECORD and file.stem not in record.segments:
                with contextlib.suppress(OSError):  # Windows keeps a file that is still mapped; the next save retries.
                    file.unlink()

    def save_record(self, record: Manifest) -> None:
        places.write_whole(places.make_private(self.folder) / _RECORD, msgspec.json.encode(record))

    def remove(self) -> None:
        (self.folder / _RECORD).unlink(missing_ok=True)
        shutil.rmtree(self.folder, ignore_errors=True)
