"""Using files that another program may hold. On Windows a virus scanner or an editor does so after each write."""

import contextlib
import os
import shutil
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from dowse.core.errors import DowseError

if sys.platform == "win32":
    from dowse.core import win32

Result = TypeVar("Result")

# How long to wait for one of Dowse's own files, and for one that can be done without for now.
PATIENCE_SECONDS, BRIEF_SECONDS = 3.0, 0.25
_FIRST_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS = 0.005, 0.1
_SHARING_VIOLATION, _LOCK_VIOLATION = 32, 33
READ_FLAGS = sum(getattr(os, flag, 0) for flag in ("O_RDONLY", "O_NOFOLLOW", "O_NONBLOCK", "O_NOCTTY"))


def is_held(error: Exception) -> bool:
    """Whether Windows said that another program has the file."""
    return getattr(error, "winerror", None) in (_SHARING_VIOLATION, _LOCK_VIOLATION)


def raise_if_held(error: Exception) -> None:
    """A file of Dowse's that is held is not damaged, and must not be rebuilt."""
    if is_held(error):
        raise DowseError("Another program holds a file of the index. Try again in a moment.") from error


def _may_be_held(error: Exception) -> bool:
    # Replacing a held file is merely "denied", and `open` keeps no code of Windows at all.
    return sys.platform == "win32" and isinstance(error, PermissionError)


def patiently(
    action: Callable[[], Result], seconds: float = PATIENCE_SECONDS, passes: Callable[[Exception], bool] = _may_be_held
) -> Result:
    """Tries again for a while if another program may be in the way."""
    deadline, pause = time.monotonic() + seconds, _FIRST_PAUSE_SECONDS
    while True:
        try:
            return action()
        except OSError as error:
            if not passes(error) or time.monotonic() >= deadline:
                raise
        time.sleep(pause)
        pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)


def open_to_read(location: str | Path, seconds: float = BRIEF_SECONDS) -> int:
    """A descriptor for one of the user's files, which can be written, renamed and deleted while it is open."""
    if sys.platform == "win32":
        return patiently(lambda: win32.open_to_read(location), seconds, is_held)
    return os.open(location, READ_FLAGS)


def read_whole(file: Path, seconds: float = PATIENCE_SECONDS) -> bytes:
    """The bytes of one of Dowse's own files."""
    if sys.platform == "win32":
        with open(patiently(lambda: win32.open_to_read(file), seconds), "rb") as stream:
            return stream.read()
    return file.read_bytes()


def remove(file: Path) -> None:
    """Deletes a file if it is there."""
    patiently(lambda: file.unlink(missing_ok=True))


def remove_tree(folder: Path) -> bool:
    """Deletes as much of a folder as can be. Returns whether it is gone."""

    def attempt() -> None:
        shutil.rmtree(folder, ignore_errors=True)
        if os.path.lexists(folder):
            raise PermissionError

    with contextlib.suppress(PermissionError):
        patiently(attempt)
    return not os.path.lexists(folder)
