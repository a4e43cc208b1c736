"""The one place that turns a client's paths into workspaces, and refuses those outside its roots."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from dowse.client.protocol import Identity
from dowse.core.errors import DowseError
from dowse.sources.roots import resolve
from dowse.sources.scope import EVERYTHING, Scope


class Target(NamedTuple):
    root: Path
    # What was asked about, and all that the client may see of the workspace.
    scope: Scope
    allowed: Scope
    # What the client should know of how its path was taken, such as a root that was left out.
    notes: tuple[str, ...] = ()

    @property
    def is_whole(self) -> bool:
        return self.allowed == EVERYTHING


def _relative(path: Path, root: Path) -> str:
    return "" if path == root else path.relative_to(root).as_posix()


def _real(path: str) -> Path:
    try:
        return Path(os.path.realpath(path))
    except (OSError, ValueError) as error:
        raise DowseError("The path is not valid.") from error


class Access:
    def __init__(self, identity: Identity, root_of: Callable[[Path], Path]) -> None:
        self.identity = identity
        self._root_of = root_of
        self._roots = None if identity.roots is None else [_real(root) for root in identity.roots]

    @property
    def is_confined(self) -> bool:
        return self._roots is not None

    def holds(self, path: Path) -> bool:
        return self._roots is None or any(path.is_relative_to(root) for root in self._roots)

    def locate(self, path: str) -> Path:
        """Resolved and inside the roots, though it may not exist. Nothing is said of what lies outside them."""
        path = os.path.expanduser(path) if "\0" not in path else path
        if self._roots is None and not os.path.isabs(path):
            raise DowseError("The path must be absolute.")
        located = _real(os.path.join(self._roots[0], path) if self._roots else path)
        if not self.holds(located):
            raise DowseError(f"The path {path} is outside the allowed roots.")
        return located

    def targets(self, path: str) -> list[Target]:
        """The workspace that a path names or, with no path, that of each root."""
        if path or self._roots is None:
            return [self.target(self._existing(path))]
        if not self._roots:
            raise DowseError("No folder is open, so there is no path to search.")
        merged: dict[Path, Target] = {}
        failure = None
        for root in self._roots:
            try:
                target = self.target(root if os.path.isdir(root) else resolve(str(root)))
                merged[target.root] = target._replace(scope=target.allowed)
            except DowseError as error:
                failure = error
        if failure and not merged:
            raise failure
        return list(merged.values())

    def _existing(self, path: str) -> Path:
        located = self.locate(path)
        if not os.path.exists(located) and self._roots and not os.path.isabs(path):
            # Results are relative to the workspace, which may lie above the root.
            from_workspace = _real(os.path.join(self._root_of(self._roots[0]), path))
            if self.holds(from_workspace) and os.path.exists(from_workspace):
                return from_workspace
        return resolve(str(located))

    def target(self, path: Path) -> Target:
        root = self._root_of(path)
        allowed = EVERYTHING
        if self._roots is not None and not self.holds(root):
            allowed = Scope(tuple(_relative(part, root) for part in self._roots if part.is_relative_to(root)))
        return Target(root, replace(EVERYTHING, within=(_relative(path, root),)), allowed)

    def file_in(self, targets: list[Target], file: str) -> tuple[Target, str]:
        """A file as results name it, relative to the first root, or absolute; it need not be on disk."""
        bases = [target.root for target in targets] + (self._roots or [])[:1]
        spellings = [_real(os.path.join(base, file)) for base in bases]
        for located in sorted(filter(self.holds, spellings), key=lambda located: not os.path.exists(located)):
            for target in sorted(targets, key=lambda target: -len(target.root.parts)):
                if located.is_relative_to(target.root):
                    return target, _relative(located, target.root)
        raise DowseError(f"The file {file} is outside {'the allowed roots' if self.is_confined else 'the workspace'}.")
