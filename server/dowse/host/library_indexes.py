"""Libraries as read-only workspaces. A version has one index, whichever project asks and wherever its copy lies."""

import threading
from collections.abc import Callable
from pathlib import Path

from dowse.host.activity import Activity
from dowse.host.parsing import Parser
from dowse.host.workspace import Fixed, Workspace
from dowse.index.folder import IndexFolder
from dowse.sources.libraries.contents import patterns
from dowse.sources.libraries.library import Library


class LibraryIndexes:
    def __init__(self, parser: Parser, activity: Activity) -> None:
        self._parser, self._activity = parser.for_libraries(), activity
        self._lock = threading.Lock()
        self._loaded: dict[str, Workspace] = {}

    def workspaces(self) -> list[Workspace]:
        return list(self._loaded.values())

    def open(self, library: Library, user: Path) -> Workspace:
        """Compared with the asker's own copy each time, since nothing watches it. Only what differs is parsed."""
        with self._lock:
            if (workspace := self._loaded.get(library.id)) and workspace.root != library.folder:
                self._unload(library.id)
            if (workspace := self._loaded.get(library.id)) is None:
                shelf, wanted = IndexFolder.of_library(library.id), patterns(library)
                workspace = Workspace(
                    library.folder, self._parser, self._activity, Fixed(shelf, wanted, library.is_own)
                )
                self._loaded[library.id] = workspace
            elif workspace.is_level:
                workspace.reindex(ignore_patterns=patterns(library))
            record = workspace.record
            if record.library != library.id or str(user) not in record.users:
                record.library, record.users = library.id, sorted({*record.users, str(user)})
                workspace.save()
        workspace.use()
        return workspace

    def unload_idle(self, since: float) -> None:
        with self._lock:
            for name in [name for name, workspace in self._loaded.items() if workspace.used_at < since]:
                self._unload(name)

    def drop(self, library_id: str) -> None:
        with self._lock:
            if library_id in self._loaded:
                self._unload(library_id)
            IndexFolder.of_library(library_id).remove()

    def prune(self, is_used: Callable[[str, Path], bool]) -> list[str]:
        """Drops each library that none of the workspaces that asked for it still has."""
        dropped = []
        with self._lock:
            for name in list(self._loaded):
                self._unload(name)
            for shelf in IndexFolder.each_library():
                record = shelf.record()
                if not record or not any(is_used(record.library, Path(user)) for user in record.users):
                    shelf.remove()
                    dropped += [record.library] if record else []
        return dropped

    def _unload(self, name: str) -> None:
        self._loaded.pop(name).close()
