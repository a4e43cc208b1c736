"""Paths as the user types and reads them, and as the daemon needs them: absolute."""

import os
from pathlib import Path

from dowse.core.errors import DowseError


def absolute(path: str | None) -> str:
    """The absolute path. Links and `..` are left for the daemon to resolve."""
    try:
        return str(Path(os.path.expanduser(path or ".")).absolute())
    except FileNotFoundError:
        raise DowseError("The current folder no longer exists. Change folder, or give an absolute path.") from None


def locate(file: str, folder: str | None) -> tuple[str, str | None]:
    """The absolute file, and the folder to ask about: None stands for the file's own workspace.

    A file may also be spelled as replies spell it, from the root of the workspace.
    """
    found = absolute(file)
    if folder is None and (os.path.isabs(os.path.expanduser(file)) or Path(file).parts[:1] == (os.pardir,)):
        return found, None
    start = Path(absolute(folder))
    candidates = [found, *(str(base / file) for base in (start, *start.parents))]
    return next(filter(os.path.lexists, candidates), found), str(start)


def from_here(root: str, path: str) -> str:
    """A result's path, spelled so that it opens from the current folder."""
    file = Path(root, path)
    try:
        here = Path.cwd()
    except FileNotFoundError:
        return str(file)
    return os.path.relpath(file, here) if here.is_relative_to(root) or file.is_relative_to(here) else str(file)


def address(root: str, path: str, line: int) -> str:
    """The link that a terminal opens for a line of a result."""
    file = Path(root, path)
    try:
        return f"{file.as_uri()}#{line}"
    except UnicodeEncodeError:
        # The locale cannot spell the name, which the daemon read as UTF-8.
        return f"{Path(os.fsdecode(str(file).encode(errors='surrogateescape'))).as_uri()}#{line}"


def existing_root(path: str) -> str:
    if not os.path.isdir(root := absolute(path)):
        raise DowseError(f"The root {root} {'is not a folder' if os.path.exists(root) else 'does not exist'}.")
    return root


def is_spelled_as_folder(text: str) -> bool:
    """Whether the text can only mean a folder. A bare word may also be the name of a function."""
    return (text in (os.curdir, os.pardir) or "/" in text or os.sep in text) and os.path.isdir(absolute(text))
