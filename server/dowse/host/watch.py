"""Keeping a workspace's watcher on its present folders."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from dowse.host.tasks import Priority, TaskQueue
from dowse.sources.watching import Watcher


class Watch:
    """Setting watches can take long, so it is done by tasks. `on_change` is called on the host's thread."""

    def __init__(self, root: Path, tasks: TaskQueue, on_change: Callable[[set[str]], None]) -> None:
        self._root, self._tasks, self._on_change = root, tasks, on_change
        # Only those tasks write it, one at a time.
        self.watcher: Watcher | None = None
        self.pending = 0

    def cover(self, folders: frozenset[str], failed: Callable[[Exception], None]) -> None:
        def work() -> None:
            self.watcher = self.watcher or Watcher(self._root, self._report)
            self.watcher.watch(folders)
            self.watcher.flush()

        def finish(error: Exception | None) -> None:
            self.pending -= 1
            if error:
                failed(error)

        self.pending += 1
        self._tasks.add(Priority.RESCAN, work, finish, finish, resource=self)

    def close(self) -> None:
        self._tasks.add(Priority.RESCAN, lambda: self.watcher.close() if self.watcher else None, resource=self)

    def _report(self, paths: set[str]) -> None:
        self._tasks.post(partial(self._on_change, paths))
