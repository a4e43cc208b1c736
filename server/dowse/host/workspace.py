"""One workspace's keyword index, kept level with the disk by a thread of its own."""

import contextlib
import logging
import threading
import time
from collections import Counter, deque
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from dowse.api import limits
from dowse.core.errors import DowseError
from dowse.core.text import timestamp
from dowse.host.activity import Activity
from dowse.host.parsing import Parser
from dowse.host.survey import EVERYWHERE, Changes, Survey
from dowse.index.catalog import Catalog
from dowse.index.folder import IndexFolder, Manifest, workspace_id
from dowse.index.segment import Segment
from dowse.sources.watching import Watcher
from dowse.workers.pool import WorkError

_QUIET_SECONDS = 2
# Watchers can miss events, so a workspace that is in use is compared with the disk now and then.
_RECONCILE_SECONDS = 300
_RECENT_FILES = 32

log = logging.getLogger(__name__)


class Fixed(NamedTuple):
    """For a library: where it is kept, and what to leave out. It is not watched."""

    shelf: IndexFolder
    ignore_patterns: list[str]
    obeys_rule_files: bool


class Workspace:
    def __init__(self, root: Path, parser: Parser, activity: Activity, fixed: Fixed | None = None) -> None:
        self.root = root
        self.id = workspace_id(root)
        self._parser, self._activity = parser, activity
        self.fixed = fixed is not None
        self.shelf = fixed.shelf if fixed else IndexFolder.of(root)
        saved = self.shelf.record()
        self.record = saved or Manifest(root=str(root))
        if fixed:
            self.record.root, self.record.ignore_patterns = str(root), fixed.ignore_patterns
        self.catalog = Catalog(root, self.shelf.views(self.record))
        self.survey = Survey(root, obeys_rule_files=not fixed or fixed.obeys_rule_files)
        self.notices: list[str] = []
        if self.shelf.met_damage or (not saved and self.shelf.folder.exists()):
            self.notices.append("Part of the index was damaged or from another release, and is being rebuilt.")
            self.record.complete = False

        self.error: str | None = None
        self.save_problem: str | None = None
        self.keyword_ready = False
        self.is_rebuilding = False
        self.phase: str | None = "scanning"
        self.to_parse = self.parsed = 0
        self.progress = 0
        self.embedded = 0
        # Each with the number of the hint that it was parsed for.
        self._edits: deque[tuple[int, str]] = deque(maxlen=2 * _RECENT_FILES)
        self.used_at = self._scanned_at = self._changed_at = time.monotonic()

        self._rebuilds: deque[float] = deque(maxlen=limits.REBUILDS_PER_MINUTE)
        self._lock = threading.Condition()
        self._hints = {EVERYWHERE}
        self._force = self._unsaved = self._save_now = self.closed = False
        # Each hint is numbered, so that a request can wait for just those that came before it.
        self.requested, self.finished = 1, 0
        self.last_scan = 1
        self.watcher = Watcher(root, self.notice)
        self._thread = threading.Thread(target=self._work, daemon=True, name="workspace")
        self._thread.start()

    @property
    def pending_files(self) -> int:
        return self.to_parse - self.parsed + len(self._hints) - (EVERYWHERE in self._hints)

    @property
    def is_level(self) -> bool:
        return self.finished >= self.requested

    @property
    def is_saved(self) -> bool:
        return not self._save_now

    @property
    def is_full(self) -> bool:
        return self.record.is_full

    @property
    def is_parsing_many(self) -> bool:
        return self.to_parse > _RECENT_FILES

    def recently_edited(self) -> list[str]:
        """The latest first."""
        return [path for _, path in reversed(self._edits.copy())]

    def restless(self, since: int) -> list[str]:
        """Files that have kept changing after a hint. Waiting for them might never end."""
        edits = Counter(path for number, path in self._edits.copy() if number > since)
        return [path for path, count in edits.items() if count > 1]

    def notice(self, paths: set[str]) -> int:
        """Have these paths looked at. It is done once `finished` reaches the number returned."""
        with self._lock:
            self._hints |= paths
            self.requested += 1
            self._lock.notify()
            return self.requested

    def use(self) -> None:
        self.used_at = time.monotonic()
        if self.used_at - self._scanned_at > _RECONCILE_SECONDS or self.error:
            self.reindex()

    def reindex(self, force: bool = False, ignore_patterns: list[str] | None = None) -> None:
        with self._lock:
            self._scanned_at = now = time.monotonic()
            if force:
                if len(self._rebuilds) == self._rebuilds.maxlen and now - self._rebuilds[0] < 60:
                    raise DowseError(f"A workspace can be rebuilt at most {limits.REBUILDS_PER_MINUTE} times a minute.")
                self._rebuilds.append(now)
                self._force = self.is_rebuilding = True
                self.progress = 0
            if ignore_patterns is not None and ignore_patterns != self.record.ignore_patterns:
                self.record.ignore_patterns = ignore_patterns
                self.save()
            if self.error:
                self.error, self.phase = None, "scanning"
            self.last_scan = self.notice({EVERYWHERE})

    def save(self, now: bool = False) -> None:
        with self._lock:
            self._unsaved, self._changed_at = True, time.monotonic()
            self._save_now |= now
            self._lock.notify()

    def close(self) -> None:
        with self._lock:
            self.closed = True
            self._lock.notify()
        self._activity.announce()
        self._thread.join()
        self.watcher.close()

    def _work(self) -> None:
        self._store(lambda: self.shelf.save_record(self.record))
        while not self.closed:
            with self._lock:
                if self.is_level and not self._save_now and not self.closed:
                    self._lock.wait(self._until_quiet() if self._unsaved else None)
                self._save_now |= self._unsaved and self._until_quiet() <= 0
                hints, force, number, is_due = self._hints, self._force, self.requested, self._save_now
                self._hints, self._force = set(), False
            if number > self.finished and not self.closed:
                self._take_in(hints, force, number)
                self.finished = number
                self._activity.announce()
            # Even if more hints have come, since they may never stop.
            if is_due and not self.closed:
                self._tidy()
                self._activity.announce()
        if self._unsaved:
            self._store(self._write)

    def _until_quiet(self) -> float:
        return self._changed_at + _QUIET_SECONDS - time.monotonic()

    def _take_in(self, hints: set[str], force: bool, number: int) -> None:
        try:
            if not self.root.is_dir():
                self.catalog.update([], self.catalog.paths())
                raise DowseError("The folder no longer exists.")
            # A run that failed took its hints with it.
            if not self.keyword_ready or self.error:
                hints.add(EVERYWHERE)
            changes = self.survey.changes(hints, self.catalog.snapshot, self.record.ignore_patterns, force)
            if not self.fixed:
                self.watcher.watch(self.survey.folders)
            changes = changes if force else self._within_limit(changes)
            if changes.stale or changes.removed:
                if self.keyword_ready and len(changes.stale) <= _RECENT_FILES:
                    self._edits.extend((number, path) for path in changes.stale)
                self._apply(changes, force)
            if self.is_full and self._has_room():
                self._set_full(False)
                self.notice({EVERYWHERE})
            self.keyword_ready, self.error = not self.closed, None
        except Exception as error:
            if not self.closed:
                log.exception("Indexing of workspace %s failed.", self.id)
            self.error = str(error) if isinstance(error, DowseError | WorkError) else f"{type(error).__name__}."
        finally:
            with self._lock:
                self.phase, self.to_parse, self.parsed, self.is_rebuilding = None, 0, 0, self._force

    def _has_room(self) -> bool:
        return self.counts()[1] < limits.WORKSPACE_CHUNKS

    def _set_full(self, is_full: bool) -> None:
        if is_full != self.record.is_full:
            self.record.is_full = is_full
            self.save()

    def _within_limit(self, changes: Changes) -> Changes:
        """A full index takes no new files, but keeps those that it has current."""
        if self._has_room():
            return changes
        known = {path: size for path, size in changes.stale.items() if self.catalog.snapshot.find(path)}
        self._set_full(self.is_full or len(known) < len(changes.stale))
        return Changes(known, changes.removed)

    def _apply(self, changes: Changes, force: bool) -> None:
        self.phase, self.to_parse = "parsing", len(changes.stale)
        self.save()
        held: list[Segment] = []
        # Files go once their successors are in, so that a forced rebuild or a move leaves no gap.
        gone = list(changes.removed)
        may_fill = force or self._has_room()
        if changes.stale:
            with contextlib.closing(self._parser.files(self.root, changes.stale)) as batches:
                for paths, segments in batches:
                    if self.closed:
                        return
                    gone += set(paths).difference(*(segment.paths for segment in segments))
                    if force:
                        held += segments
                    else:
                        self.catalog.update(segments, [])
                    self.parsed += len(paths)
                    self._activity.announce()
                    chunks = sum(len(segment.chunks) for segment in held) if force else self.counts()[1]
                    if may_fill and chunks >= limits.WORKSPACE_CHUNKS and self.parsed < self.to_parse:
                        self._set_full(True)
                        # Some of the rest may be files that it already has.
                        self.notice({EVERYWHERE})
                        break
        self.catalog.update(held, gone)
        self.record.updated_at = timestamp()
        self.save(now=self.is_parsing_many)
        if not self.is_parsing_many:
            self.catalog.merge_recent()

    def _tidy(self) -> None:
        self._unsaved = False
        self._store(self.catalog.merge_all)
        self._store(self._write)
        with self._lock:
            # What was asked for meanwhile may have been missed.
            self._save_now &= self._unsaved

    def _write(self) -> None:
        record = self.record
        record.files, record.chunks, record.skipped = self.counts()
        self.shelf.save(record, self.catalog)

    def _store(self, write: Callable[[], None]) -> None:
        try:
            write()
            self.save_problem = None
        except Exception as error:  # Whatever it is, this thread must go on.
            cause = getattr(error, "strerror", None) or str(error) or type(error).__name__
            self.save_problem = f"The index cannot be saved ({cause}), so it lasts only until the daemon stops."

    def counts(self) -> tuple[int, int, int]:
        """Files, chunks and skipped files."""
        views = self.catalog.snapshot.views
        skipped = len(self.survey.skipped) + sum(view.refused_count for view in views)
        return sum(view.file_count for view in views), sum(view.chunk_count for view in views), skipped
