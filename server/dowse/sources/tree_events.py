"""Changes as macOS and Windows report them: one watch covers the whole tree."""

import os
import threading
from collections.abc import Callable, Set
from pathlib import Path

from watchfiles import Change
from watchfiles._rust_notify import RustNotify

_STEP_MS = 40


class TreeEvents:
    def __init__(self, root: Path, report: Callable[[set[str]], None], fail: Callable[[str], None]) -> None:
        self._root = root
        self._report = report
        self._fail = fail
        self._folders: Set[str] = frozenset()
        self._stop = threading.Event()
        # `watchfiles.watch` is a generator, which cannot say when its watch is in place.
        self._notify = RustNotify([str(root)], False, False, 0, True, True)
        self._thread = threading.Thread(target=self._run, name="dowse-events", daemon=True)
        self._thread.start()

    def watch(self, folders: Set[str]) -> set[str]:
        """Returns the folders that were not watched until now."""
        added = set(folders - self._folders)
        self._folders = folders
        return added

    def close(self) -> None:
        self._stop.set()
        if self._thread is not threading.current_thread():
            self._thread.join()

    def _run(self) -> None:
        try:
            with self._notify:
                while not isinstance(events := self._notify.watch(_STEP_MS, _STEP_MS, 0, self._stop), str):
                    paths = {self._relative(location) for change, location in events if not _is_echo(change, location)}
                    self._report({path for path in paths if path.rpartition("/")[0] in self._folders})
        except (OSError, RuntimeError):
            self._fail("the system stopped reporting changes")

    def _relative(self, location: str) -> str:
        return location.removeprefix(str(self._root)).replace(os.sep, "/").strip("/")


def _is_echo(change: int, location: str) -> bool:
    """Windows reports a folder along with each entry that changes, which would rescan it on every save."""
    return change == Change.modified and os.path.isdir(location)
