"""One workspace's keyword index, kept level with the disk by a thread of its own."""

import contextlib
import logging
import threading
import time
from collections import deque
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

from dowse.core import limits
from dowse.core.errors import DowseError
from dowse.engine.activity import Activity
from dowse.engine.parsing import Parser
from dowse.engine.survey import EVERYWHERE, Changes, Survey
from dowse.engine.workers import WorkError
from dowse.index.catalog import Catalog
from dowse.index.segment import Segment
from dowse.index.shelf import Record, Shelf, workspace_id
from dowse.workspace.watching import Watcher

_QUIET_SECONDS = 2
# Watchers can miss events, so a workspace that is in use is compared with the disk now and then.
_RECONCILE_SECONDS = 300
_RECENT_FILES = 32

log = logging.getLogger(__name__)


class Workspace:
    def __init__(self, root: Path, parser: Parser, activity: Activity) -> None:
        self.root = root
        self.id = workspace_id(root)
        self._parser, self._activity = parser, activity
        self.shelf = Shelf.of(root)
        saved = self.shelf.record()
        self.record = saved or Record(root=str(root))
        self.catalog = Catalog(root, self.shelf.views(self.record))
        self.survey = Survey(root)
        self.notices: list[str] = []
        if len(self.catalog.snapshot.views) < len(self.record.segments) or (not saved and self.shelf.folder.exists()):
            self.notices.append("Part of the index was damaged or from another release, and is being rebuilt.")
            self.record.complete = False

        self.error: str | None = None
        self.save_problem: str | None = None
        self.keyword_ready = False
        self.is_full = False
        self.is_rebuilding = False
        self.phase: str | None = "scanning"
        self.to_parse = self.parsed = 0
        self.progress = 0
        self.embedded = 0
        self.recently_edited: deque[str] = deque(maxlen=_RECENT_FILES)
        self.used_at = self._scanned_at = time.monotonic()

        self._rebuilds: deque[float] = deque(maxlen=limits.REBUILDS_PER_MINUTE)
        self._lock = threading.Condition()
        self._hints = {EVERYWHERE}
        self._force = self._unsaved = self._save_now = self.closed = False
        # Each hint is numbered, so that a request can wait for just those that came before it.
        self.requested, self.finished = 1, 0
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
                self.record.ignore_patterns, self._unsaved = ignore_patterns, True
            if self.error:
                self.error, self.phase = None, "scanning"
            self.notice({EVERYWHERE})

    def save(self, now: bool = False) -> None:
        with self._lock:
            self._unsaved = True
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
                if self.is_level and not self._save_now:
                    woken = self._lock.wait(_QUIET_SECONDS if self._unsaved else None)
                    self._save_now |= not woken
                hints, force, number = self._hints, self._force, self.requested
                self._hints, self._force = set(), False
            if number > self.finished and not self.closed:
                self._take_in(hints, force)
                self.finished = number
            elif self._save_now:
                self._tidy()
            self._activity.announce()
        if self._unsaved:
            self._store(self._write)

    def _take_in(self, hints: set[str], force: bool) -> None:
        try:
            if not self.root.is_dir():
                self.catalog.update([], self.catalog.paths())
                raise DowseError("The folder no longer exists.")
            if not self.keyword_ready:
                hints.add(EVERYWHERE)
            changes = self.survey.changes(hints, self.catalog.snapshot, self.record.ignore_patterns, force)
            self.watcher.watch(self.survey.folders)
            if changes.stale or changes.removed:
                self._apply(changes, force)
            self.keyword_ready, self.error = not self.closed, None
        except Exception as error:
            log.exception("Indexing of workspace %s failed.", self.id)
            self.error = str(error) if isinstance(error, DowseError | WorkError) else f"{type(error).__name__}."
        finally:
            with self._lock:
                self.phase, self.to_parse, self.parsed, self.is_rebuilding = None, 0, 0, self._force

    def _apply(self, changes: Changes, force: bool) -> None:
        self.phase, self.to_parse, self._unsaved = "parsing", len(changes.stale), True
        if self.keyword_ready and len(changes.stale) <= _RECENT_FILES:
            self.recently_edited.extend(changes.stale)
        held: list[Segment] = []
        # Files go once their successors are in, so that a forced rebuild or a move leaves no gap.
        gone = list(changes.removed)
        self.is_full &= not gone and not force
        if changes.stale:
            with contextlib.closing(self._parser.files(self.root, changes.stale)) as batches:
                for paths, segments in batches:
                    if self.closed:
                        return
                    gone += set(paths).difference(*(segment.paths for segment in segments))
                    self.parsed += len(paths)
                    if force:
                        held += segments
                    else:
                        self.catalog.update(segments, [])
                    self._activity.announce()
                    chunks = sum(len(segment.units) for segment in held)
                    if (
                        chunks or sum(view.unit_count for view in self.catalog.snapshot.views)
                    ) >= limits.WORKSPACE_CHUNKS:
                        self.is_full = True
                        break
        self.catalog.update(held, gone)
        self.record.updated_at = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        if len(changes.stale) > _RECENT_FILES:
            self._save_now = True
        else:
            self.catalog.merge_recent()

    def _tidy(self) -> None:
        self._unsaved = False
        self.catalog.merge_all()
        self._store(self._write)
        with self._lock:
            self._save_now &= self._unsaved

    def _write(self) -> None:
        record = self.record
        record.files, record.chunks, record.skipped = self.counts()
        self.shelf.save(record, self.catalog)

    def _store(self, write: Callable[[], None]) -> None:
        try:
            write()
            self.save_problem = None
        except (OSError, DowseError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            self.save_problem = f"The index cannot be saved ({cause}), so it lasts only until the daemon stops."

    def counts(self) -> tuple[int, int, int]:
        """Files, chunks and skipped files."""
        views = self.catalog.snapshot.views
        skipped = len(self.survey.skipped) + sum(view.refused_count for view in views)
        return sum(view.file_count for view in views), sum(view.unit_count for view in views), skipped
