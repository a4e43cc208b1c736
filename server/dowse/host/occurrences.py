"""Building the layer of occurrences, after keywords and vectors. Only the host's thread uses it."""

from functools import partial
from weakref import WeakKeyDictionary

from dowse.host.parsing import Parser
from dowse.host.tasks import Priority, TaskQueue
from dowse.host.workspace import Workspace
from dowse.index.occurrences import FAILED, Packed
from dowse.index.segment import IndexedFile

_BATCH_FILES = 100
_BATCH_BYTES = 500_000
# So few are read by the worker that parsed them, which saves starting another. Once files are being edited, that worker
# stays free for the next edit instead.
_FEW_FILES = 8


class OccurrenceBuilder:
    """Nothing waits for it but `dowse index`: a query parses whatever it needs that is not stored yet."""

    def __init__(self, parser: Parser, tasks: TaskQueue) -> None:
        self._parser, self._tasks = parser, tasks
        # The path and content hash of each file that a task is at work on.
        self._claimed = WeakKeyDictionary[Workspace, set[tuple[str, int]]]()

    def advance(self, workspaces: list[Workspace]) -> None:
        for workspace in workspaces:
            claimed = self._claimed.setdefault(workspace, set())
            while workspace.is_current and not workspace.is_library and self._has_slot():
                batch, room, lacking = [], _BATCH_BYTES, workspace.index.snapshot.lacking_occurrences()
                for place in lacking:
                    if _key(place) not in claimed and place.path not in workspace.debouncer.held:
                        batch.append(place)
                        if (room := room - place.size) < 0 or len(batch) == _BATCH_FILES:
                            break
                if not batch:
                    break
                claimed.update(map(_key, batch))
                is_bulk = bool(room < 0 or len(batch) > _FEW_FILES or workspace.recently_edited)
                work = partial(self._parser.facts, workspace.index.snapshot, batch, is_bulk)
                done, failed = partial(self._done, workspace, batch), partial(self._failed, workspace, batch)
                self._tasks.add(Priority.OCCURRENCES, work, done, failed)

    def _has_slot(self) -> bool:
        tasks = self._tasks
        busy = sum(map(tasks.count, (Priority.BULK_PARSE, Priority.EMBED, Priority.OCCURRENCES)))
        return busy < tasks.threads() and not tasks.count(Priority.BULK_PARSE)

    def _failed(self, workspace: Workspace, batch: list[IndexedFile], _: Exception) -> None:
        # The mark only ends the work here. A query that needs these files has them parsed, or reports the failure.
        self._done(workspace, batch, [FAILED] * len(batch))

    def _done(self, workspace: Workspace, batch: list[IndexedFile], found: list[Packed | None]) -> None:
        self._claimed[workspace].difference_update(map(_key, batch))
        snapshot, read = workspace.index.snapshot, {}
        for place, packed in zip(batch, found, strict=True):
            # The file may be in another segment by now, or have another text.
            if packed is not None and (now := snapshot.find(place.path)) and now.content_hash == place.content_hash:
                read[place.path] = packed
        workspace.index.update(snapshot.with_views(view.with_occurrences(read) for view in snapshot.views))
        if stale := {place.path for place, packed in zip(batch, found, strict=True) if packed is None}:
            workspace.notice(stale)


def _key(place: IndexedFile) -> tuple[str, int]:
    return place.path, place.content_hash
