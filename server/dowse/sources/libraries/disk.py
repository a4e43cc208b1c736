"""Reading metadata so that a finder's result can be reused for as long as nothing that it looked at has changed."""

import configparser
import csv
import os
import stat
import time
from collections.abc import Callable, Hashable
from functools import lru_cache, wraps
from typing import TypeVar, cast

from dowse.core.sharing import open_to_read
from dowse.sources.libraries.library import Inventory, Project
from dowse.sources.opening import change_time_ns, is_link

T = TypeVar("T")
# Mode, inode, size, and the times of the last write and change. Installers set the first time, but not the second.
Stamp = tuple[int, int, int, int, int]

_MOST_BYTES = 8_000_000
_MOST_LINKS = 16
_PROJECTS_KEPT, _FILES_KEPT = 16, 30_000
# File times tick coarsely, so a second write this soon after the first may leave the stamp as it was.
_TICK_NS, _SECOND_NS = 20_000_000, 1_000_000_000


def _stamp(path: str) -> Stamp | None:
    try:
        status = os.lstat(path)
    except (OSError, ValueError):
        return None
    mode = stat.S_IFLNK if os.name == "nt" and is_link(status) else status.st_mode
    return mode, status.st_ino, status.st_size, status.st_mtime_ns, change_time_ns(status, path)


def _is_fresh(stamp: Stamp) -> bool:
    changed = max(stamp[3:])
    return abs(time.time_ns() - changed) < (_TICK_NS if changed % _SECOND_NS else 2 * _SECOND_NS)


def _parse(path: str, parser: Callable[[str], T], most_bytes: int, stamp: Stamp) -> T | None:
    try:
        with open(open_to_read(path), "rb", buffering=0) as file:
            status = os.fstat(file.fileno())
            if not stat.S_ISREG(status.st_mode) or status.st_ino != stamp[1]:
                return None
            data = file.read(min(status.st_size, most_bytes))
        # PowerShell writes `pip freeze > requirements.txt` in UTF-16.
        encoding = "utf-16" if data.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8"
        return parser(data.decode(encoding, "replace").removeprefix("\ufeff").replace("\r\n", "\n"))
    except (OSError, ValueError, RecursionError, configparser.Error, csv.Error):
        return None


_parse_once = lru_cache(_FILES_KEPT)(_parse)


class Disk:
    """One look at the disk. Paths are absolute strings, since `Path` costs more than the system calls do."""

    def __init__(self) -> None:
        self._seen: dict[str, Stamp | None] = {}
        self._real: dict[str, str] = {}
        self._is_settled = True

    def is_unchanged(self) -> bool:
        return self._is_settled and all(_stamp(path) == stamp for path, stamp in self._seen.items())

    def watch(self, path: str) -> Stamp | None:
        """A path's stamp, which `is_unchanged` compares from now on."""
        if path not in self._seen:
            stamp = self._seen[path] = _stamp(path)
            self._is_settled &= not (stamp and _is_fresh(stamp))
        return self._seen[path]

    def is_folder(self, path: str) -> bool:
        """Whether the path is a folder, and not a link to one."""
        return bool((stamp := self.watch(path)) and stat.S_ISDIR(stamp[0]))

    def entries(self, folder: str) -> dict[str, os.DirEntry[str]]:
        """A folder's entries, in order of name. A link in place of the folder has none."""
        try:
            if self.is_folder(folder):
                with os.scandir(folder) as found:
                    return dict(sorted((entry.name, entry) for entry in found))
        except OSError:
            pass
        return {}

    def read(self, path: str, parser: Callable[[str], T], most_bytes: int = _MOST_BYTES) -> T | None:
        """What a parser makes of the start of a regular file; None if it is anything else or the parser refuses it."""
        if not (stamp := self.watch(path)) or not stat.S_ISREG(stamp[0]):
            return None
        if not self._is_settled and _is_fresh(stamp):
            return _parse(path, parser, most_bytes, stamp)
        return cast(T | None, _parse_once(path, parser, most_bytes, stamp))

    def real(self, path: str, links: int = 0) -> str:
        """The path without links, or "" for a loop. Unlike `realpath`, it looks at each folder only once."""
        if (known := self._real.get(path)) is not None:
            return known
        parent, _, name = path.rpartition(os.sep)
        if not name or os.sep not in parent:
            return self._real.setdefault(path, os.path.realpath(path))
        if not (parent := self._real.get(parent) or self.real(parent, links)) or links > _MOST_LINKS:
            return ""
        found = f"{parent.rstrip(os.sep)}{os.sep}{name}"
        try:
            target = os.readlink(found).removeprefix("\\\\?\\")
        except (OSError, ValueError):
            pass
        else:
            target = f"{parent}{os.sep}{target}" if target[0] == "." else os.path.join(parent, target)
            found = self.real(os.path.normpath(target), links + 1)
        self._real[path] = found
        return found


def inside(root: str, path: str) -> str | None:
    """A path relative to a root, with "/"; None if it lies elsewhere."""
    if path == root:
        return ""
    return path[len(root) + 1 :].replace(os.sep, "/") if path.startswith(root + os.sep) else None


def is_linkable(project: Project, path: str) -> bool:
    """Whether a real path lies in a folder into which the user lets links lead."""
    return any(inside(str(folder), path) is not None for folder in project.linked_folders)


def located(root: str, folder: str) -> str:
    return f"{root}{os.sep}{folder.replace('/', os.sep)}" if folder else root


def remembered(finder: Callable[[Project, Disk], Inventory]) -> Callable[[Project], Inventory]:
    """Runs a finder again only when something that it looked at has changed."""

    @lru_cache(_PROJECTS_KEPT)
    def latest(key: Hashable) -> list[tuple[Disk, Inventory]]:
        return []

    @wraps(finder)
    def find(project: Project) -> Inventory:
        named = tuple(project.environments), tuple(project.linked_folders)
        kept = latest((project.root, frozenset(project.folders), project.admitted, named))
        if not (last := kept[:]) or not last[0][0].is_unchanged():
            disk = Disk()
            kept[:] = last = [(disk, finder(project, disk))]
        return Inventory(list(last[0][1].libraries), list(last[0][1].notes))

    return find
