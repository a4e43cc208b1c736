"""Changes found by looking, where the system does not report them."""

import os
import posixpath
import stat
import threading
import time
from collections.abc import Callable, Set
from pathlib import Path

import psutil

_SHORTEST_PAUSE_SECONDS = 1.0
_PAUSE_PER_SECOND_OF_WORK = 30
_SILENT_FILE_SYSTEMS = frozenset(
    {"9p", "afpfs", "afs", "ceph", "cifs", "drvfs", "lustre", "nfs", "nfs4", "prl_fs", "smb3", "smbfs", "vboxsf"}
    | {"webdav", "fuse.gcsfuse", "fuse.glusterfs", "fuse.rclone", "fuse.s3fs", "fuse.sshfs", "fuse.vmhgfs-fuse"}
)

_Entries = dict[str, tuple[int, ...]]


def silent_file_system(root: Path) -> str | None:
    """The kind of file system under the root, if changes made from its other side raise no events."""
    try:
        mounts = [mount for mount in psutil.disk_partitions(all=True) if root.is_relative_to(mount.mountpoint)]
    except OSError:
        return None
    nearest = max(reversed(mounts), key=lambda mount: len(mount.mountpoint), default=None)
    return nearest.fstype if nearest and nearest.fstype in _SILENT_FILE_SYSTEMS else None


class Poller:
    """Lists the watched folders over and over, pausing for longer the more that costs."""

    def __init__(self, root: Path, report: Callable[[set[str]], None]) -> None:
        self._root = root
        self._report = report
        self._lock = threading.Lock()
        self._seen: dict[str, _Entries] = {}
        self._stop = threading.Event()
        threading.Thread(target=self._run, name="dowse-polling", daemon=True).start()

    def add(self, folder: str) -> None:
        with self._lock:
            if folder not in self._seen:
                self._seen[folder] = self._look(folder)

    def watch(self, folders: Set[str]) -> set[str]:
        """Returns the folders that were not watched until now."""
        with self._lock:
            added = set(folders - self._seen.keys())
            self._seen = {folder: self._look(folder) if folder in added else self._seen[folder] for folder in folders}
        return added

    def close(self) -> None:
        self._stop.set()

    def _run(self) -> None:
        pause = _SHORTEST_PAUSE_SECONDS
        while not self._stop.wait(pause):
            started = time.thread_time()
            changed: set[str] = set()
            with self._lock:
                for folder, before in self._seen.items():
                    now = self._seen[folder] = self._look(folder)
                    changed.update(posixpath.join(folder, name) for name, _ in before.items() ^ now.items())
            self._report(changed)
            pause = max(_SHORTEST_PAUSE_SECONDS, (time.thread_time() - started) * _PAUSE_PER_SECOND_OF_WORK)

    def _look(self, folder: str) -> _Entries:
        try:
            with os.scandir(self._root / folder) as entries:
                return {entry.name: _version(entry) for entry in entries}
        except OSError:
            return {}


def _version(entry: os.DirEntry[str]) -> tuple[int, ...]:
    try:
        status = entry.stat(follow_symlinks=False)
    except OSError:
        return ()
    # A folder's time moves with its entries, which are either polled themselves or ignored.
    contents = () if stat.S_ISDIR(status.st_mode) else (status.st_size, status.st_mtime_ns)
    return (status.st_ino, status.st_mode, *contents)
