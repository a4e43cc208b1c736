"""The Python environments that a front end names to the daemon."""

import os
from collections.abc import Iterable


def activated() -> list[str]:
    return usable(os.environ.get(name) for name in ("VIRTUAL_ENV", "CONDA_PREFIX"))


def usable(folders: Iterable[object]) -> list[str]:
    """A relative path is dropped, since it would let the workspace pick the place."""
    expanded = (os.path.expanduser(folder) for folder in folders if isinstance(folder, str) and folder.isprintable())
    return [folder for folder in expanded if os.path.isabs(folder)]
