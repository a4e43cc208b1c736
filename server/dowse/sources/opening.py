"""Opens a file inside a root without following a link or waiting on a pipe."""

import contextlib
import errno
import os
import stat
import sys
from pathlib import Path

from dowse.core import sharing

if sys.platform == "win32":
    from dowse.core import win32

_NO_FOLLOW = getattr(os, "O_NOFOLLOW", 0)
_FOLDER_FLAGS = os.O_RDONLY | _NO_FOLLOW | sum(getattr(os, flag, 0) for flag in ("O_DIRECTORY", "O_PATH"))
_OPENS_BY_STEPS = bool(_NO_FOLLOW) and os.open in os.supports_dir_fd
_NAME_SURROGATE = 0x20000000  # The bit that Windows sets in the tag of links and junctions, but not of cloud files.


class LinkError(OSError):
    """The path is a link, or leads through one."""


def is_link(status: os.stat_result) -> bool:
    return stat.S_ISLNK(status.st_mode) or bool(getattr(status, "st_reparse_tag", 0) & _NAME_SURROGATE)


def change_time_ns(status: os.stat_result, file: str | os.PathLike[str] | int) -> int:
    """When a path or a descriptor last changed in any way. Copying a file's times does not set this one back."""
    if sys.platform == "win32":
        # There `st_ctime` is when the file was made, and a file that replaces another even inherits that.
        with contextlib.suppress(OSError):
            return win32.change_time_ns(file) or status.st_ctime_ns
    return status.st_ctime_ns


def identity(location: Path) -> tuple[int, int] | None:
    """What tells a folder from another that takes its place; None while there is none."""
    try:
        status = os.stat(location)
    except OSError:
        return None
    return status.st_dev, status.st_ino


def split_inside(path: str) -> list[str] | None:
    """The names along a relative path, or None if it could lead out of its root."""
    names = path.split("/")
    if "" in names or "." in names or ".." in names or "\0" in path:
        return None
    return None if os.name == "nt" and ("\\" in path or ":" in path) else names


def open_inside(root: Path, path: str) -> int:
    """A descriptor for reading, which the caller closes."""
    names = split_inside(path)
    if names is None:
        raise FileNotFoundError(errno.ENOENT, "Not inside the workspace")
    return _open_by_steps(root, names) if _OPENS_BY_STEPS else _open_and_verify(root, names)


def _open_by_steps(root: Path, names: list[str]) -> int:
    # Each name is opened from its parent's descriptor, which leaves no moment at which to swap in a link.
    descriptor = os.open(root, _FOLDER_FLAGS)
    for depth, name in enumerate(names, 1):
        parent = descriptor
        try:
            descriptor = os.open(name, sharing.READ_FLAGS if depth == len(names) else _FOLDER_FLAGS, dir_fd=parent)
        except OSError:
            if is_link(os.lstat(name, dir_fd=parent)):
                raise LinkError from None
            raise
        finally:
            os.close(parent)
    return descriptor


def _open_and_verify(root: Path, names: list[str]) -> int:
    location = root
    for name in names:
        location /= name
        if is_link(status := location.lstat()):
            raise LinkError
    descriptor = sharing.open_to_read(location)
    if not os.path.samestat(status, os.fstat(descriptor)):
        os.close(descriptor)
        raise OSError(errno.EAGAIN, "Replaced while it was being opened")
    return descriptor
