"""Changes as Linux reports them.

watchfiles wakes on a timer (over a second of CPU in ten idle minutes, at a step short enough for 50 ms), cannot add
a folder to a running watch, and does not say when the kernel has dropped events. So Linux is asked directly.
"""

import ctypes
import errno
import os
import posixpath
import select
import struct
import sys
import threading
from collections.abc import Callable, Set
from pathlib import Path

assert sys.platform == "linux"

_MODIFY, _ATTRIB, _CLOSE_WRITE, _MOVED_FROM, _MOVED_TO, _CREATE, _DELETE = 0x2, 0x4, 0x8, 0x40, 0x80, 0x100, 0x200
_MOVE_SELF, _OVERFLOW, _WATCH_ENDED, _IS_FOLDER = 0x800, 0x4000, 0x8000, 0x40000000
_ONLY_FOLDER, _NO_FOLLOW, _SKIP_UNLINKED = 0x1000000, 0x2000000, 0x4000000
_EVENTS = _MODIFY | _ATTRIB | _CLOSE_WRITE | _MOVED_FROM | _MOVED_TO | _CREATE | _DELETE | _MOVE_SELF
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
        self._stop_reader, self._stop_writer = os.pipe()
        self._lock = threading.Lock()
        self._watches: dict[str, int] = {}
        self._folders: dict[int, str] = {}
        self._thread = threading.Thread(target=self._run, name="dowse-inotify", daemon=True)
        self._thread.start()

    def watch(self, folders: Set[str]) -> set[str]:
        """Returns the folders that were not watched until now."""
        with self._lock:
            for folder in self._watches.keys() - folders - {""}:
                self._drop(folder)
            return {folder for folder in folders - self._watches.keys() if self._add(folder)}

    def close(self) -> None:
        os.write(self._stop_writer, b"\0")
        self._thread.join()
        for descriptor in (self._descriptor, self._stop_reader, self._stop_writer):
            os.close(descriptor)

    def _add(self, folder: str) -> bool:
        mask = _EVENTS | _ONLY_FOLDER | _NO_FOLLOW | _SKIP_UNLINKED
        watch = self._libc.inotify_add_watch(self._descriptor, os.fsencode(self._root / folder), mask)
        if watch < 0:
            if ctypes.get_errno() in (errno.ENOSPC, errno.ENOMEM):
                raise OSError(errno.ENOSPC, "the limit fs.inotify.max_user_watches is reached")
            return False
        if watch in self._folders:
            # The same folder under a second name: it has moved, or is mounted twice.
            if os.path.isdir(self._root / self._folders[watch]):
                return False
            del self._watches[self._folders[watch]]
        self._watches[folder], self._folders[watch] = watch, folder
        return True

    def _drop(self, folder: str) -> None:
        watch = self._watches.pop(folder)
        del self._folders[watch]
        self._libc.inotify_rm_watch(self._descriptor, watch)

    def _drop_tree(self, top: str) -> None:
        for folder in [folder for folder in self._watches if not top or f"{folder}/".startswith(f"{top}/")]:
            self._drop(folder)

    def _run(self) -> None:
        poller = select.poll()
        poller.register(self._descriptor, select.POLLIN)
        poller.register(self._stop_reader, select.POLLIN)
        root_is_missing = False
        while True:
            ready = dict(poller.poll(_MISSING_ROOT_RETRY_MS if root_is_missing else None))
            if self._stop_reader in ready:
                return
            with self._lock:
                changed = self._changes(os.read(self._descriptor, 1 << 16)) if ready else set()
                if "" not in self._watches and self._watch_root_again():
                    changed.add("")
                root_is_missing = "" not in self._watches
            self._report(changed)

    def _watch_root_again(self) -> bool:
        """Nothing above the root is watched, so nothing tells of its return."""
        try:
            return self._add("")
        except OSError:
            return False

    def _changes(self, events: bytes) -> set[str]:
        changed: set[str] = set()
        offset = 0
        while offset < len(events):
            watch, mask, _cookie, length = _HEADER.unpack_from(events, offset)
            offset += _HEADER.size + length
            name = os.fsdecode(events[offset - length : offset].rstrip(b"\0"))
            folder = "" if mask & _OVERFLOW else self._folders.get(watch)
            if folder is None:
                continue
            path = posixpath.join(folder, name) if name else folder
            changed.add(path)
            # A watch follows its folder wherever it moves, and would go on reporting under the old name.
            if mask & (_OVERFLOW | _MOVE_SELF) or (mask & _MOVED_FROM and mask & _IS_FOLDER):
                self._drop_tree(path)
            # The watch of a deleted folder lives on while a shell stands in it, and must not pass for its successor's.
            elif mask & (_WATCH_ENDED | _DELETE | _MOVED_TO) and path in self._watches:
                self._drop(path)
        return changed
