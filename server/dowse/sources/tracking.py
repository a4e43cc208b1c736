"""What git knows of a workspace's checkouts: the files that it tracks, and its ignore files outside the tree.

These files may lie outside the root, and the index is rewritten all the time. So nothing watches them: each request
compares their stamps.
"""

import os
import struct
import threading
from bisect import bisect_left
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from cachetools import LRUCache

from dowse.core.errors import DowseError, raise_if_passing
from dowse.core.spelling import Naming
from dowse.sources.checkouts import exclude_file

if TYPE_CHECKING:
    from dowse.sources.git.index import IndexPaths

# The hints that stand for a change in any checkout's index, and in any of its ignore files.
GIT_INDEX = ".git/index"
GIT_RULES = ".git/info/exclude"

_Stamp = tuple[int, ...] | None

# The last sound reading of each index. It outlasts gates, of which every whole scan makes a new one.
_readings: "LRUCache[Path, IndexPaths]" = LRUCache(256)
_reading = threading.Lock()


class Tracking:
    """One checkout at, above or below a root. Paths count from the root. Safe to share between threads."""

    def __init__(self, root: Path, top: Path, note: Callable[[str], None], naming: Naming) -> None:
        # Only a workspace with a checkout pays for importing dulwich.
        from dowse.sources.git import user
        from dowse.sources.git.folder import GitFolder, git_folders

        self.above, self._below = way_to(root, top), way_to(top, root)
        self._shown = self._below.removesuffix("/") or "the workspace"
        self._paths: list[str] | None = None
        # Git keeps a name as it was added, and composed on macOS, so paths are looked up among their sorted keys.
        self._naming, self._keys = naming, list[str]()
        self._index_stamp: _Stamp = None
        self._user_files, self._lock = user.user_files(), threading.Lock()
        self._rule_stamps = {location: _stamp(location) for location in self._user_files}
        self.problem: str | None = None
        self._folders: tuple[GitFolder, GitFolder] | None = None
        try:
            self._folders = git_folders(top)
            rule_files = [self._folders[1].location / "info/exclude"]
        except (DowseError, OSError, ValueError) as error:
            own = Path(os.path.normpath(root / exclude_file(root, os.path.relpath(top, root))))
            rule_files = [own] if own.is_relative_to(root) else []
            if not self.above and os.path.isfile(own.parent.parent / "index"):
                self.problem = self._lacking(str(error) if isinstance(error, DowseError) else "Its .git is unreadable.")
        try:
            rule_files.append(user.global_ignore_file(top))
        except (OSError, ValueError):
            rule_files.append(self._user_files[0])
            note("The user's git config could not be read, so its core.excludesFile does not count.")
        # Each comes with the way from its folder to the root. The strongest is first.
        between = [folder for folder in root.parents if folder.is_relative_to(top)]
        self.rule_files = [(folder / ".gitignore", way_to(root, folder)) for folder in between]
        self.rule_files += [(location, self.above) for location in rule_files]
        self._rule_stamps |= {location: _stamp(location) for location, _ in self.rule_files}

    def tracks(self, path: str) -> bool:
        """Whether a file or a submodule is in the index."""
        name = self._naming.key(self.above + path.removeprefix(self._below))
        return self._first_from(name) == name

    def tracks_below(self, prefix: str) -> bool:
        name = self._naming.key(self.above + prefix.removeprefix(self._below))
        return self._first_from(name).startswith(name)

    def hints(self) -> set[str]:
        """Which of git's files have changed since they were read."""
        from dowse.sources.git.user import user_files

        is_same = user_files() == self._user_files and all(_stamp(it) == was for it, was in self._rule_stamps.items())
        return ({GIT_INDEX} if self._is_behind() else set()) | (set() if is_same else {GIT_RULES})

    def follow(self) -> set[str]:
        """Reads the index again if it has changed. Returns the paths that have entered or left it."""
        with self._lock:
            before = self._paths or []
            if not self._is_behind() or (now := self._read()) is before:
                return set()
        moved = set(before).symmetric_difference(now)
        inside = (it for it in moved if self._naming.key(it).startswith(self._naming.key(self.above)))
        return {self._below + it.split("/", self.above.count("/"))[-1].rstrip("/") for it in inside} - {""}

    def _is_behind(self) -> bool:
        if self._paths is None or not self._folders:
            return False
        return _stamp(self._folders[0].location / "index") != self._index_stamp

    def _first_from(self, name: str) -> str:
        if self._paths is None:
            with self._lock:
                if self._paths is None:
                    self._read()
        keys = self._keys
        return keys[at] if (at := bisect_left(keys, name)) < len(keys) else ""

    def _read(self) -> list[str]:
        from dulwich.index import UnsupportedIndexFormat

        from dowse.sources.git.index import read_paths

        if not self._folders:
            self._paths = []
            return self._paths
        own, shared = self._folders
        stamp = _stamp(own.location / "index")
        with _reading:
            found = _readings.get(own.location)
        try:
            found, self.problem = read_paths(own, shared, found), None
            with _reading:
                _readings[own.location] = found
        except OSError as error:
            raise_if_passing(error)
            # Another program may hold it for a moment, so it is tried again at the next request.
            self.problem, stamp = self._lacking("Its index is locked or unreadable."), ()
        except (DowseError, ValueError, LookupError, AssertionError, struct.error, UnsupportedIndexFormat):
            self.problem = self._lacking("Its index is damaged, or in an unknown format.")
        if (paths := found.paths if found else []) is not self._paths:
            self._keys = paths if self._naming.is_exact else sorted(map(self._naming.key, paths))
        self._paths, self._index_stamp = paths, stamp
        return self._paths

    def _lacking(self, cause: str) -> str:
        return f"Git's list of files in {self._shown} was not read, so tracked ones may count as ignored. {cause}"


def way_to(inner: Path, outer: Path) -> str:
    """The way from a folder to one inside it, with a final slash; empty if it is not inside."""
    return "".join(f"{name}/" for name in inner.relative_to(outer).parts) if inner.is_relative_to(outer) else ""


def _stamp(location: Path) -> _Stamp:
    try:
        status = os.stat(location)
    except (OSError, ValueError):
        return None
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino
