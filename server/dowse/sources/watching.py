"""Tells which paths of a workspace may have changed."""

import contextlib
import logging
import sys
import threading
import time
from collections.abc import Callable, Collection, Set
from pathlib import Path, PurePosixPath
from typing import Protocol

from dowse.sources.polling import Poller, silent_file_system
from dowse.sources.tree_events import TreeEvents

if sys.platform == "linux":
    from dowse.sources.inotify import InotifyEvents

# Long enough for the steps of one save to arrive together.
_GATHER_SECONDS = 0.01
_GIT_RULES_FOLDER = ".git/info"
_GIT_RULES_FILE = f"{_GIT_RULES_FOLDER}/exclude"

_log = logging.getLogger(__name__)


class _Events(Protocol):
    def add(self, folder: str) -> None: ...

    def watch(self, folders: Set[str]) -> set[str]: ...

    def flush(self) -> None: ...

    def close(self) -> None: ...


class Watcher:
    """Calls `on_change` with hints: a file, a folder with all below it, or "" for everything.

    The calls come one at a time, from the watcher's own thread or from one that calls `flush`.
    """

    def __init__(self, root: Path, on_change: Callable[[set[str]], object]) -> None:
        self.note: str | None = None
        self._root = root
        self._on_change = on_change
        self._hints: set[str] = set()
        self._has_hints = threading.Condition()
        self._delivering = threading.RLock()
        # Held while the folders or the sources change. That can take long, so `flush` and `close` do without it.
        self._lock = threading.RLock()
        self._closed = False
        self._folders: Set[str] = frozenset()
        self._events: _Events | None = None
        self._poller: Poller | None = None
        try:
            if sys.platform == "linux":
                self._events = InotifyEvents(root, self._report)
            else:
                self._events = TreeEvents(root, self._report, self._start_polling)
        except (OSError, RuntimeError) as error:
            self._start_polling(_cause(error))
        if kind := silent_file_system(root):
            self._start_polling(f"a {kind} mount does not report changes made elsewhere")
        threading.Thread(target=self._run, name="dowse-watcher", daemon=True).start()

    def add(self, folder: str) -> None:
        """Watches one more folder until the next call of `watch`, which then need not report it."""
        for source in [source for source in (self._events, self._poller) if source]:
            # At the limit of watches, `watch` meets it too and turns to polling.
            with contextlib.suppress(OSError):
                for each in [folder] if folder else [folder, _GIT_RULES_FOLDER]:
                    source.add(each)

    def watch(self, folders: Collection[str]) -> None:
        """Sets the watched folders. New ones are reported, since they may have changed after they were scanned."""
        with self._lock:
            if self._closed:
                return
            self._folders = frozenset((*folders, "", _GIT_RULES_FOLDER))
            added = self._poller.watch(self._folders) if self._poller else set()
            if self._events:
                try:
                    added |= self._events.watch(self._folders)
                except OSError as error:
                    # Other programs draw on the same allowance of watches, so give ours back.
                    self._events.close()
                    self._events = None
                    self._start_polling(_cause(error))
            self._report(_topmost({_GIT_RULES_FILE if path == _GIT_RULES_FOLDER else path for path in added}))

    def flush(self) -> None:
        """Returns once `on_change` has had every change that Linux or Windows has queued, or that was gathered."""
        if events := self._events:
            events.flush()
        self._deliver()

    def close(self) -> None:
        """Ends the watch. No call of `on_change` is started after this; one that is running is not waited for."""
        with self._has_hints:
            self._closed = True
            self._has_hints.notify()
        for source in (self._events, self._poller):
            if source:
                source.close()

    def _start_polling(self, cause: str) -> None:
        with self._lock:
            if self._closed:
                return
            self.note = f"Files are polled for changes, which can take some seconds to show: {cause}."
            self._poller = self._poller or Poller(self._root, self._report)
            if self._closed:
                # `close` may have looked for the poller just before it was made.
                self._poller.close()
            elif self._folders:
                self._poller.watch(self._folders)
                self._report({""})

    def _report(self, paths: set[str]) -> None:
        if paths:
            with self._has_hints:
                self._hints |= paths
                self._has_hints.notify()

    def _run(self) -> None:
        while not self._closed:
            with self._has_hints:
                self._has_hints.wait_for(lambda: self._hints or self._closed)
            time.sleep(_GATHER_SECONDS)
            self._deliver()

    def _deliver(self) -> None:
        with self._delivering:
            with self._has_hints:
                paths, self._hints = self._hints, set()
            if self._closed or not paths:
                return
            try:
                self._on_change(paths)
            except Exception as error:
                # Only its type: the message may hold a path, and no log does.
                _log.error("Taking in changes failed with %s.", type(error).__name__)


def _cause(error: Exception) -> str:
    return getattr(error, "strerror", None) or "the system refused to watch the folder"


def _topmost(folders: set[str]) -> set[str]:
    if "" in folders:
        return {""}
    return {folder for folder in folders if folders.isdisjoint(map(str, PurePosixPath(folder).parents))}
