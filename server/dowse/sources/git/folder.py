"""A checkout's git folder: where it is, and the one way to its files."""

import io
import os
import stat
from pathlib import Path
from typing import BinaryIO

from dulwich.config import ConfigFile

from dowse.core.errors import DowseError
from dowse.core.spelling import real_path
from dowse.sources.opening import LinkError, is_link, open_inside

_SMALL_FILE_BYTES = 256_000_000


class GitError(DowseError):
    """The repository cannot give what is asked for."""


class GitFolder:
    """A folder of git's data. Only regular files inside it are read, and no link is followed."""

    def __init__(self, location: Path) -> None:
        self.location = location

    def open(self, name: str) -> BinaryIO | None:
        try:
            descriptor = open_inside(self.location, name)
        except (FileNotFoundError, NotADirectoryError):
            return None
        except LinkError:
            raise GitError("The git folder holds a link, which is not followed.") from None
        except PermissionError:
            # Windows refuses to open a folder, such as that of the branches `feature/*`.
            if os.path.isdir(self.location / name):
                return None
            raise
        if stat.S_ISREG(os.fstat(descriptor).st_mode):
            return os.fdopen(descriptor, "rb")
        os.close(descriptor)
        return None

    def read(self, name: str) -> bytes:
        """A file's bytes; none if it is not there."""
        with self.open(name) or io.BytesIO() as file:
            if (size := file.seek(0, os.SEEK_END)) > _SMALL_FILE_BYTES:
                raise GitError("The git folder holds a file that is too large to read.")
            file.seek(0)
            return file.read(size)

    def names_in(self, folder: str) -> list[str]:
        steps = folder.split("/")
        try:
            if any(is_link(self.location.joinpath(*steps[: n + 1]).lstat()) for n in range(len(steps))):
                raise GitError("The git folder holds a link, which is not followed.")
            return sorted(os.listdir(self.location / folder))
        except (FileNotFoundError, NotADirectoryError):
            return []

    def settings(self, section: tuple[bytes, ...], name: bytes, file: str = "config") -> list[bytes]:
        """The values of a setting in this folder's own config, without the files that it includes."""
        config = ConfigFile.from_file(io.BytesIO(self.read(file)), expand_includes=False)
        return values_in(config, section, name)

    def resolve(self, path: bytes) -> Path:
        """Where a path leads that is written in one of the folder's files."""
        return real_path(self.location / os.fsdecode(path.strip()))


def values_in(config: ConfigFile, section: tuple[bytes, ...], name: bytes) -> list[bytes]:
    # Dulwich's `has_section` minds the case of a section's name, as git does not.
    try:
        return list(config.get_multivar(section, name))
    except KeyError:
        return []


def git_folders(top: Path) -> tuple[GitFolder, GitFolder]:
    """The folder of a checkout's own HEAD and index, and that of the objects and branches, which worktrees share."""
    marker = top / ".git"
    if is_link(status := marker.lstat()):
        raise GitError("The repository's .git is a link, which is not followed.")
    if stat.S_ISDIR(status.st_mode):
        return GitFolder(marker), GitFolder(marker)
    # Anyone can write a `.git` file that names another repository, so that one must name this checkout in turn.
    checkout = GitFolder(top)
    own = GitFolder(checkout.resolve(checkout.read(".git").removeprefix(b"gitdir:")))
    if own.location.parent.name == "worktrees" and own.resolve(own.read("gitdir")) == marker:
        return own, GitFolder(own.location.parent.parent)
    named = (path for file in ("config", "config.worktree") for path in own.settings((b"core",), b"worktree", file))
    if any(own.resolve(path) == top for path in named):
        return own, own
    raise GitError(
        "The .git file names a git folder that does not name this checkout in turn, so it is not read. "
        "`git worktree repair` mends a worktree that was moved; any other checkout needs `core.worktree`."
    )
