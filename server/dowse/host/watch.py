"""Keeping a workspace's watcher on its present folders."""

import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path

from dowse.host.tasks import Priority, TaskQueue
from dowse.sources.watching import Watcher


class Watch:
    """Setting watches can take long, so it is done by tasks. `on_change` is called on the host's thread."""

    def __init__(self, root: Path, tasks: TaskQueue, on_change: Callable[[set[str]], None]) -> None:
        self._root, self._tasks, self._on_change = root, tasks, on_change
        # Only tasks touch the lock. They make the watcher once, and never after the end.
        self._lock, self._is_closed = threading.Lock(), False
        self.watcher: Watcher | None = None
        self.pending = 0

    def add(self, folder: str) -> None:
        """For a task that is about to list a folder, so that no change falls between the listing and the watch."""
        with self._lock:
            if not self.watcher and not self._is_closed:
                self.watcher = Watcher(self._root, self._report)
        if self.watcher:
            self.watcher.add(folder)

    def cover(self, folders: frozenset[str], failed: Callable[[Exception], None]) -> None:
        def work() -> None:
            if self.watcher:
                self.watcher.watch(folders)
                self.watcher.flush()

        def finish(error: Exception | None) -> None:
            self.pending -= 1
            if error:
                failed(error)

        self.pending += 1
        self._tasks.add(Priority.RESCAN, work, finish, finish, resource=self)

    def close(self) -> None:
        def work() -> None:
            with self._lock:
                self._is_closed = True
            if self.watcher:
                self.watcher.close()

        self._tasks.add(Priority.RESCAN, work, resource=self)

    def _report(self, paths: set[str]) -> None:
        self._tasks.post(partial(self._on_change, paths))
