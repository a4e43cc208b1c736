"""A build's identity: which installed files a process runs. Installs from git all share one version number."""

import contextlib
import os
import sys
import zlib
from collections.abc import Iterator

import msgspec

import dowse
from dowse.client.protocol import Build

_PACKAGE = os.path.dirname(dowse.__file__)
_SITE_PACKAGES = os.path.dirname(os.path.dirname(msgspec.__file__))
# An editor's swap and backup files in an editable install are no part of the build.
_SUFFIXES = (".py", ".scm", ".json")

# A file's path, modification time and size.
_Stamp = tuple[str, int, int]


def _stamp(path: str) -> _Stamp:
    try:
        status = os.stat(path)
    except (FileNotFoundError, NotADirectoryError):
        return path, 0, 0
    return path, status.st_mtime_ns, status.st_size


def _entries(folder: str) -> Iterator[os.DirEntry[str]]:
    with contextlib.suppress(FileNotFoundError, NotADirectoryError), os.scandir(folder) as entries:
        yield from (entry for entry in entries if not entry.name.startswith((".", "__pycache__")))


def _stamps(folder: str) -> Iterator[_Stamp]:
    for entry in _entries(folder):
        if entry.name.endswith(_SUFFIXES):
            yield _stamp(entry.path)
        elif entry.is_dir(follow_symlinks=False):
            yield from _stamps(entry.path)


def _installed() -> Build:
    stamps = sorted(_stamps(_PACKAGE))
    # These show an upgraded dependency, and the removal of an editable install, whose own files stay.
    distributions = sorted(entry.name for entry in _entries(_SITE_PACKAGES) if entry.name.endswith(".dist-info"))
    digest = zlib.crc32(ascii((stamps, distributions)).encode())
    return Build(zlib.crc32(os.fsencode(sys.prefix)), digest, max((time for _, time, _ in stamps), default=0))


_LOADED_STAMP = _stamp(dowse.__file__)
LOADED = _installed()


def has_changed(*, quickly: bool = False) -> bool:
    """Whether the installed files are no longer those that this process loaded.

    `quickly` costs one system call, and sees an upgrade or a removal but not an edit to an editable install.
    """
    try:
        return _stamp(dowse.__file__) != _LOADED_STAMP if quickly else _installed() != LOADED
    except OSError:
        # A fault of the machine, such as having no file descriptor left, says nothing about the files.
        return False
