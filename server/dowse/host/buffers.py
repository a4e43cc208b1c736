"""Unsaved editor buffers: who holds which, which of them a client sees, and their segments. None is ever saved."""

import os
import threading
from dataclasses import dataclass, field
from pathlib import Path

from dowse.host.parsing import Parser
from dowse.host.workspace import Workspace
from dowse.index.segment import IndexedFile, Segment
from dowse.index.snapshot import Snapshot
from dowse.sources.reading import Source, admit_text


@dataclass(eq=False)
class Draft:
    """One state of a buffer. It is parsed only when someone needs it."""

    text: str
    changed_ns: int
    disk_ns: int | None
    # The buffer's last parsed state, whose vectors mostly still hold.
    earlier: Segment | None = None
    parsed: dict[Path, tuple[Segment, str]] = field(default_factory=dict)
    parsing: threading.Lock = field(default_factory=threading.Lock)

    def is_overwritten(self, file: Path) -> bool:
        try:
            return os.stat(file).st_mtime_ns != self.disk_ns
        except OSError:
            return self.disk_ns is not None


class Buffers:
    def __init__(self, parser: Parser) -> None:
        self._parser = parser
        self._lock = threading.Lock()
        # By editor and file; None for a file that is open with nothing unsaved.
        self._open: dict[tuple[object, Path], Draft | None] = {}

    def set(self, editor: object, file: Path, draft: Draft | None) -> None:
        with self._lock:
            if draft and (last := self._open.get((editor, file))):
                draft.earlier = next((segment for segment, _ in list(last.parsed.values())), last.earlier)
            self._open[editor, file] = draft

    def close(self, editor: object, file: Path | None = None) -> None:
        """One file, or all of an editor's."""
        with self._lock:
            for key in [key for key in self._open if key[0] is editor and file in (None, key[1])]:
                del self._open[key]

    def _within(self, root: Path) -> list[tuple[object, Path, str, Draft | None]]:
        with self._lock:
            entries = list(self._open.items())
        prefix = os.path.join(root, "")
        return [
            (editor, file, name.removeprefix(prefix).replace(os.sep, "/"), draft)
            for (editor, file), draft in entries
            if (name := str(file)).startswith(prefix)
        ]

    def open_paths(self, root: Path) -> list[str]:
        return [path for _, _, path, _ in self._within(root)]

    def snapshot(self, workspace: Workspace, viewer: object) -> Snapshot:
        """The workspace as a client sees it: its own edits, and of other files the latest change."""
        disk = workspace.catalog.snapshot
        drafts = [
            (editor is viewer, draft.changed_ns, path, draft)
            for editor, file, path, draft in self._within(workspace.root)
            if draft and (editor is viewer or not draft.is_overwritten(file))
        ]
        latest = {path: draft for _, _, path, draft in sorted(drafts, key=lambda entry: entry[:2])}
        admitted = {path: draft for path, draft in latest.items() if workspace.survey.gate.check(path) is None}
        return disk.overlaid(dict(self._parse(disk, *entry) for entry in admitted.items())) if admitted else disk

    def every_draft(self, workspace: Workspace) -> Snapshot:
        """Only for embedding: it may hold several states of one file."""
        disk, gate = workspace.catalog.snapshot, workspace.survey.gate
        drafts = [(path, draft) for _, _, path, draft in self._within(workspace.root) if draft and not gate.check(path)]
        return Snapshot(disk.root, ()).overlaid(dict(self._parse(disk, *entry) for entry in drafts))

    def _parse(self, disk: Snapshot, path: str, draft: Draft) -> tuple[Segment, str]:
        with draft.parsing:
            if disk.root not in draft.parsed:
                source = admit_text(path, draft.text)
                segment = self._parser.buffer(path, source)
                for earlier in (disk.find(path), draft.earlier and IndexedFile(draft.earlier, 0)):
                    if earlier:
                        segment.inherit_vectors(0, earlier)
                draft.parsed[disk.root] = segment, source.text if isinstance(source, Source) else ""
                draft.earlier = None
            return draft.parsed[disk.root]
