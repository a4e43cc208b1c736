"""Changes as macOS and Windows report them: one watch covers the whole tree."""

import contextlib
import os
import threading
from collections.abc import Callable, Set
from pathlib import Path

from watchfiles import Change
from watchfiles._rust_notify import RustNotify

from dowse.sources.opening import identity

_STEP_MS = 40
_ROOT_CHECK_MS = 1_000


class TreeEvents:
    """A recursive watch on the root, which is made anew when another folder takes the root's place."""

    def __init__(self, root: Path, report: Callable[[set[str]], None], fail: Callable[[str], None]) -> None:
        self._root = root
        self._report = report
        self._fail = fail
        self._folders: set[str] = set()
        self._stop = threading.Event()
        self._flushed_root = identity(root)
        self._watch_root()
        self._thread = threading.Thread(target=self._run, name="dowse-events", daemon=True)
        self._thread.start()

    def add(self, folder: str) -> None:
        self._folders.add(folder)

    def watch(self, folders: Set[str]) -> set[str]:
        """Returns the folders that were not watched until now."""
        added = set(folders - self._folders)
        self._folders = set(folders)
        return added

    def close(self) -> None:
        self._stop.set()
        if self._thread is not threading.current_thread():
            self._thread.join()

    def flush(self) -> None:
        """Reports a root that has moved. Other events cannot be asked for, and come when the system sends them."""
        if (now := identity(self._root)) != self._flushed_root:
            self._report({""})
            self._flushed_root = now

    def _watch_root(self) -> None:
        self._watched_root = identity(self._root)
        # `watchfiles.watch` is a generator, which cannot say when its watch is in place.
        self._notify = RustNotify([str(self._root)], False, False, 0, True, True)

    def _run(self) -> None:
        try:
            while not self._stop.is_set():
                with self._notify:
                    self._relay()
                self._report({""})
                self._await_root()
                self._report({""})
        except (OSError, RuntimeError):
            self._fail("the system stopped reporting changes")

    def _relay(self) -> None:
        """Reports events until the watch is closed or the root moves, which no event tells if a folder above moved."""
        while not self._stop.is_set() and identity(self._root) == self._watched_root:
            if not isinstance(events := self._notify.watch(_STEP_MS, _STEP_MS, _ROOT_CHECK_MS, self._stop), str):
                paths = {self._relative(location) for change, location in events if not _is_echo(change, location)}
                self._report({path for path in paths if path.rpartition("/")[0] in self._folders})

    def _await_root(self) -> None:
        while not self._stop.is_set():
            with contextlib.suppress(FileNotFoundError):
                self._watch_root()
                return
            self._stop.wait(_ROOT_CHECK_MS / 1_000)

    def _relative(self, location: str) -> str:
        return location.removeprefix(str(self._root)).replace(os.sep, "/").strip("/")


def _is_echo(change: int, location: str) -> bool:
    """Whether this is a folder that Windows reports along with an entry, which would rescan it on every save."""
    return change == Change.modified and os.path.isdir(location)
