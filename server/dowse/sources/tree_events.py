"""Changes as macOS and Windows report them: one watch covers the whole tree."""

import contextlib
import os
import sys
import threading
from collections.abc import Callable, Set
from concurrent.futures import Future
from pathlib import Path

from dowse.core.spelling import folded
from dowse.sources.opening import identity

if sys.platform == "win32":
    from dowse.sources.directory_changes import DirectoryChanges as Changes
else:
    from dowse.sources.notify_changes import NotifyChanges as Changes

_ROOT_CHECK_MS = 1_000


class TreeEvents:
    """A recursive watch on the root, which is made anew when another folder takes the root's place."""

    def __init__(self, root: Path, report: Callable[[set[str]], None], fail: Callable[[str], None]) -> None:
        self._root = root
        self._report = report
        self._fail = fail
        self._folders: set[str] = set()
        # An event may spell a folder as the program did that caused it.
        self._folded_folders: set[str] = set()
        self._stop = threading.Event()
        self._flushed_root = identity(root)
        started = Future[None]()
        self._thread = threading.Thread(target=self._run, args=(started,), name="dowse-events", daemon=True)
        self._thread.start()
        started.result()

    def add(self, folder: str) -> None:
        self._folders.add(folder)
        self._folded_folders.add(folded(folder))

    def watch(self, folders: Set[str]) -> set[str]:
        """Returns the folders that were not watched until now."""
        added = set(folders - self._folders)
        self._folders, self._folded_folders = set(folders), set(map(folded, folders))
        return added

    def close(self) -> None:
        self._stop.set()
        if self._thread is not threading.current_thread():
            self._thread.join()

    def flush(self) -> None:
        """Reports a root that has moved and, on Windows, the events so far."""
        self._changes.flush()
        if (now := identity(self._root)) != self._flushed_root:
            self._report({""})
            self._flushed_root = now

    def _watch_root(self) -> Changes:
        self._watched_root = identity(self._root)
        self._changes = Changes(self._root)
        return self._changes

    def _run(self, started: Future[None]) -> None:
        try:
            changes: Changes | None = self._watch_root()
        except Exception as error:
            started.set_exception(error)
            return
        started.set_result(None)
        try:
            while changes:
                with contextlib.closing(changes):
                    self._relay(changes)
                self._report({""})
                changes = self._await_root()
                self._report({""})
        except (OSError, RuntimeError):
            self._fail("the system stopped reporting changes")

    def _relay(self, changes: Changes) -> None:
        """Reports events until the watch is closed or the root moves, which no event tells if a folder above moved."""
        while not self._stop.is_set() and identity(self._root) == self._watched_root:
            try:
                events = changes.read(_ROOT_CHECK_MS, self._stop)
            except OSError:
                # On Windows, deleting the root fails its watch.
                if identity(self._root) == self._watched_root:
                    raise
            else:
                self._report({path for path, is_modified in events if self._matters(path, is_modified)})

    def _matters(self, path: str, is_modified: bool) -> bool:
        if path and folded(path.rpartition("/")[0]) not in self._folded_folders:
            return False
        # Windows reports a folder along with each of its entries, which would rescan it on every save.
        return not (is_modified and os.path.isdir(self._root / path))

    def _await_root(self) -> Changes | None:
        while not self._stop.is_set():
            with contextlib.suppress(FileNotFoundError):
                return self._watch_root()
            self._stop.wait(_ROOT_CHECK_MS / 1_000)
        return None
