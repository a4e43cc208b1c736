"""What a folder's `.git` says about it. Git itself is never run: a repository's config can run commands."""

import enum
import os
import stat
from pathlib import Path

from dowse.sources.reading import read_text


class Checkout(enum.Enum):
    REPOSITORY = enum.auto()
    WORKTREE = enum.auto()
    SUBMODULE = enum.auto()


def checkout_at(folder: Path) -> Checkout | None:
    try:
        mode = os.lstat(os.path.join(folder, ".git")).st_mode
    except (OSError, ValueError):
        return None
    if not stat.S_ISREG(mode):
        return Checkout.REPOSITORY
    *parents, _name = _git_pointer(folder).split("/")
    if parents[-1:] == ["worktrees"] and parents[-2:-1] != ["modules"]:
        return Checkout.WORKTREE
    return Checkout.SUBMODULE if "modules" in parents else Checkout.REPOSITORY


def checkout_around(path: Path) -> Path | None:
    """The top of the nearest checkout at or above a path."""
    return next(filter(checkout_at, (path, *path.parents)), None)


def exclude_file(root: Path, folder: str) -> str:
    """Where the checkout in `folder` keeps its `info/exclude`, relative to the root; it may lie outside."""
    git_folder = _git_pointer(root / folder) or ".git"
    return os.path.normpath(os.path.join(folder, git_folder, "info", "exclude")).replace(os.sep, "/")


def _git_pointer(folder: Path) -> str:
    source = read_text(folder, ".git")
    return source.text.removeprefix("gitdir:").strip().replace("\\", "/").rstrip("/") if source else ""
