"""What the Cargo and Go finders share: a file in the workspace names versions, and their sources lie in a cache."""

import os
import stat
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from dowse.core.text import counted
from dowse.sources.libraries.disk import Disk
from dowse.sources.libraries.library import Library, Project
from dowse.sources.opening import is_link, split_inside

_NOT_OURS = frozenset(("vendor", "testdata"))

Parsed = TypeVar("Parsed")


def folders_with(project: Project, name: str) -> list[str]:
    """The workspace's own folders that hold such a file. A vendored package brings its own, which doesn't count."""
    root = os.fspath(project.root)
    holding = (folder for folder in project.folders if os.access(f"{root}/{folder}/{name}", os.F_OK))
    return sorted(folder for folder in holding if _NOT_OURS.isdisjoint(folder.split("/")))


def read(base: Path, path: str, parse: Callable[[str], Parsed]) -> Parsed | None:
    """Parsed again only when it changes. None if it is missing, malformed or a link."""
    return Disk().read(f"{base}/{path}", parse)


def folder_inside(base: Path, path: str) -> Path | None:
    """The folder, if no `..` or link leads to it."""
    location = os.fspath(base)
    if (steps := split_inside(path)) is None:
        return None
    for step in steps:
        try:
            status = os.lstat(location := f"{location}/{step}")
        except (OSError, ValueError):
            return None
        if is_link(status) or not stat.S_ISDIR(status.st_mode):
            return None
    return Path(location)


def subfolders(base: Path, path: str) -> list[str]:
    """As paths from `base`, links left out."""
    if (folder := folder_inside(base, path)) is None:
        return []
    try:
        with os.scandir(folder) as entries:
            return sorted(f"{path}/{entry.name}" for entry in entries if entry.is_dir(follow_symlinks=False))
    except OSError:
        return []


def cache_folder(named: str | None, default: Path) -> Path:
    """A relative setting would depend on where the daemon was started, so it doesn't count."""
    return Path(os.path.realpath(named if named and os.path.isabs(named) else default))


def merged(libraries: Iterable[Library]) -> list[Library]:
    """One for each version, with all its users."""
    by_id: dict[str, Library] = {}
    for library in libraries:
        if (first := by_id.setdefault(library.id, library)) is not library:
            users = tuple(sorted({*first.users, *library.users}))
            by_id[library.id] = replace(first, users=users, is_direct=first.is_direct or library.is_direct)
    return list(by_id.values())


def not_downloaded(missing: Collection[object], noun: str, command: str) -> list[str]:
    if not missing:
        return []
    return [f"The source of {counted(len(missing), noun)} is not on this machine: `{command}` downloads it."]
