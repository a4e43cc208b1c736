"""Which files of a checkout may differ from a commit. Git's index spares reading those that have not been touched."""

import hashlib
import os
import stat
from typing import NamedTuple

from dulwich.index import EXTENDED_FLAG_SKIP_WORKTREE, Stage

from dowse.api import limits
from dowse.sources.git.index import read_entries
from dowse.sources.git.repository import Repository
from dowse.sources.opening import open_inside

_WORD = 0xFFFFFFFF


class _Staged(NamedTuple):
    """A file in git's index: its blob, and its status when it last had that content."""

    id: bytes
    # The size and times; None for a file that a sparse checkout leaves out.
    status: tuple[object, ...] | None
    # Whether the file could have changed again in the tick of the clock in which git looked at it.
    is_racy: bool = False


class Worktree:
    """The files on disk, by their paths from the checkout's top."""

    def __init__(self, repository: Repository) -> None:
        self._repository, self._top = repository, repository.top
        self._staged = self._read_index()

    def seems_to_hold(self, path: str, blob: bytes, allows_doubt: bool = False) -> bool:
        """Whether git's index vouches that a file has a blob's content. The file is not read.

        With `allows_doubt`, the same size and time of modification are enough.
        """
        if (staged := self._staged.get(path)) is None or staged.id != blob:
            return False
        try:
            status = os.lstat(os.path.join(self._top, path))
        except OSError:
            return staged.status is None
        if allows_doubt:
            return staged.status is not None and staged.status[:2] == _status(status)[:2]
        return staged.status == _status(status) and not staged.is_racy

    def holds(self, path: str, blob: bytes) -> bool:
        """Whether a file has a blob's bytes, by its hash. Git may have checked it out with CRLF line ends."""
        try:
            with os.fdopen(open_inside(self._top, path), "rb") as file:
                content = file.read(limits.FILE_BYTES + 1) or b""
        except OSError:
            return False
        return any(self._id_of(each) == blob for each in {content, content.replace(b"\r\n", b"\n")})

    def is_sparse(self, path: str) -> bool:
        """Whether a file is tracked, but meant not to be on disk."""
        return path in self._staged and self._staged[path].status is None

    def _id_of(self, content: bytes) -> bytes:
        digest = hashlib.new(self._repository.objects.format.name, usedforsecurity=False)
        digest.update(b"blob %d\0%s" % (len(content), content))
        return digest.hexdigest().encode()

    def _read_index(self) -> dict[str, _Staged]:
        objects, found = self._repository.objects, dict[str, _Staged]()
        if (file := self._repository.own.open("index")) is None:
            return found
        with file:
            written = _time(os.fstat(file.fileno()).st_mtime_ns)
            for entry in read_entries(file, objects.format):
                objects.check()
                path = os.fsdecode(entry.name)
                if stat.S_ISDIR(entry.mode):
                    found |= {path + inner: _Staged(it.id, None) for inner, it in objects.files(entry.sha).items()}
                elif entry.extended_flags & EXTENDED_FLAG_SKIP_WORKTREE:
                    found[path] = _Staged(entry.sha, None)
                elif entry.stage() == Stage.NORMAL and isinstance(entry.mtime, tuple):
                    found[path] = _Staged(entry.sha, (entry.size, entry.mtime, entry.ctime), entry.mtime >= written)
        return found


def _status(status: os.stat_result) -> tuple[object, ...]:
    return status.st_size & _WORD, _time(status.st_mtime_ns), _time(status.st_ctime_ns)


def _time(nanoseconds: int) -> tuple[int, int]:
    seconds, rest = divmod(nanoseconds, 1_000_000_000)
    return seconds & _WORD, rest
