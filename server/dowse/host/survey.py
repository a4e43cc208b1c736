"""Comparing the disk with the index, for the whole workspace or only where the watcher points."""

import os
import stat
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from dowse.index.segment import IndexedFile
from dowse.index.snapshot import Snapshot
from dowse.sources.gate import Gate, Listing, is_rule_file
from dowse.sources.reading import Stamp, read_text
from dowse.sources.scope import Scope

EVERYWHERE = ""
# Past this many hints, one walk is quicker than looking at each.
_MOST_HINTS = 500


class Changes(NamedTuple):
    # The size of each file that must be parsed.
    stale: dict[str, int]
    removed: list[str]


class Survey:
    def __init__(self, root: Path, obeys_rule_files: bool) -> None:
        self._root, self._obeys_rule_files = root, obeys_rule_files
        self.gate = Gate(root, (), obeys_rule_files)
        # Replaced, never changed, so that other threads may read them.
        self.skipped: dict[str, str] = {}
        self.folders: frozenset[str] = frozenset()

    def changes(self, hints: set[str], snapshot: Snapshot, ignore_patterns: Sequence[str], force: bool) -> Changes:
        if EVERYWHERE in hints or len(hints) > _MOST_HINTS or any(map(is_rule_file, hints)):
            self.gate = Gate(self._root, ignore_patterns, self._obeys_rule_files)
            listing = self.gate.scan()
            known = {place.path: place for view in snapshot.views for place in view.places()}
            self.skipped, self.folders, distrusted = listing.skipped, frozenset(listing.folders), hints
        else:
            listing, known = self._look_at(hints, snapshot)
            distrusted = hints
        stale = {
            path: stamp.size
            for path, stamp in listing.files.items()
            if force or path not in known or self._has_changed(known[path], stamp, path in distrusted)
        }
        return Changes(stale, [path for path in known if path not in listing.files])

    def _look_at(self, hints: set[str], snapshot: Snapshot) -> tuple[Listing, dict[str, IndexedFile]]:
        listing = Listing({}, {}, [])
        for path in hints:
            try:
                status = os.lstat(self._root / path)
            except (OSError, ValueError):
                continue
            if verdict := self.gate.check(path):
                if not verdict.ignored:
                    listing.skipped[path.encode(errors="backslashreplace").decode()] = verdict.reason
            elif stat.S_ISDIR(status.st_mode):
                inside = self.gate.scan(path)
                listing.files.update(inside.files)
                listing.skipped.update(inside.skipped)
                listing.folders.extend(inside.folders)
            else:
                listing.files[path] = Stamp.of(status)

        known = {path: place for path in hints if (place := snapshot.find(path))}
        former_folders = Scope(tuple(hints & self.folders))
        if former_folders.within:
            known |= {place.path: place for view in snapshot.views for place in view.places(former_folders)}
        if former_folders.within or listing.folders:
            kept = (folder for folder in self.folders if not former_folders.holds(folder))
            self.folders = frozenset([*kept, *listing.folders])
        if former_folders.within or listing.skipped or any(path in self.skipped for path in hints):
            others = (path for path in self.skipped if path not in hints and not former_folders.holds(path))
            self.skipped = {path: self.skipped[path] for path in others} | listing.skipped
        return listing, known

    def _has_changed(self, place: IndexedFile, stamp: Stamp, distrusted: bool) -> bool:
        _, size, signature, *_ = place.segment.files[place.file].item()
        if (size, signature) == stamp and signature and not distrusted:
            return False
        source = read_text(self._root, place.path) if size == stamp.size else None
        return source is None or source.content_hash != place.content_hash
