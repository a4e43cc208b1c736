"""A workspace's snapshot and manifest, and keeping the copy on disk in step with them."""

import contextlib
import logging
import time
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from dowse.core.errors import DowseError, cause_of
from dowse.host.tasks import Priority, TaskQueue
from dowse.index.folder import IndexFolder, Manifest
from dowse.index.merging import Replacement, merge_all, merged, recent_group
from dowse.index.snapshot import Snapshot, View

_QUIET_SECONDS = 2
_LONGEST_UNSAVED_SECONDS = 30

log = logging.getLogger(__name__)


class StoredIndex:
    """Loading, merging and saving are tasks on its folder, so they run one at a time and in order."""

    def __init__(self, root: Path, folder: IndexFolder, manifest: Manifest, tasks: TaskQueue) -> None:
        self.snapshot, self.manifest, self.folder, self._tasks = Snapshot(root), manifest, folder, tasks
        self.is_loaded = self._is_busy = False
        # Why the last save or merge failed.
        self.problem: str | None = None
        # Changes are counted, so that a request can wait for the save of those before it.
        self.revision = self.saved_revision = 0
        self._quiet_at = self._overdue_at = 0.0

    def load(self, on_damage: Callable[[], None], failed: Callable[[Exception], None]) -> None:
        """Starts loading, unless that is under way."""

        def read(manifest: Manifest) -> tuple[list[View], bool]:
            views, is_damaged = self.folder.load()
            if not views:
                # So that a build which is interrupted is known. The next save reports a failure.
                with contextlib.suppress(OSError, DowseError):
                    self.folder.save(msgspec.structs.replace(manifest, complete=False), [])
            return views, is_damaged

        def done(loaded: tuple[list[View], bool]) -> None:
            self.snapshot, self.is_loaded = self.snapshot.with_views(loaded[0]), True
            if loaded[1] or not loaded[0]:
                self.record(complete=False)
            if loaded[1]:
                on_damage()

        if not self._is_busy:
            self._start(partial(read, self.manifest), done, failed)

    def update(self, snapshot: Snapshot) -> None:
        if snapshot.views != self.snapshot.views:
            self.snapshot = snapshot
            self._count_change()

    def record(self, **facts: object) -> None:
        """Sets fields of the manifest."""
        if any(getattr(self.manifest, name) != value for name, value in facts.items()):
            self.manifest = msgspec.structs.replace(self.manifest, **facts)
            self._count_change()

    def save_now(self) -> int:
        """Returns the revision to wait for."""
        self._count_change()
        self._overdue_at = 0
        return self.revision

    def advance(self, now: float) -> float | None:
        """Starts a save or a merge if one is due. Returns when one will be."""
        if self._is_busy or not self.is_loaded:
            return None
        due = min(self._quiet_at, self._overdue_at) if self.revision > self.saved_revision else None
        if due is not None and due <= now:
            self._overdue_at = now + _LONGEST_UNSAVED_SECONDS
            self._start(partial(self._save, self.manifest, self.snapshot), partial(self._saved, self.revision))
        elif not self.problem and (group := recent_group(self.snapshot.views)):
            self._start(lambda: ([Replacement(group, merged(group))], None), partial(self._saved, self.saved_revision))
        return None if self._is_busy else due

    def close(self, remove: bool) -> Future[None]:
        """Saves what is unsaved, or deletes the folder."""
        manifest, views = self.manifest, list(self.snapshot.views)
        is_unsaved = self.is_loaded and (self.revision > self.saved_revision or bool(self.problem))
        last = self.folder.remove if remove else lambda: is_unsaved and self.folder.save(manifest, views)
        return self._tasks.add(Priority.STORE, last, resource=self.folder)

    def _count_change(self) -> None:
        now = time.monotonic()
        if self.revision == self.saved_revision:
            self._overdue_at = now + _LONGEST_UNSAVED_SECONDS
        self.revision, self._quiet_at = self.revision + 1, now + _QUIET_SECONDS

    def _start(
        self, work: Callable[[], Any], done: Callable[[Any], None], failed: Callable[[Exception], None] | None = None
    ) -> None:
        def finish(then: Callable[[Any], None], outcome: object) -> None:
            self._is_busy = False
            then(outcome)

        self._is_busy, failed = True, failed or (lambda error: self._saved(self.revision, ([], _unmerged(error))))
        self._tasks.add(Priority.STORE, work, partial(finish, done), partial(finish, failed), self.folder)

    def _save(self, manifest: Manifest, snapshot: Snapshot) -> tuple[list[Replacement], str | None]:
        """A task's work. Also gives the problem, if there was one."""
        try:
            replacements, problem = merge_all(snapshot.views), None
        except Exception as error:
            replacements, problem = [Replacement([view], view) for view in snapshot.views], _unmerged(error)
        try:
            saved = self.folder.save(manifest, [each.result for each in replacements])
        except Exception as error:
            log.error("An index could not be saved.", exc_info=error)
            return (
                replacements,
                f"The index cannot be saved ({cause_of(error)}), so it lasts only until the daemon stops.",
            )
        return [each._replace(result=view) for each, view in zip(replacements, saved, strict=True)], problem

    def _saved(self, revision: int, outcome: tuple[list[Replacement], str | None]) -> None:
        replacements, self.problem = outcome
        self.saved_revision = revision
        for replacement in replacements:
            if replacement.sources != [replacement.result]:
                self.snapshot = replacement.applied_to(self.snapshot)


def _unmerged(error: Exception) -> str:
    log.error("Segments could not be merged.", exc_info=error)
    return f"The index's segments cannot be merged ({cause_of(error)}), so searches may get slower."
