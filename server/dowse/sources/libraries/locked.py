"""What the Cargo and Go finders share: a file in the workspace names versions, and their sources lie in a cache."""

import os
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from dowse.core.text import counted
from dowse.sources.libraries.disk import Disk
from dowse.sources.libraries.library import Library, Project
from dowse.sources.opening import split_inside

_NOT_OURS = frozenset(("vendor", "testdata"))

Parsed = TypeVar("Parsed")


def folders_with(project: Project, name: str) -> list[str]:
    """The workspace's own folders that hold such a file. A vendored package brings its own, which doesn't count."""
    root = os.fspath(project.root)
    holding = (folder for folder in project.folders if os.access(f"{root}/{folder}/{name}", os.F_OK))
    return sorted(folder for folder in holding if _NOT_OURS.isdisjoint(folder.split("/")))


def read(base: Path, path: str, parse: Callable[[str], Parsed]) -> Parsed | None:
    """What a parser makes of a file, kept until the file changes. None if it is missing, malformed or a link."""
    return Disk().read(f"{base}/{path}", parse)


def folder_inside(base: Path, path: str) -> Path | None:
    """The folder, if no `..` or link leads to it."""
    steps, disk = split_inside(path), Disk()
    if steps and all(disk.is_folder(os.path.join(base, *steps[: count + 1])) for count in range(len(steps))):
        return base / path
    return None


def subfolders(base: Path, path: str) -> list[str]:
    """The folders in a folder, as paths from `base`. Links are left out."""
    entries = Disk().entries(str(folder)) if (folder := folder_inside(base, path)) else {}
    return [f"{path}/{name}" for name, entry in entries.items() if entry.is_dir(follow_symlinks=False)]


def cache_folder(named: str | None, default: Path) -> Path:
    """The folder that a setting names, else the default. A relative one would depend on where the daemon started."""
    return Path(os.path.realpath(named if named and os.path.isabs(named) else default))


def merged(libraries: Iterable[Library]) -> list[Library]:
    """One library for each version, with all its users."""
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
