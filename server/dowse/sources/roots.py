"""Which workspace a path belongs to."""

import os
from collections.abc import Iterable
from pathlib import Path

from dowse.api import limits
from dowse.core.errors import DowseError
from dowse.core.spelling import other_spellings, real_path
from dowse.sources.checkouts import Checkout, checkout_at
from dowse.sources.names import SECRET_FOLDERS
from dowse.sources.settings import SETTINGS_FILE


def resolve(path: str) -> Path:
    """The existing file or folder that an absolute path names, with links and `..` resolved, as the disk spells it."""
    if len(path) > limits.PATH_CHARACTERS:
        raise DowseError(f"The path is longer than {limits.PATH_CHARACTERS:,} characters.")
    shown = path if path.isprintable() else ascii(path)
    if not os.path.isabs(path):
        raise DowseError(f"The path {shown} is not absolute.")
    try:
        # Windows would report this one as an OSError with no reason.
        if "\0" in path:
            raise ValueError
        return real_path(path, strict=True)
    except (FileNotFoundError, NotADirectoryError):
        raise DowseError(f"The path {shown} does not exist.") from None
    except OSError as error:
        raise DowseError(f"The path {shown} cannot be opened: {error.strerror}.") from None
    except ValueError:
        raise DowseError(f"The path {shown} holds a character that no path can.") from None


def find_root(path: Path, indexed: Iterable[Path]) -> Path:
    """The nearest marked folder at or above a resolved path, else the nearest indexed one, else its own folder."""
    start = path if os.path.isdir(path) else path.parent
    if start == (home := _home()):
        raise DowseError("The home folder cannot be a workspace; name a project folder in it.")
    if start == start.parent:
        raise DowseError("The file system's root cannot be a workspace; name a project folder.")

    root = _nearest_root(start, home, indexed)
    for name in map(str.lower, root.parts):
        if name == ".git" or name in SECRET_FOLDERS:
            raise DowseError(f"Nothing in a {name} folder is indexed, since it may hold credentials.")
    return root


def marked_between(top: Path, path: Path) -> list[Path]:
    """The folders below `top` on the way to a path that are workspaces by their own mark, outermost first."""
    steps = path.parts[len(top.parts) :]
    folders = (top.joinpath(*steps[:count]) for count in range(1, len(steps) + 1))
    return [folder for folder in folders if _is_marked(folder) and folder != _home()]


def _home() -> Path:
    return real_path(os.path.expanduser("~"))


def _is_marked(folder: Path) -> bool:
    if checkout := checkout_at(folder):
        return checkout is not Checkout.SUBMODULE
    return os.path.isfile(os.path.join(folder, SETTINGS_FILE))


def _nearest_root(start: Path, home: Path, indexed: Iterable[Path]) -> Path:
    candidates = [folder for folder in (start, *start.parents)[:-1] if folder != home]
    if marked := next(filter(_is_marked, candidates), None):
        return marked
    known = set(indexed)
    submodules = filter(checkout_at, reversed(candidates))
    stored = (folder for folder in candidates if folder in known or other_spellings(folder, known))
    return next(stored, None) or next(submodules, start)
