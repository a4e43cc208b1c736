"""Changes as Linux reports them.

watchfiles wakes on a timer (over a second of CPU in ten idle minutes, at a step short enough for 50 ms), cannot add
a folder to a running watch, and does not say when the kernel has dropped events. So Linux is asked directly.
"""

import contextlib
import ctypes
import errno
import fcntl
import os
import posixpath
import select
import struct
import sys
import termios
import threading
from collections.abc import Callable, Set
from pathlib import Path

from dowse.sources.opening import identity

assert sys.platform == "linux"

_MODIFY, _ATTRIB, _CLOSE_WRITE, _MOVED_FROM, _MOVED_TO, _CREATE, _DELETE = 0x2, 0x4, 0x8, 0x40, 0x80, 0x100, 0x200
_MOVE_SELF, _OVERFLOW, _WATCH_ENDED, _IS_FOLDER = 0x800, 0x4000, 0x8000, 0x40000000
_ONLY_FOLDER, _NO_FOLLOW, _SKIP_UNLINKED = 0x1000000, 0x2000000, 0x4000000
_EVENTS = _MODIFY | _ATTRIB | _CLOSE_WRITE | _MOVED_FROM | _MOVED_TO | _CREATE | _DELETE | _MOVE_SELF
_WAY_EVENTS = _MOVE_SELF | _CREATE | _DELETE | _MOVED_TO
_HEADER = struct.Struct("iIII")
_MISSING_ROOT_RETRY_MS = 1_000


class InotifyEvents:
    """One watch for each folder, so an ignored folder costs nothing. Raises OSError at the system's limits."""

    def __init__(self, root: Path, report: Callable[[set[str]], None]) -> None:
        self._root = root
        self._report = report
        self._libc = ctypes.CDLL(None, use_errno=True)
        self._descriptor: int = self._libc.inotify_init1(os.O_CLOEXEC)
        if self._descriptor < 0:
            raise OSError(ctypes.get_errno(), "the limit fs.inotify.max_user_instances is reached")
        try:
            self._wake = os.eventfd(0)
        except OSError:
            os.close(self._descriptor)
            raise
        # Events are read and reported under the lock, so whoever holds it knows that none is on its way.
        self._lock = threading.Lock()
        self._closed = False
        self._wanted: Set[str] = frozenset()
        self._watches: dict[str, int] = {}
        self._folders: dict[int, str] = {}
        # For the watch of each folder above the root, the name in it that leads to the root.
        self._above_root: dict[int, str] = {}
        self._watched_root: tuple[int, int] | None = None
        threading.Thread(target=self._run, name="dowse-inotify", daemon=True).start()

    def add(self, folder: str) -> None:
        with self._lock:
            if not self._closed:
                self._add(folder)

    def watch(self, folders: Set[str]) -> set[str]:
        """Returns the folders that were not watched until now."""
        with self._lock:
            self._wanted = folders
            changing = self._watches.keys() ^ folders
        added = set()
        # A parent comes first, so that it tells of any later move of the folders in it.
        for folder in sorted(changing):
            # The lock is taken for each folder, so that a flush need not wait for thousands.
            with self._lock:
                if self._closed:
                    break
                if folder not in folders:
                    self._drop(folder)
                elif self._add(folder):
                    added.add(folder)
                elif not folder:
                    os.eventfd_write(self._wake, 1)
        return added

    def flush(self) -> None:
        """Reports all that the kernel has queued."""
        with self._lock:
            if self._closed:
                return
            changed = self._read()
            # A mount raises no event, and neither does the move of a folder above that may not be watched.
            if self._wanted and identity(self._root) != self._watched_root:
                self._drop_tree("")
                changed.add("")
            if "" in changed:
                # Each dropped watch queues an event. Left there, they could overflow the queue and drop the new ones.
                self._read()
            # At the limit of watches, the next call of `watch` meets it too and turns to polling.
            with contextlib.suppress(OSError):
                if "" in self._wanted and self._restore(""):
                    changed.add("")
                for folder in sorted(changed & self._wanted):
                    self._restore(folder)
            if changed and "" not in self._watches:
                os.eventfd_write(self._wake, 1)
            self._report(changed)

    def close(self) -> None:
        """Leaves the descriptors to the thread, since the kernel is slow to close one with many watches."""
        with self._lock:
            if not self._closed:
                self._closed = True
                os.eventfd_write(self._wake, 1)

    def _run(self) -> None:
        poller = select.poll()
        poller.register(self._descriptor, select.POLLIN)
        poller.register(self._wake, select.POLLIN)
        while not self._closed:
            # A folder above a missing root may refuse a watch, and then nothing tells of the root's return.
            root_is_missing = self._wanted and "" not in self._watches
            if self._wake in dict(poller.poll(_MISSING_ROOT_RETRY_MS if root_is_missing else None)):
                os.eventfd_read(self._wake)
            self.flush()
        with self._lock:
            os.close(self._wake)
        os.close(self._descriptor)

    def _restore(self, top: str) -> bool:
        """Watches a wanted folder that has been replaced, and those below it. False if there was nothing to do."""
        if not self._add(top):
            return False
        for folder in _at_or_below(top, self._wanted):
            self._add(folder)
        return True

    def _add(self, folder: str) -> bool:
        if folder in self._watches:
            return False
        if not folder:
            self._watch_above_root(_WAY_EVENTS)
            self._watched_root = identity(self._root)
        if (watch := self._add_watch(self._root / folder, _EVENTS)) is None:
            return False
        if (other := self._folders.get(watch)) is not None:
            # The same folder under a second name: it is mounted twice, or has moved.
            if identity(self._root / other) == identity(self._root / folder):
                return False
            del self._watches[other]
        self._watches[folder], self._folders[watch] = watch, folder
        if not folder:
            self._watch_above_root(_MOVE_SELF)
        return True

    def _watch_above_root(self, events: int) -> None:
        """Watches the way to the root, whose own watch hears nothing when a folder above it moves.

        The parent always reports its entries: a root that is deleted while a shell stands in it raises no event.
        """
        watches = {}
        for step in reversed([self._root, *self._root.parents][:-1]):
            if watch := self._add_watch(step.parent, _WAY_EVENTS if step == self._root else events):
                watches[watch] = step.name
        for watch in self._above_root.keys() - watches.keys() - self._folders.keys():
            self._libc.inotify_rm_watch(self._descriptor, watch)
        self._above_root = watches

    def _add_watch(self, location: Path, events: int) -> int | None:
        mask = events | _ONLY_FOLDER | _NO_FOLLOW | _SKIP_UNLINKED
        watch: int = self._libc.inotify_add_watch(self._descriptor, os.fsencode(location), mask)
        if watch < 0 and ctypes.get_errno() in (errno.ENOSPC, errno.ENOMEM):
            raise OSError(errno.ENOSPC, "the limit fs.inotify.max_user_watches is reached")
        return watch if watch >= 0 else None

    def _drop(self, folder: str) -> None:
        if (watch := self._watches.pop(folder, None)) is not None:
            del self._folders[watch]
            self._libc.inotify_rm_watch(self._descriptor, watch)

    def _drop_tree(self, top: str) -> None:
        for folder in _at_or_below(top, self._watches.keys()):
            self._drop(folder)

    def _read(self) -> set[str]:
        """The paths that the queued events name. Watches that they have made stale are dropped."""
        (queued,) = struct.unpack("i", fcntl.ioctl(self._descriptor, termios.FIONREAD, bytes(4)))
        events = os.read(self._descriptor, queued) if queued else b""
        changed: set[str] = set()
        offset = 0
        while offset < len(events):
            watch, mask, _cookie, length = _HEADER.unpack_from(events, offset)
            offset += _HEADER.size + length
            name = os.fsdecode(events[offset - length : offset].rstrip(b"\0"))
            if (folder := self._folders.get(watch)) is None:
                if mask & _OVERFLOW or (watch in self._above_root and name in ("", self._above_root[watch])):
                    self._drop_tree("")
                    changed.add("")
                continue
            path = posixpath.join(folder, name) if name else folder
            changed.add(path)
            # A watch follows its folder wherever it moves, and would go on reporting under the old name.
            if mask & _MOVE_SELF or (mask & _MOVED_FROM and mask & _IS_FOLDER):
                self._drop_tree(path)
            # The watch of a deleted folder lives on while a shell stands in it, and must not pass for its successor's.
            elif mask & (_WATCH_ENDED | _DELETE | _MOVED_TO):
                self._drop(path)
        return changed


def _at_or_below(top: str, folders: Set[str]) -> list[str]:
    """The folders of one tree, parents first."""
    return sorted(folder for folder in folders if not top or f"{folder}/".startswith(f"{top}/"))
